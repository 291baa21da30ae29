"""Turns sound into calls (which words, when and by whom) and impacts."""

from snapref.hearing.reports import HeardCall, Impact, Report

__all__ = ["HeardCall", "Impact", "Report"]
