"""Finds knocks and slaps: sudden rises across the whole spectrum."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snapref.hearing.spectra import band_matrix, power_spectra
from snapref.hearing.track import RATE, STEP, Track, decibels, steps

_HOP = RATE // 1000
_WINDOW = 4 * _HOP
_BANDS = band_matrix(_WINDOW, (200, 600), (600, 2000), (2000, 4000), (4000, 8000))
_BEFORE_MS = 14
"""Longer than the pitch period of a low voice, whose every pulse would otherwise be a rise."""
_AFTER_MS = 3
_LAG = 10 * _HOP
"""A rise is judged this long after it, when its peak has been seen."""
LAG_S = _LAG / RATE

RISE_DB = 10.0
"""Averaged over the bands. 9 finds 93 to 100% of real knocks; speech seldom rises so fast."""
ABOVE_NOISE_DB = 15.0
APART_S = 0.03
"""Closer rises are the bounces of one hand."""
NOISE_MEMORY_S = 2.0
SILENCE = 1e-9
"""The least power that noise is taken to have: about that of the last bit of 16."""


class ImpactFinder:
    def __init__(self, track: Track) -> None:
        self.last = -1.0
        """The position of the latest impact."""
        self._track = track
        self._powers: deque[float] = deque(maxlen=steps(NOISE_MEMORY_S))

    def step(self) -> tuple[float, float] | None:
        """The position and strength of an impact in the latest step."""
        sound = self._track.latest(STEP + _LAG + _BEFORE_MS * _HOP + _WINDOW)
        slope = sound[-STEP - _LAG :] - 0.9 * sound[-STEP - _LAG - 1 : -1]  # Hum and rumble do not count.
        power = float(slope @ slope) / len(slope)
        before = self._powers[-2] if len(self._powers) > 1 else power
        self._powers.append(power)
        if power < 1.5 * before or power < 4 * max(min(self._powers), SILENCE):
            return None
        frames = power_spectra(sound, _WINDOW, _HOP) @ _BANDS
        earlier = sliding_window_view(frames, _BEFORE_MS - 3, axis=0).mean(axis=2)[: STEP // _HOP]
        later = sliding_window_view(frames[_BEFORE_MS + 2 :], _AFTER_MS, axis=0).mean(axis=2)[: STEP // _HOP]
        rise = (decibels(later + SILENCE) - decibels(earlier + SILENCE)).mean(axis=1)
        if rise.max() < RISE_DB:
            return None
        start = (_BEFORE_MS + int(np.argmax(rise >= RISE_DB)) + 2) * _HOP
        hit = np.diff(sound[start - 1 :]) + 0.1 * sound[start - 1 : -1]
        hit = hit[:_LAG]
        strength = float(10 * np.log10(np.mean(hit**2) / max(min(self._powers), SILENCE) + SILENCE))
        position = (
            self._track.now - (len(sound) - start - int(np.argmax(np.abs(hit) >= 0.2 * np.abs(hit).max()))) / RATE
        )
        if strength < ABOVE_NOISE_DB or position - self.last < APART_S:
            return None
        self.last = position
        return position, strength
