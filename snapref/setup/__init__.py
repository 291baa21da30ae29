"""Getting a table ready for play: devices, seats, voices, the deck and the dealer. The page for it is in `screen`."""
