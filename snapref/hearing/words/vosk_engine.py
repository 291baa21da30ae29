"""Vosk, held to a short list of words."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import vosk

from snapref.errors import BadInput
from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.words.dictionary import homophones
from snapref.hearing.words.engine import Word
from snapref.hearing.words.vocabulary import Vocabulary, unknown_word
from snapref.sound import Samples, to_pcm

CALL_WEIGHT = 30
"""How many times likelier a call is than any one other word. Vosk takes a phrase's weight from its repeats."""
TALK_WEIGHT = 2


class VoskRecogniser:
    def __init__(self, vocabulary: Vocabulary, folder: Path) -> None:
        self._model = load_model(folder)
        spelling = {word: self._spelling(word) for word in vocabulary.words}
        if missing := [word for word, spelt in spelling.items() if not spelt]:
            raise unknown_word(missing[0])
        self._meaning = {spelt: word for word, spelt in spelling.items()}
        calls = [" ".join(spelling[word] for word in phrase) for phrase in vocabulary.spoken]
        lenient = calls * CALL_WEIGHT + [*self._known(vocabulary.table_talk()), "[unk]"] * TALK_WEIGHT
        self._grammars = {True: lenient, False: lenient + self._known(vocabulary.near_words())}

    def transcribe(self, samples: Samples, *, lenient: bool = False) -> list[Word]:
        # A new recogniser counts time from zero and has adapted to no earlier voice.
        recogniser = vosk.KaldiRecognizer(self._model, RATE, json.dumps(self._grammars[lenient]))
        recogniser.SetWords(True)
        results = [recogniser.Result()] if recogniser.AcceptWaveform(to_pcm(samples)) else []
        results.append(recogniser.FinalResult())
        return [
            Word(self._meaning.get(found["word"], found["word"]), found["start"], found["end"], found["conf"])
            for result in results
            for found in json.loads(result).get("result", ())
        ]

    def _spelling(self, word: str) -> str:
        """As the model spells it, or another word that sounds the same."""
        return next(iter(self._known([word]) or self._known(homophones(word))), "")

    def _known(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if self._model.vosk_model_find_word(word) > 0]


@lru_cache(maxsize=1)
def load_model(folder: Path) -> vosk.Model:
    vosk.SetLogLevel(-2)
    try:
        return vosk.Model(str(folder))
    except Exception:  # Vosk raises nothing narrower.
        remedy = "fetch it again" if str(folder).isascii() else "fetch it again, or move it to a path of plain letters"
        raise BadInput(f"{folder}: the Vosk model does not load; {remedy}, or use --engine builtin") from None
