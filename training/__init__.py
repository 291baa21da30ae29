"""Recipes for the models, and the game simulator. Not installed."""
