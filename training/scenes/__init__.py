"""Synthetic scenes of cards, hands and tables, with their labels."""
