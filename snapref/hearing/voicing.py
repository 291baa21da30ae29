"""Step by step: whether the room is quiet, and how loud any voice in it is."""

import math
from collections import deque

import numpy as np

from snapref.hearing.impacts import NOISE_MEMORY_S, SILENCE
from snapref.hearing.spectra import band_matrix
from snapref.hearing.track import KEPT_STEPS, RATE, STEP, STEP_S, Track, steps
from snapref.sound import Samples

NO_VOICE = -200.0

_WINDOW = 2 * STEP
_PADDED = 1024
_TAPER = (np.hanning(_WINDOW) * math.sqrt(16 / 3 / _WINDOW / _PADDED)).astype(np.float32)
_BANDS = band_matrix(_PADDED, (200, 2800), (2800, 8000))
_PERIODS = slice(RATE // 700, RATE // 70)
"""In samples: from a shrieking child to a deep voice."""
_TAPER_OVERLAP = np.correlate(_TAPER, _TAPER, "full")[_WINDOW - 1 :][_PERIODS] / np.sum(_TAPER**2)

VOICE_ABOVE_NOISE_DB = 9.0
STIR_ABOVE_NOISE_DB = 4.0
"""Steady noise stays within this of its quietest step."""
PERIODICITY = 0.36
"""Noise reaches 0.3; two voices at once in an echoing room fall to about 0.4."""
RINGING_S = 0.12
"""A knocked table has a pitch for this long, but unlike a voice it only fades."""
FADING_DB = 1.5
_FIRST_S = 0.4
"""Sound may start in the middle of a call, so at first the room is taken to be silent."""


class Voicing:
    def __init__(self, track: Track) -> None:
        self.stirred = 0.0
        """The position of the latest sound above the room's noise."""
        self._track = track
        self._levels = deque([NO_VOICE] * KEPT_STEPS, KEPT_STEPS)
        self._lows: deque[float] = deque(maxlen=steps(NOISE_MEMORY_S))
        self._highs: deque[float] = deque(maxlen=steps(NOISE_MEMORY_S))
        self._unconfirmed = NO_VOICE

    @property
    def latest(self) -> float:
        return self._levels[-1]

    def levels(self, start: float, end: float) -> Samples:
        """The voice's level in dB, or NO_VOICE, for each step from one position to another."""
        first = self._track.step - KEPT_STEPS
        return np.array(self._levels, np.float32)[max(0, steps(start) - first) : max(0, steps(end) - first)]

    def peak(self, start: float, end: float) -> float:
        return float(self.levels(start, end).max(initial=NO_VOICE))

    def louder_than(self, level: float, start: float, end: float) -> list[float]:
        """The position at the end of each step between two positions in which a voice reached the level."""
        first = max(steps(start), self._track.step - KEPT_STEPS)
        found = np.flatnonzero(self.levels(start, end) >= max(level, NO_VOICE + 1))
        return [(first + int(place) + 1) * STEP_S for place in found]

    def step(self, last_impact: float) -> None:
        spectrum = np.abs(np.fft.rfft(self._track.latest(_WINDOW) * _TAPER, _PADDED)) ** 2
        low, high = (10 * math.log10(power + SILENCE) for power in (spectrum @ _BANDS).tolist())
        now = self._track.now
        fading = now - last_impact < RINGING_S and bool(self._lows) and low < self._lows[-1] - FADING_DB
        if self._track.step > 1:
            self._lows.append(low)
            self._highs.append(high)
        silence = 10 * math.log10(SILENCE)
        low_noise, high_noise = (min(self._lows), min(self._highs)) if now > _FIRST_S else (silence, silence)
        if max(low - low_noise, high - high_noise) > STIR_ABOVE_NOISE_DB:
            self.stirred = now
        voiced = low > low_noise + VOICE_ABOVE_NOISE_DB and not fading and _periodicity(spectrum) > PERIODICITY
        confirmed = voiced and self._unconfirmed > NO_VOICE
        if confirmed:
            self._levels[-1] = self._unconfirmed
        self._levels.append(low if confirmed else NO_VOICE)
        self._unconfirmed = low if voiced else NO_VOICE


def _periodicity(spectrum: Samples) -> float:
    """From 0 to about 1. The spectrum is flattened a little, or any one resonance would pass for a pitch."""
    likeness = np.fft.irfft(spectrum**0.75 * _BANDS[:, 0])
    return float(np.max(likeness[_PERIODS] / _TAPER_OVERLAP) / likeness[0])
