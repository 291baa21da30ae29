"""Mixes channels to one, so that a channel that is wired the wrong way round does not cancel the others."""

import numpy as np

from snapref.sound import Samples

INVERTED = -0.6
"""A channel whose correlation with the loudest falls below this is turned over, until the correlation is positive.

An inverted copy gives -1. The value is a judgement: far enough from 0 that separate microphones seldom reach it.
"""
MEMORY = 0.98
"""The share of the correlations that is kept from one piece to the next: about a second, in steps of 20 ms."""


class Downmix:
    """Averages the channels of a stream, each with the polarity that agrees with the loudest."""

    def __init__(self, channels: int) -> None:
        self._covariance = np.zeros((channels, channels))
        self._signs = np.ones(channels, np.float32)

    def mix(self, rows: Samples) -> Samples:
        """The mix of the next piece of the stream, which has a column for each channel."""
        if len(self._signs) == 1:
            return rows[:, 0]
        centred, before, started = rows - rows.mean(axis=0), self._signs, self._covariance.any()
        self._covariance = MEMORY * self._covariance + centred.T @ centred
        powers = self._covariance.diagonal()
        loudest = int(powers.argmax())
        correlation = self._covariance[loudest] / (np.sqrt(powers * powers[loudest]) + 1e-30)
        opposed = correlation < np.where(before == before[loudest], INVERTED, 0)
        self._signs = np.where(opposed, -before[loudest], before[loudest])
        if started and (self._signs != before).any():  # A sudden change would click, and be taken for a slap.
            return np.asarray(np.mean(rows * np.linspace(before, self._signs, len(rows)), axis=1), np.float32)
        return np.asarray(rows @ self._signs / len(self._signs), np.float32)
