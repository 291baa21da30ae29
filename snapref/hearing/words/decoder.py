"""Finds the likeliest words in a CTC model's log probabilities, of which column 0 is the blank."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from snapref.sound import Samples


class Entry(NamedTuple):
    """One way to say a word."""

    text: str
    phones: tuple[int, ...]
    cost: float
    """Taken from the log probability of a path for each time that the word is in it."""


class Found(NamedTuple):
    """An entry, from the step of its first phone to the step after its last."""

    entry: Entry
    start: int
    end: int


class Decoder:
    """Any number of the entries, in any order. Each is a row of states: its phones, with a blank between each two."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        rows = [[state for phone in entry.phones for state in (0, phone)][1:] for entry in entries]
        self._columns = np.concatenate(rows)
        self._lasts = np.cumsum([len(row) for row in rows]) - 1
        self._firsts = np.r_[0, self._lasts[:-1] + 1]
        self._costs = np.array([entry.cost for entry in entries])
        places = np.concatenate([np.arange(len(row)) for row in rows])
        may_skip = (places >= 2) & (self._columns != np.roll(self._columns, 2))
        self._sources = np.arange(len(places)) - np.arange(3)[:, None]
        """For each state: itself, the one before it, and the phone before a blank."""
        self._barred = np.where([places >= 0, places >= 1, may_skip], 0, -np.inf)

    def best_path(self, logs: Samples, inside: Samples) -> list[Found]:
        """The Viterbi path. `inside` is added for each step that a word lasts, so that none spans a silence."""
        scores, starts = np.full(len(self._columns), -np.inf), np.zeros(len(self._columns), int)
        between, states = 0.0, np.arange(len(self._columns))
        ended: list[Found | None] = []
        for step, row in enumerate(logs):
            arriving = scores[self._sources] + self._barred
            best = arriving.argmax(axis=0)
            scores, starts = arriving[best, states], starts[self._sources[best, states]]
            entered = between - self._costs > scores[self._firsts]
            scores[self._firsts[entered]], starts[self._firsts[entered]] = between - self._costs[entered], step
            scores += row[self._columns] + inside[step]
            leaving = int(scores[self._lasts].argmax())
            last, between = self._lasts[leaving], between + row[0]
            ended.append(Found(self.entries[leaving], int(starts[last]), step + 1) if scores[last] > between else None)
            between = max(between, scores[last])
        path, step = [], len(logs)
        while step:
            found = ended[step - 1]
            path += [found] if found else []
            step = found.start if found else step - 1
        return path[::-1]

    def probabilities(self, logs: Samples) -> Samples:
        """For each entry, the probability that it alone is said in these steps, over all its alignments."""
        odds, before, after = np.zeros(len(self._columns)), 1.0, np.zeros(len(self.entries))
        for row in np.exp(logs.astype(np.float64)):
            after = (after + odds[self._lasts]) * row[0]
            odds = np.sum(odds[self._sources] * (self._barred == 0), axis=0)
            odds[self._firsts] += before
            odds, before = odds * row[self._columns], before * row[0]
        return np.asarray(after + odds[self._lasts], np.float32)
