"""Brings microphones of any rate, each with its own drift, onto one clock as the channels of one stream."""

from collections.abc import Sequence

import numpy as np

from snapref.capture.audio.clock import SampleClock
from snapref.capture.events import Dropped
from snapref.sound import Block, Samples

RATE = 48_000
BLOCK = 960
"""20 ms."""
_MAX_STRETCH = 0.01
"""Corrections to the clock are spread so thinly that pitch changes by at most a sixth of a semitone."""
_SKIP_S = 0.03
"""A larger correction, as after a late first arrival, is made at once."""
_MARGIN = 3
"""Samples that interpolation needs on either side."""


class _Lane:
    """One device's samples, waiting to be read at the pace of our clock."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._clock = SampleClock(rate)
        self._samples: Samples | None = None
        self._count = 0
        self._position: float | None = None

    def add(self, samples: Samples, arrival: float, overflowed: bool) -> None:
        self._count += len(samples)
        if overflowed or self._clock.has_slipped(self._count, arrival):
            self._clock.restart()
            self._samples = self._position = None
        self._clock.note(self._count, arrival)
        self._samples = samples if self._samples is None else np.concatenate([self._samples, samples])

    def earliest(self) -> float:
        """The first moment that it can give."""
        if self._samples is None:
            return np.inf
        if self._position is not None:
            return -np.inf
        return self._clock.time_of(self._count - len(self._samples) + _MARGIN)

    def reaches(self, t: float) -> bool:
        return self._span(t)[1] + _MARGIN <= self._count

    def take(self, t: float) -> Samples:
        assert self._samples is not None
        start, self._position = self._span(t)
        first = self._count - len(self._samples)
        taken = _interpolate(self._samples, np.linspace(start, self._position, BLOCK, endpoint=False) - first)
        self._samples = self._samples[int(self._position) - first - _MARGIN :]
        return taken

    def _span(self, t: float) -> tuple[float, float]:
        start = self._clock.sample_at(t)
        if self._position is not None and start - self._position < _SKIP_S * self._rate:
            start = self._position
        usual = BLOCK / RATE * self._rate
        wanted = self._clock.sample_at(t + BLOCK / RATE) - start
        return start, start + min(max(wanted, usual * (1 - _MAX_STRETCH)), usual * (1 + _MAX_STRETCH))


class Mixer:
    """Resamples each device's sound by its own clock, and joins the results into blocks of one rate.

    The blocks follow each other exactly, except where sound was lost. `snapref.sound.Resampler` cannot do this job, as
    its ratio is fixed, and here the ratio changes with each block to follow the drift.
    """

    def __init__(self, rates: Sequence[float], columns: Sequence[tuple[int, int]]) -> None:
        """`columns` gives each channel of the result as (device, that device's channel)."""
        self._lanes = [_Lane(rate) for rate in rates]
        self._columns = columns
        self._next: int | None = None

    def feed(self, device: int, samples: Samples, arrival: float, overflowed: bool = False) -> list[Block | Dropped]:
        """Takes samples that came from one device at the time `arrival`, and returns the blocks that they complete."""
        self._lanes[device].add(samples, arrival, overflowed)
        earliest = max(lane.earliest() for lane in self._lanes)
        if earliest == np.inf:
            return []
        events: list[Block | Dropped] = []
        if self._next is None or earliest * RATE > self._next:
            resumed = max(int(np.ceil(earliest * RATE)), 0)
            if self._next is not None:
                events.append(Dropped(self._next / RATE, sound_s=(resumed - self._next) / RATE))
            self._next = resumed
        while all(lane.reaches(self._next / RATE) for lane in self._lanes):
            t = self._next / RATE
            taken = [lane.take(t) for lane in self._lanes]
            events.append(Block(t, np.column_stack([taken[lane][:, column] for lane, column in self._columns]), RATE))
            self._next += BLOCK
        return events


def _interpolate(samples: Samples, places: np.typing.NDArray[np.float64]) -> Samples:
    """Catmull-Rom: straight lines would dull the "s" of "snap" by an amount that wanders with the drift."""
    whole = places.astype(np.intp)
    x = (places - whole).astype(np.float32)[:, None]
    a, b, c, d = (samples.take(whole + step, axis=0) for step in (-1, 0, 1, 2))
    return np.asarray(b + x / 2 * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a))), np.float32)
