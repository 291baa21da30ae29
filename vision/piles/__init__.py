"""Detecting and tracking the top card of every pile."""
