"""Finds knocks and slaps: sudden rises across the whole spectrum."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snapref.hearing.frontend.ring_buffer import RATE, STEP, RingBuffer, decibels, steps
from snapref.hearing.frontend.spectra import band_matrix, power_spectra
from snapref.sound import Samples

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
"""The least strength of an impact that is reported."""
APART_S = 0.03
"""Closer rises are the bounces of one hand."""
SLAP_S = 0.09
"""How long a slap lasts."""
SLAP_FADES = 3.0
"""By the second half of that time a slap has lost its power by this factor, and a vowel has not."""
_FRAME = 5 * _HOP
NOISE_MEMORY_S = 2.0
"""The room's noise is the quietest step of this long a time, which outlasts any shout."""
SILENCE = 1e-9
"""The least power that noise is taken to have: about that of the last bit of 16."""


class ImpactFinder:
    """Times impacts to the millisecond, and tells slaps from the consonants of a word."""

    def __init__(self, audio: RingBuffer) -> None:
        self.recent: deque[float] = deque(maxlen=20)
        self._audio = audio
        self._powers: deque[float] = deque(maxlen=steps(NOISE_MEMORY_S))

    @property
    def last(self) -> float:
        """The position of the latest impact, or one before the start of the sound."""
        return self.recent[-1] if self.recent else -1.0

    def slaps(self, start: float, end: float) -> list[float]:
        """The impacts between two positions that are about as loud as all else there, unlike a word's consonants."""
        power = _envelope(self._audio.mix(start, end))
        rest, fading = power.copy(), {}
        for at in self.recent:
            during = _frames(at - start)
            if at >= start and during.stop <= len(power):
                strike, tail = np.array_split(power[during], 2)
                if strike.max() > SLAP_FADES * tail.mean():
                    fading[at], rest[during] = strike.max(), 0
        return [at for at, peak in fading.items() if peak > rest.max() / 2]

    def without_slaps(self, start: float, end: float) -> Samples:
        """The sound between two positions, with each slap turned down to below the rest of it."""
        sound = self._audio.mix(start, end)
        power = _envelope(sound)
        during = np.zeros(len(power), bool)
        for at in self.slaps(start, end):
            during[_frames(at - start)] = True
        if not during.any():
            return sound
        ceiling = power[~during].max(initial=SILENCE) / 8
        gain = np.where(during, np.sqrt(np.minimum(1, ceiling / (power + SILENCE))), 1)
        smooth = np.interp(np.arange(len(sound)) / _FRAME - 0.5, np.arange(len(gain)), gain)
        return np.asarray(sound * smooth, np.float32)

    def step(self) -> tuple[float, float] | None:
        """The position and strength of an impact in the latest step."""
        sound = self._audio.latest(STEP + _LAG + _BEFORE_MS * _HOP + _WINDOW)
        slope = _slope(sound[-STEP - _LAG - 1 :])
        power = float(slope @ slope) / len(slope)
        before = self._powers[-2] if len(self._powers) > 1 else power
        self._powers.append(power)
        noise = max(min(self._powers), SILENCE)
        start = _sudden_rise(sound) if power > max(1.5 * before, 4 * noise) else None  # Few steps are worth a look.
        if start is None:
            return None
        hit = np.abs(_slope(sound[start - 1 : start + _LAG]))
        strength = float(10 * np.log10(np.mean(hit**2) / noise + SILENCE))
        position = self._audio.now - (len(sound) - start - int(np.argmax(hit >= 0.2 * hit.max()))) / RATE
        if strength < ABOVE_NOISE_DB or position - self.last < APART_S:
            return None
        self.recent.append(position)
        return position, strength


def _sudden_rise(sound: Samples) -> int | None:
    """The sample just before the first rise in a step, which has some sound on each side of it."""
    frames = power_spectra(sound, _WINDOW, _HOP) @ _BANDS
    earlier = sliding_window_view(frames, _BEFORE_MS - 3, axis=0).mean(axis=2)[: STEP // _HOP]
    later = sliding_window_view(frames[_BEFORE_MS + 2 :], _AFTER_MS, axis=0).mean(axis=2)[: STEP // _HOP]
    risen = (decibels(later + SILENCE) - decibels(earlier + SILENCE)).mean(axis=1) >= RISE_DB
    return (_BEFORE_MS + int(risen.argmax()) + 2) * _HOP if risen.any() else None


def _slope(sound: Samples) -> Samples:
    """Leaves out hum and rumble."""
    return np.asarray(sound[1:] - 0.9 * sound[:-1], np.float32)


def _frames(slap: float) -> slice:
    """Those of an envelope that a slap fills."""
    first = int(slap * RATE / _FRAME)
    return slice(max(0, first - 1), first + round(SLAP_S * RATE / _FRAME))


def _envelope(sound: Samples) -> Samples:
    return np.asarray(np.mean(sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME) ** 2, axis=1))
