"""Voice activity detection. Step by step: whether the room is quiet, and how loud any voice in it is."""

import math
from collections import deque

import numpy as np

from snapref.hearing.frontend.impacts import LAG_S, NOISE_MEMORY_S, SILENCE
from snapref.hearing.frontend.ring_buffer import KEPT_STEPS, RATE, STEP, STEP_S, RingBuffer, steps
from snapref.hearing.frontend.spectra import band_matrix, is_narrow
from snapref.sound import Samples

NO_VOICE = -200.0
"""The level, in dB, of a step that holds no voice."""

_WINDOW = 2 * STEP
_PADDED = 1024
_TAPER = (np.hanning(_WINDOW) * math.sqrt(16 / 3 / _WINDOW / _PADDED)).astype(np.float32)
_BANDS = band_matrix(_PADDED, (200, 2800), (2800, 8000))
_PERIODS = slice(RATE // 700, RATE // 70)
"""In samples: from a shrieking child to a deep voice."""
_TAPER_OVERLAP = np.correlate(_TAPER, _TAPER, "full")[_WINDOW - 1 :][_PERIODS] / np.sum(_TAPER**2)

VOICE_ABOVE_NOISE_DB = 9.0
"""Nothing fainter is tested for a pitch."""
SOUND_ABOVE_NOISE_DB = 4.0
"""Steady noise stays within this of its quietest step."""
PERIODICITY = 0.4
"""The least autocorrelation of a voice at its pitch period. Noise reaches 0.3."""
LOUD_ABOVE_NOISE_DB = 18.0
DARK_DB = 3.0
"""A creaking or sliding vowel, or two at once, has no clear pitch; but it is loud, and unlike cards it is not hissy."""
RINGING_S = 0.4
"""A knocked table is dark too, and may have a pitch, but it only fades."""
STRIKE_S = 0.055
"""For this long after an impact, a knock cannot be told from a vowel."""
FADING_DB_PER_S = 70.0
"""The echo of a very bare room."""
SWELL_DB = 3.0
"""A sound that grows again by this much is no longer the ringing."""
SUNG_PERIODICITY = 0.65
"""A voice as clear as this is believed over the ringing."""
SYLLABLE_DB = 6.0
"""The least dip between two vowels."""
BAND_VOICE_S = 0.4
"""After each stretch of so much voice, the microphone's band is judged again."""
BAND_MEMORY = 0.8
"""The share of the earlier sound that then still counts."""
_FIRST_S = 0.4
_QUIET_ROOM_DB = -50.0
"""Sound may start in the middle of a call, so at first the room is taken to be no noisier than this."""


class VoiceActivity:
    """Keeps the level of the voice in each recent step, judged against the room's noise."""

    def __init__(self, audio: RingBuffer) -> None:
        self.last_sound = 0.0
        """The position of the latest sound above the room's noise."""
        self.noise = _QUIET_ROOM_DB
        """In dB, at the pitches of vowels."""
        self.narrow_band = False
        """The voices so far have had nothing over 4 kHz."""
        self._heard, self._voiced_steps = np.zeros(_PADDED // 2 + 1, np.float32), 0
        self._audio = audio
        self._levels = deque([NO_VOICE] * KEPT_STEPS, KEPT_STEPS)
        self._lows: deque[float] = deque(maxlen=steps(NOISE_MEMORY_S))
        self._highs: deque[float] = deque(maxlen=steps(NOISE_MEMORY_S))
        self._unconfirmed: list[float] = []
        self._strike = self._ringing = NO_VOICE

    @property
    def latest(self) -> float:
        """The voice's level in the latest step, or NO_VOICE."""
        return self._levels[-1]

    def levels(self, start: float, end: float) -> Samples:
        """The voice's level in dB, or NO_VOICE, for each step from one position to another."""
        first = self._audio.step - KEPT_STEPS
        return np.array(self._levels, np.float32)[max(0, steps(start) - first) : max(0, steps(end) - first)]

    def peak(self, start: float, end: float) -> float:
        """The voice's highest level between two positions, or NO_VOICE."""
        return float(self.levels(start, end).max(initial=NO_VOICE))

    def louder_than(self, level: float, start: float, end: float) -> list[float]:
        """The position at the end of each step between two positions in which a voice reached the level."""
        first = max(steps(start), self._audio.step - KEPT_STEPS)
        found = np.flatnonzero(self.levels(start, end) >= max(level, NO_VOICE + 1))
        return [(first + int(place) + 1) * STEP_S for place in found]

    def near_peak(self, within_db: float, start: float, end: float) -> list[float]:
        """Like `louder_than`, for a level so far below the peak."""
        return self.louder_than(self.peak(start, end) - within_db, start, end)

    def vowels(self, within_db: float, start: float, end: float) -> int:
        """How many times the voice swells and sinks between two positions."""
        levels = self.levels(start, end)
        floor = float(levels.max(initial=NO_VOICE)) - within_db - SYLLABLE_DB
        count, swelling, turn = 0, False, floor
        for level in np.maximum(levels, floor).tolist():
            turn = max(turn, level) if swelling else min(turn, level)
            if abs(level - turn) > SYLLABLE_DB:
                count, swelling, turn = count + (not swelling), not swelling, level
        return count

    def step(self, last_impact: float) -> None:
        """Judges the latest step. `last_impact` is the position of the latest impact."""
        spectrum = np.abs(np.fft.rfft(self._audio.latest(_WINDOW) * _TAPER, _PADDED)) ** 2
        low, high = (10 * math.log10(power + SILENCE) for power in (spectrum @ _BANDS).tolist())
        self._follow_noise(low, high)
        voiced = False
        ringing = self._still_ringing(low, last_impact)
        if low > self.noise + VOICE_ABOVE_NOISE_DB:
            vowel_like = low > max(self.noise + LOUD_ABOVE_NOISE_DB, high + DARK_DB) and not ringing
            voiced = vowel_like or _periodicity(spectrum) > (SUNG_PERIODICITY if ringing else PERIODICITY)
        self._levels.append(NO_VOICE)
        self._unconfirmed = [*self._unconfirmed[-4:], low] if voiced else []
        if len(self._unconfirmed) > 1 and self._audio.now - last_impact > STRIKE_S:
            for back, level in enumerate(reversed(self._unconfirmed), start=1):
                self._levels[-back] = level
        self._follow_band(spectrum, voiced)

    def _follow_band(self, spectrum: Samples, voiced: bool) -> None:
        self._heard += spectrum
        self._voiced_steps += voiced
        if voiced and self._voiced_steps % steps(BAND_VOICE_S) == 0:
            self.narrow_band = is_narrow(self._heard)
            self._heard *= BAND_MEMORY

    def _follow_noise(self, low: float, high: float) -> None:
        if self._audio.step > 1:
            self._lows.append(low)
            self._highs.append(high)
        self.noise, high_noise = min(self._lows, default=low), min(self._highs, default=high)
        if self._audio.now < _FIRST_S:
            self.noise, high_noise = min(self.noise, _QUIET_ROOM_DB), min(high_noise, _QUIET_ROOM_DB)
        if max(low - self.noise, high - high_noise) > SOUND_ABOVE_NOISE_DB:
            self.last_sound = self._audio.now

    def _still_ringing(self, level: float, impact: float) -> bool:
        """A vowel can start as suddenly as a knock. Which it was shows a moment later, when a knock has faded."""
        since = self._audio.now - impact
        if since <= STRIKE_S:
            self._strike = max(level, self._strike) if since > STEP_S + LAG_S else level
            self._ringing = level
            return False
        if since < RINGING_S and level < min(self._ringing + SWELL_DB, self._strike - FADING_DB_PER_S * since):
            if since <= STRIKE_S + STEP_S:
                self._unconfirmed = []
            self._ringing = min(self._ringing, level)
            return True
        self._ringing = NO_VOICE
        return False


def _periodicity(spectrum: Samples) -> float:
    """From 0 to about 1. The spectrum is flattened a little, or any one resonance would pass for a pitch."""
    likeness = np.fft.irfft(spectrum**0.75 * _BANDS[:, 0])
    return float(np.max(likeness[_PERIODS] / _TAPER_OVERLAP) / likeness[0])
