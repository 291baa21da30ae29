"""The two recognisers behind one interface, and the choice between them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from snapref.errors import BadInput
from snapref.hearing.words.dictionary import pronunciations
from snapref.hearing.words.vocabulary import Vocabulary
from snapref.hearing.words.vosk_model import MODEL_VARIABLE, check_model_folder, vosk_model_folder
from snapref.sound import Samples

UNKNOWN = "[unk]"
"""Stands for speech that is none of the listed words."""


@dataclass(frozen=True)
class Word:
    """A recognised word, with its start and end in seconds."""

    text: str
    start: float
    end: float
    confidence: float = 1.0


class Recogniser(Protocol):
    """Speech recognition that is held to a short list of words."""

    def transcribe(self, samples: Samples, *, lenient: bool = False) -> list[Word]:
        """The words in a short stretch of sound at 16 kHz, timed from its start.

        A lenient hearing does not try to tell a call from the words that are nearly the same.
        """


@dataclass(frozen=True)
class Engine:
    """A choice of recogniser. It loads nothing until it is used, so it can be sent to another process."""

    name: Literal["vosk", "builtin"]
    folder: Path | None = None
    """The Vosk model."""
    note: str | None = None
    """What to tell a user who did not choose this engine."""

    def knows(self, word: str) -> bool:
        """Whether the engine can listen for a word."""
        if self.folder:
            from snapref.hearing.words.vosk_engine import load_model, spelling

            return bool(spelling(load_model(self.folder), word))
        return bool(pronunciations(word))

    def load(self, vocabulary: Vocabulary) -> Recogniser:
        """A recogniser of these words. Raises BadInput if it does not know one of them."""
        if self.folder:
            from snapref.hearing.words.vosk_engine import VoskRecogniser

            return VoskRecogniser(vocabulary, self.folder)
        from snapref.hearing.words.builtin_engine import BuiltinRecogniser

        return BuiltinRecogniser(vocabulary)


def choose_engine(name: str | None = None, vosk_folder: Path | None = None) -> Engine:
    """The engine that is named; otherwise Vosk if it has a model, and the built-in one if not."""
    if name not in (None, "vosk", "builtin"):
        raise BadInput(f"--engine: there is no engine called {name!r}; use vosk or builtin")
    if name == "builtin":
        return Engine("builtin")
    if vosk_folder:
        return Engine("vosk", check_model_folder(vosk_folder, "--vosk-model"))
    if named := os.environ.get(MODEL_VARIABLE):
        return Engine("vosk", check_model_folder(Path(named), MODEL_VARIABLE))
    if folder := vosk_model_folder():
        return Engine("vosk", folder)
    remedy = "`snapref doctor` offers to fetch it"
    if name == "vosk":
        raise BadInput(f"--engine vosk: there is no Vosk model; {remedy}, or name its folder with --vosk-model")
    return Engine("builtin", note=f"Listening with the built-in engine. Vosk hears better but needs a model: {remedy}.")


def check_words(calls: Iterable[str], engine: Engine) -> None:
    """Raises BadInput for a word that the engine cannot listen for."""
    if (vocabulary := Vocabulary.of(calls)).phrases:
        engine.load(vocabulary)
