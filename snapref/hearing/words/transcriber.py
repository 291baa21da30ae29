"""Gives a recogniser sound in the form that it hears best."""

from dataclasses import replace

import numpy as np

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.words.engine import Recogniser, Word
from snapref.hearing.words.vocabulary import Vocabulary
from snapref.sound import Samples

_PEAK = 0.4
_HISS = np.random.default_rng(0).normal(0, _PEAK / 1000, 4096).astype(np.float32)
"""Recognisers were trained on sound that is never quite silent."""


class Transcriber:
    def __init__(self, vocabulary: Vocabulary, recogniser: Recogniser) -> None:
        self.vocabulary = vocabulary
        self._recogniser = recogniser

    def words(self, sound: Samples, start: float, *, lenient: bool = False, slowed: float = 1.0) -> list[Word]:
        """The words in sound that begins at `start`. Slowing it makes a child's voice more like an adult's."""
        found = self._recogniser.transcribe(_levelled(_stretched(sound, slowed)), lenient=lenient)
        return [replace(word, start=start + word.start / slowed, end=start + word.end / slowed) for word in found]

    def word_in(self, sound: Samples) -> str | None:
        """Which call a sample is of."""
        heard = [word.text for word in self.words(sound, 0.0, lenient=True)]
        return next((word for word in heard if word in self.vocabulary.first_words), None)


def _stretched(sound: Samples, factor: float) -> Samples:
    if factor == 1:
        return sound
    padded = -(-len(sound) // (RATE // 10)) * (RATE // 10)  # A round length keeps the transforms fast.
    longer = np.fft.irfft(np.fft.rfft(sound, padded), round(padded * factor))
    return np.asarray(longer[: round(len(sound) * factor)], np.float32)


def _levelled(sound: Samples) -> Samples:
    return np.asarray(sound * (_PEAK / (np.abs(sound).max() + 1e-9)) + np.resize(_HISS, len(sound)), np.float32)
