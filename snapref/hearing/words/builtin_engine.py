"""PocketSphinx, whose model comes inside its wheel, held to a short list of words."""

from dataclasses import replace

import numpy as np
from pocketsphinx import Decoder, get_model_path

from snapref.hearing.frontend.endpoints import has_hiss
from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.frontend.spectra import cosines, mel_matrix, power_spectra
from snapref.hearing.reports import DOUBTFUL
from snapref.hearing.words.dictionary import pronunciations
from snapref.hearing.words.engine import Word
from snapref.hearing.words.vocabulary import Vocabulary, is_hissed, unknown_word
from snapref.sound import Samples

# The model takes each 10 ms for fresh evidence, so its odds are far too steep, and these have to match them.
NEAR_WORD_ODDS = 1e-10
TALK_ODDS = 1e-11
LENIENT_TALK_ODDS = 1e-25
NEXT_WORD_ODDS = 1e-16
EVEN_ODDS = 1e-4
SURE = 0.9
"""The decoder gives no confidence. A word is sure if it is still heard when the odds hardly favour it."""
DEPTH_DB = 42.0
"""Below the loudest sound, where the spectrum is cut off, so that every room has the same silence."""
MEAN_REMOVED = 0.5
"""The mean spectrum of one word is the microphone's colour, but also its vowel, so only part of it is taken away."""

_HOP = RATE // 100
_WINDOW = 432
_MEL = mel_matrix(_WINDOW, 25, 130, 6800, emphasis=0.97)
_MEL /= mel_matrix(_WINDOW, 25, 130, 6800, emphasis=0).sum(axis=0)
_CEPSTRUM = cosines(25, 13) * np.r_[np.sqrt(1 / 25), np.sqrt(2 / 25) * (1 + 11 * np.sin(np.pi * np.arange(1, 13) / 22))]
"""The bands, transform and lifter that the model was trained with."""
_START, _END = 0, 1


class BuiltinRecogniser:
    """Chooses among the calls, their near words and everyday talk with PocketSphinx."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        if missing := [word for word in vocabulary.words if not pronunciations(word)]:
            raise unknown_word(missing[0])
        beams = {"beam": 1e-60, "pbeam": 1e-60, "wbeam": 1e-45, "maxhmmpf": 500}
        weights = {"lw": 1.0, "wip": 1.0, "silprob": 0.1, "fillprob": 1e-8}
        self._decoder = Decoder(
            hmm=get_model_path("en-us/en-us"), lm=None, dict=None, bestpath=False, loglevel="FATAL", **beams, **weights
        )
        self._decoder.config["cmn"] = "none"
        self._decoder.reinit_feat()
        talk, near = vocabulary.table_talk(), vocabulary.near_words()
        for word in dict.fromkeys([*vocabulary.words, *talk, *near]):
            for number, sound in enumerate(pronunciations(word), start=1):
                self._decoder.add_word(word if number == 1 else f"{word}({number})", _held_hiss(sound), False)
        self._add_grammar("lenient", vocabulary, dict.fromkeys(talk, LENIENT_TALK_ODDS))
        self._call_words = set(vocabulary.words)
        self._add_grammar("even", vocabulary, dict.fromkeys([*talk, *near], EVEN_ODDS))
        self._add_grammar("strict", vocabulary, dict.fromkeys(talk, TALK_ODDS) | dict.fromkeys(near, NEAR_WORD_ODDS))

    def transcribe(self, samples: Samples, *, lenient: bool = False) -> list[Word]:
        """See `Recogniser`."""
        cepstra = _cepstra(samples)
        words = self._decode(cepstra, "lenient" if lenient else "strict")
        if lenient:
            return words
        words = [
            word if _hiss_is_there(word, samples) else replace(word, text=_without_hiss(word.text)) for word in words
        ]
        if self._call_words.isdisjoint(word.text for word in words):
            return words
        sure = {word.text for word in self._decode(cepstra, "even")}
        return [replace(word, confidence=SURE) if word.text in sure else word for word in words]

    def _decode(self, cepstra: Samples, grammar: str) -> list[Word]:
        self._decoder.activate_search(grammar)
        self._decoder.start_utt()
        self._decoder.process_cep(cepstra.tobytes(), full_utt=True)
        self._decoder.end_utt()
        return [
            Word(found.word.partition("(")[0], _middle(found.start_frame), _middle(found.end_frame + 1), DOUBTFUL)
            for found in self._decoder.seg() or ()
            if found.word[0] not in "<[("
        ]

    def _add_grammar(self, name: str, vocabulary: Vocabulary, others: dict[str, float]) -> None:
        """Any number of calls and other words, in any order."""
        arcs: list[tuple[int, int, float] | tuple[int, int, float, str]] = [(_END, _START, NEXT_WORD_ODDS)]
        arcs += [(_START, _END, odds, word) for word, odds in others.items()]
        states: dict[tuple[str, ...], int] = {(): _START}
        for phrase in vocabulary.spoken:
            for length, word in enumerate(phrase, start=1):
                after = _END if length == len(phrase) else states.setdefault(phrase[:length], len(states) + 1)
                arcs.append((states[phrase[: length - 1]], after, 1.0, word))
        self._decoder.add_fsg(name, self._decoder.create_fsg(name, _START, _END, arcs))


def _held_hiss(sound: str) -> str:
    """The model lets an "s" last only 30 ms, and so finds one in the silence before "nap". This doubles it."""
    return f"S {sound}" if sound.startswith("S ") else sound


def _hiss_is_there(word: Word, samples: Samples) -> bool:
    """The model will find "snap" in a laugh, which has nothing like an "s" in it."""
    return not is_hissed(word.text) or has_hiss(samples, word.start - 0.1, (word.start + word.end) / 2)


def _without_hiss(word: str) -> str:
    return word.removeprefix("sh").removeprefix("s")


def _middle(frame: int) -> float:
    return (frame * _HOP + _WINDOW / 2) / RATE


def _cepstra(samples: Samples) -> Samples:
    """PocketSphinx's own front end is made for whole sentences, and loses half of all single words in an echo."""
    power = power_spectra(samples, _WINDOW, _HOP) @ _MEL
    power /= np.sort(power.mean(axis=1))[-10:].mean() + 1e-20
    noise = np.percentile(power, 10, axis=0)
    cepstra = np.log(np.maximum(power - 1.5 * noise, 0.1 * noise) + 10 ** (-DEPTH_DB / 10)) @ _CEPSTRUM
    loud = np.flatnonzero(power.mean(axis=1) >= 0.003 * power.mean(axis=1).max())
    mean = cepstra[max(0, loud[0] - 5) : loud[-1] + 8].mean(axis=0)
    return np.asarray(cepstra - np.r_[mean[0], MEAN_REMOVED * mean[1:]], np.float32)
