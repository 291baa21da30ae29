"""Gives a recogniser sound in the form that it hears best."""

from dataclasses import replace

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.words.engine import Engine, Word
from snapref.hearing.words.features import levelled
from snapref.hearing.words.vocabulary import Vocabulary
from snapref.sound import Samples, resample

SLOWED = 1.2
"""A child's voice is about this much higher in all its resonances than an adult's."""


class Transcriber:
    """Runs an engine's recogniser on the calls that it knows."""

    def __init__(self, vocabulary: Vocabulary, engine: Engine) -> None:
        self.vocabulary = vocabulary
        known = tuple(call for call in vocabulary.phrases if all(map(engine.knows, call)))
        self.unknown_calls = tuple(call for call in vocabulary.phrases if call not in known)
        """These can be heard only by their likeness to sample calls."""
        self._slows = engine.name == "vosk"  # The keyword model has heard children.
        self._recogniser = engine.load(Vocabulary(known)) if known else None

    def words(self, sound: Samples, start: float, *, lenient: bool = False, slowed: float = 1.0) -> list[Word]:
        """The words in sound that begins at `start`. Slowing it makes a child's voice more like an adult's."""
        if not self._recogniser:
            return []
        slowed = slowed if self._slows else 1.0
        found = self._recogniser.transcribe(levelled(resample(sound, RATE, round(RATE * slowed))), lenient=lenient)
        return [replace(word, start=start + word.start / slowed, end=start + word.end / slowed) for word in found]

    def word_in(self, sound: Samples) -> str | None:
        """Which call a sample is of."""
        heard = [word.text for word in self.words(sound, 0.0, lenient=True)]
        return next((word for word in heard if word in self.vocabulary.first_words), None)
