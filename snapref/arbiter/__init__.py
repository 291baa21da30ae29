"""Turns the senses' evidence into the observations of the game log, by keeping several scored accounts of the table."""

from snapref.arbiter.arbiter import Arbiter, PileView, TableView
from snapref.arbiter.explanation import Alternative, Explanation, explain
from snapref.arbiter.model.account import Action, ActionKind

__all__ = ["Action", "ActionKind", "Alternative", "Arbiter", "Explanation", "PileView", "TableView", "explain"]
