"""Blocks of any size and rate become even steps at one rate, each sample with its time."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from snapref.sound import Block, Samples

RATE = 16000
STEP = 320
"""Samples in a step. All decisions are made once a step, so they do not depend on how the sound was cut into blocks."""
STEP_S = STEP / RATE
KEPT_STEPS = 250
"""How far back anything looks."""

_CLOCK_SLACK_S = 0.0005
"""A block whose stamp is further than this from the count of samples sets the clock anew."""


def steps(seconds: float) -> int:
    return round(seconds / STEP_S)


def decibels(power: Samples) -> Samples:
    return np.asarray(10 * np.log10(power + 1e-12), np.float32)


class Resampler:
    """Turns the rows of one stream into rows at RATE."""

    def __init__(self, rate: int, channels: int) -> None:
        self.rate = rate
        if rate != RATE:
            import av

            self._frame = av.AudioFrame.from_ndarray
            self._channels = [av.AudioResampler("flt", "mono", RATE) for _ in range(channels)]

    def convert(self, samples: Samples) -> Samples:
        if self.rate == RATE:
            return samples
        columns = []
        for column, resampler in zip(samples.T, self._channels, strict=True):
            frame = self._frame(np.ascontiguousarray(column[None]), format="flt", layout="mono")
            frame.sample_rate = self.rate
            pieces = [each.to_ndarray()[0] for each in resampler.resample(frame)]
            columns.append(np.concatenate([column[:0], *pieces]))
        return np.stack(columns, axis=1)


class RingBuffer:
    """The last few seconds of sound: the mix of all channels, and some channels apart.

    Positions are seconds counted in samples from the start; `time` turns them into media time.
    """

    def __init__(self, columns: tuple[int, ...] = ()) -> None:
        self.step = 0
        """How many whole steps have passed."""
        self._columns = columns
        self._tape = np.zeros((2 * KEPT_STEPS * STEP, 1 + len(columns)), np.float32)
        self._first = -KEPT_STEPS * STEP
        self._spare = self._tape[:0].copy()
        self._resampler: Resampler | None = None
        self._taken_s = 0.0
        self._anchors: list[tuple[float, float]] = []

    @property
    def now(self) -> float:
        return self.step * STEP_S

    def gap_before(self, block: Block) -> float:
        return block.t - self.time(self._taken_s) if self._anchors else 0.0

    def take(self, block: Block) -> Iterator[None]:
        """Moves on through the block, stopping after each whole step."""
        if not self._anchors or abs(self.gap_before(block)) > _CLOCK_SLACK_S:
            del self._anchors[: max(0, self._anchor_at(self.now - KEPT_STEPS * STEP_S))]
            self._anchors.append((self._taken_s, block.t))
        if self._resampler is None or self._resampler.rate != block.rate:
            self._resampler = Resampler(block.rate, self._tape.shape[1])
        self._taken_s += len(block.samples) / block.rate
        self._spare = np.concatenate([self._spare, self._resampler.convert(self._rows(block.samples))])
        while len(self._spare) >= STEP:
            self._append(self._spare[:STEP])
            self._spare = self._spare[STEP:]
            yield

    def time(self, position: float) -> float:
        anchor, t = self._anchors[max(0, self._anchor_at(position - 1e-9))]
        return t + position - anchor

    def latest(self, count: int) -> Samples:
        end = self.step * STEP - self._first
        return self._tape[end - count : end, 0]

    def mix(self, start: float, end: float) -> Samples:
        """Silence stands in for what lies before the start of the sound."""
        return self._between(start, end)[:, 0]

    def channels(self, start: float, end: float) -> Samples:
        return self._between(start, end)[:, 1:]

    def _between(self, start: float, end: float) -> Samples:
        last = min(round(end * RATE), self.step * STEP)
        return self._tape[max(0, round(start * RATE) - self._first) : max(0, last - self._first)]

    def _anchor_at(self, position: float) -> int:
        return bisect_right(self._anchors, position, key=lambda anchor: anchor[0]) - 1

    def _rows(self, samples: Samples) -> Samples:
        """A channel that the sound lacks gets the mix, so that a mono file names nobody."""
        rows = np.repeat(samples.sum(axis=1, keepdims=True) / samples.shape[1], self._tape.shape[1], axis=1)
        for place, column in enumerate(self._columns, start=1):
            if column < samples.shape[1]:
                rows[:, place] = samples[:, column]
        return rows if np.isfinite(rows).all() else np.nan_to_num(rows, posinf=0, neginf=0)

    def _append(self, rows: Samples) -> None:
        half = len(self._tape) // 2
        if self.step * STEP - self._first == len(self._tape):
            self._tape[:half] = self._tape[half:]
            self._first += half
        at = self.step * STEP - self._first
        self._tape[at : at + STEP] = rows
        self.step += 1
