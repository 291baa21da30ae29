"""Vosk, held to a short list of words."""

import json
from collections.abc import Iterable
from contextlib import chdir
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import vosk

from snapref.errors import BadInput
from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.reports import DOUBTFUL
from snapref.hearing.words.builtin_engine import BuiltinRecogniser
from snapref.hearing.words.dictionary import homophones
from snapref.hearing.words.engine import UNKNOWN, Word
from snapref.hearing.words.vocabulary import Vocabulary, unknown_word
from snapref.sound import Samples, to_pcm

CALL_WEIGHT = 30
"""How many times likelier a call is than any one other word. Vosk takes a phrase's weight from its repeats."""
TALK_WEIGHT = 2
SURE = 0.85
"""A word with less of Vosk's own confidence is doubtful: CALL_WEIGHT lifts a "snack" to 0.6 or 0.8 as "snap"."""
AGREED = 0.3
"""In an echo, Vosk's sure "snap" or "pot" may be "snack" or "shot". It is doubtful if the keyword model gives less."""
RUNS_ON_S = 0.12
"""It is doubtful too if that model hears other speech this long after it, as Vosk often drops the end of "snapshot"."""
_SNAP = Vocabulary.of(["snap", "snap pot"])


class VoskRecogniser:
    """Chooses among the calls, their near words and everyday talk with a small Vosk model."""

    def __init__(self, vocabulary: Vocabulary, folder: Path) -> None:
        self._model = load_model(folder)
        spelt = {word: spelling(self._model, word) for word in vocabulary.words}
        if missing := [word for word in spelt if not spelt[word]]:
            raise unknown_word(missing[0])
        self._meaning = {spelt[word]: word for word in spelt}
        calls = [" ".join(spelt[word] for word in phrase) for phrase in vocabulary.spoken]
        lenient = calls * CALL_WEIGHT + [*_known(self._model, vocabulary.table_talk()), UNKNOWN] * TALK_WEIGHT
        self._grammars = {True: lenient, False: lenient + _known(self._model, vocabulary.near_words())}
        self._second_opinion = BuiltinRecogniser(_SNAP) if "snap" in vocabulary.words else None

    def transcribe(self, samples: Samples, *, lenient: bool = False) -> list[Word]:
        """See `Recogniser`."""
        # A new recogniser counts time from zero and has adapted to no earlier voice.
        recogniser = vosk.KaldiRecognizer(self._model, RATE, json.dumps(self._grammars[lenient]))
        recogniser.SetWords(True)
        results = [recogniser.Result()] if recogniser.AcceptWaveform(to_pcm(samples)) else []
        results.append(recogniser.FinalResult())
        words = [
            Word(self._meaning.get(found["word"], found["word"]), found["start"], found["end"], _confidence(found))
            for result in results
            for found in json.loads(result).get("result", ())
        ]
        return [replace(word, confidence=DOUBTFUL) if self._is_disputed(word, samples) else word for word in words]

    def _is_disputed(self, word: Word, samples: Samples) -> bool:
        if not self._second_opinion or word.text not in _SNAP.words or word.confidence <= DOUBTFUL:
            return False
        others = (each for each in self._second_opinion.transcribe(samples) if each.text not in _SNAP.words)
        runs_on = any(each.start < word.end + RUNS_ON_S < each.end for each in others)
        return runs_on or self._second_opinion.agreement(samples, word) < AGREED


def _confidence(found: dict[str, float]) -> float:
    return found["conf"] if found["conf"] >= SURE else min(found["conf"], DOUBTFUL)


def spelling(model: vosk.Model, word: str) -> str:
    """The word as the model spells it, or another that sounds the same; empty if it has neither."""
    return next(iter(_known(model, [word]) or _known(model, homophones(word))), "")


def _known(model: vosk.Model, words: Iterable[str]) -> list[str]:
    return [word for word in words if model.vosk_model_find_word(word) > 0]


@lru_cache(maxsize=1)
def load_model(folder: Path) -> vosk.Model:
    """Loads a model once. Raises BadInput if it is damaged."""
    vosk.SetLogLevel(-2)
    try:
        if str(folder).isascii():
            return vosk.Model(str(folder))
        with chdir(folder):  # On Windows, Vosk opens no path with an accent in it, such as many a user's own folder.
            return vosk.Model(".")
    except Exception:  # Vosk raises nothing narrower.
        raise BadInput(f"{folder}: the Vosk model does not load; fetch it again, or use --engine builtin") from None
