"""Keyword spotting: which words were called."""
