"""Measurements of accuracy and speed. Not installed."""
