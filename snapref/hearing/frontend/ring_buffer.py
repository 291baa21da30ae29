"""Turns blocks of any size and rate into even steps at one rate, and keeps the last few seconds with their times."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from snapref.hearing.frontend.downmix import Downmix
from snapref.sound import Block, Resampler, Samples

RATE = 16000
"""Samples a second, everywhere in hearing."""
STEP = 320
"""Samples in a step. All decisions are made once a step, so they do not depend on how the sound was cut into blocks."""
STEP_S = STEP / RATE
KEPT_STEPS = 250
"""How far back anything looks: five seconds."""

_CLOCK_SLACK_S = 0.0005
"""A block whose stamp is further than this from the count of samples sets the clock anew."""


def steps(seconds: float) -> int:
    """The nearest whole number of steps."""
    return round(seconds / STEP_S)


def decibels(power: Samples) -> Samples:
    """Power in dB, with silence at -120."""
    return np.asarray(10 * np.log10(power + 1e-12), np.float32)


class RingBuffer:
    """The last few seconds of sound: every channel, and their mix.

    Positions are seconds counted in samples from the start; `time` turns them into media time.
    """

    def __init__(self) -> None:
        self.step = 0
        """How many whole steps have passed."""
        self._rows = np.zeros((2 * KEPT_STEPS * STEP, 1), np.float32)
        """The mix, then each channel."""
        self._first = -KEPT_STEPS * STEP
        self._spare = np.zeros((0, 0), np.float32)
        self._downmix = Downmix(1)
        self._resampler: Resampler | None = None
        self._taken_s = 0.0
        self._anchors: list[tuple[float, float]] = []

    @property
    def now(self) -> float:
        """The position at the end of the latest step."""
        return self.step * STEP_S

    def gap_before(self, block: Block) -> float:
        """The seconds by which the block's stamp is later than the end of the sound so far."""
        return block.t - self.time(self._taken_s) if self._anchors else 0.0

    def take(self, block: Block) -> Iterator[None]:
        """Moves on through the block, stopping after each whole step."""
        if not self._anchors or abs(self.gap_before(block)) > _CLOCK_SLACK_S:
            del self._anchors[: max(0, self._anchor_at(self.now - KEPT_STEPS * STEP_S))]
            self._anchors.append((self._taken_s, block.t))
        channels = block.samples.shape[1]
        if self._resampler is None or (self._resampler.rate, self._spare.shape[1]) != (block.rate, channels):
            self._resampler = Resampler(block.rate, RATE, channels)
            self._fit_channels(channels)
        self._taken_s += len(block.samples) / block.rate
        finite = block.samples if np.isfinite(block.samples).all() else np.nan_to_num(block.samples, posinf=0, neginf=0)
        self._spare = np.concatenate([self._spare, self._resampler.convert(finite)])
        while len(self._spare) >= STEP:
            self._append(self._spare[:STEP])
            self._spare = self._spare[STEP:]
            yield

    def time(self, position: float) -> float:
        """The media time of a position."""
        anchor, t = self._anchors[max(0, self._anchor_at(position - 1e-9))]
        return t + position - anchor

    def position(self, t: float) -> float:
        """The position of a recent media time."""
        return self.now - (self.time(self.now) - t)

    def latest(self, count: int) -> Samples:
        """The last `count` samples of the mix."""
        end = self.step * STEP - self._first
        return self._rows[end - count : end, 0]

    def mix(self, start: float, end: float) -> Samples:
        """The mix between two positions. Silence stands in for what lies before the start of the sound."""
        return self._between(start, end)[:, 0]

    def channels(self, start: float, end: float) -> Samples:
        """Like `mix`, with a column for each channel."""
        return self._between(start, end)[:, 1:]

    def _between(self, start: float, end: float) -> Samples:
        last = min(round(end * RATE), self.step * STEP)
        return self._rows[max(0, round(start * RATE) - self._first) : max(0, last - self._first)]

    def _anchor_at(self, position: float) -> int:
        return bisect_right(self._anchors, position, key=lambda anchor: anchor[0]) - 1

    def _fit_channels(self, channels: int) -> None:
        """When the number of channels changes, each holds the mix of what came before."""
        if channels != self._spare.shape[1]:
            self._rows = np.repeat(self._rows[:, :1], 1 + channels, axis=1)
            self._spare = np.repeat(self._spare[:, :1], channels, axis=1).reshape(-1, channels)
            self._downmix = Downmix(channels)

    def _append(self, rows: Samples) -> None:
        half = len(self._rows) // 2
        if self.step * STEP - self._first == len(self._rows):
            self._rows[:half] = self._rows[half:]
            self._first += half
        at = self.step * STEP - self._first
        self._rows[at : at + STEP, 0] = self._downmix.mix(rows)
        self._rows[at : at + STEP, 1:] = rows
        self.step += 1
