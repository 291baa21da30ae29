"""Scores the arbiter on simulated evidence of whole games, with no rendering."""
