"""One class for each screen that the page can show."""
