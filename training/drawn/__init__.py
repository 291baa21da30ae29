"""Artwork and sounds that the project makes itself: hands, a deck, table tops, impacts and voices."""
