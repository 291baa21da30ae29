"""Pure functions that turn values into the JSON that the page draws."""
