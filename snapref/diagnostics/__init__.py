"""Finds out why the referee ruled as it did, and turns a game into a fixture, a data set or a bug report."""
