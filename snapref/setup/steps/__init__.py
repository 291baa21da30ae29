"""One module for each step of set-up."""
