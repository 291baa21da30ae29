"""Turns the senses' evidence into the observations of the game log, by keeping several scored accounts of the table."""

from snapref.arbiter.arbiter import Arbiter, PileView, TableView

__all__ = ["Arbiter", "PileView", "TableView"]
