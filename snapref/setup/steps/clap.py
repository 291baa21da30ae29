"""Lines up phones that are microphones. Each takes its own time to pass a sound on, and that could decide a race."""

import numpy as np

from snapref.setup.device_loop import Step
from snapref.sound import Block, Samples, join_blocks

MOST_APART_S = 0.3
"""Phones' input delays are tens of milliseconds, and with a wireless headset about 200."""
MEMORY_S, LOOK_EVERY_S = 1.5, 0.2
_BIN_S = 0.001
_ABOVE_ROOM, _LEAST_PEAK = 10.0, 0.02
"""A clap's peak is at least 20 dB above the room's usual level, and above 2% of full scale."""
_RISE_BINS, _DECAY_BINS = 10, 80
"""A clap is at its peak within 10 ms, and well down by 80. A shout is neither."""
_ONSET_SHARE, _DECAY_SHARE = 0.25, 0.3


class ClapStep(Step):
    """Waits for one clap that every channel hears."""

    def __init__(self) -> None:
        self.heard_at: tuple[float, ...] = ()
        """When each channel heard it, in seconds from the earliest."""
        self._blocks: list[Block] = []
        self._looked_at = 0.0

    def hear(self, block: Block) -> None:
        """Keeps the last moments of sound, and looks in them for the clap."""
        last = self._blocks[-1] if self._blocks else None
        follows = last and last.samples.shape[1] == block.samples.shape[1] and abs(last.end - block.t) < _BIN_S
        self._blocks = [old for old in self._blocks if follows and old.t > block.t - MEMORY_S] + [block]
        if not self.heard_at and block.t >= self._looked_at + LOOK_EVERY_S:
            self._looked_at, sound = block.t, join_blocks(self._blocks)
            onsets = [t for channel in sound.samples.T if (t := _clap_in(channel, sound.rate)) is not None]
            if len(onsets) == sound.samples.shape[1] and max(onsets) - min(onsets) <= MOST_APART_S:
                self.heard_at = tuple(t - min(onsets) for t in onsets)


def _clap_in(samples: Samples, rate: int) -> float | None:
    """When the loudest sound began, if that is a clap with quiet on either side of it."""
    size, margin = round(rate * _BIN_S), round(MOST_APART_S / _BIN_S)
    levels = np.abs(samples[: len(samples) // size * size]).reshape(-1, size).max(axis=1)
    peak = int(levels.argmax())
    if not margin <= peak < len(levels) - margin or levels[peak] < max(_LEAST_PEAK, _ABOVE_ROOM * np.median(levels)):
        return None
    loud = np.flatnonzero(levels > _ONSET_SHARE * levels[peak])
    has_died = levels[peak + _DECAY_BINS :].max() < _DECAY_SHARE * levels[peak]
    return float(loud[0]) * size / rate if peak - loud[0] <= _RISE_BINS and has_died else None
