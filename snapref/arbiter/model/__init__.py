"""The immutable values that make up one account of the table."""
