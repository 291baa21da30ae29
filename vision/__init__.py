"""Frames in, evidence out: cards, piles and hands. Private to snapref."""
