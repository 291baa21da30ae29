"""The keyword model (models/keyword.md), which hears phones, held to a short list of words."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from snapref.hearing.nets import shipped_net
from snapref.hearing.reports import DOUBTFUL
from snapref.hearing.words.decoder import Decoder, Entry, Found
from snapref.hearing.words.dictionary import PHONES, is_vowel, pronunciations
from snapref.hearing.words.engine import UNKNOWN, Word
from snapref.hearing.words.features import HOP, MODEL_STEP_S, MOST_STEPS, log_mel
from snapref.hearing.words.vocabulary import Vocabulary, unknown_word
from snapref.sound import Samples

# Costs are natural logarithms of odds against. They were chosen on half of the recorded clips (docs/figures.md).
CALL_COST = 0.5
OTHER_WORD_COST = 3.0
PHONE_COST = 4.0
"""For each phone of speech that is no listed word."""
LENIENT_PHONE_COST = 5.5
UNLISTED = 0.003
"""The weight of all the words that are not listed, against the probabilities of those that are."""
SURE = 0.9
"""A call word with a smaller share of those probabilities is doubtful."""
SILENCE_WEIGHT = 0.3
"""How much a step that seems to lie outside any word counts against a word that would span it."""
OTHERS_SLACK_S = 0.04
"""The error of another recogniser's times."""
WORD_GAP_STEPS = 8
"""Unlisted phones that are further apart than this are two words."""

_VOWELS = [1 + place for place, phone in enumerate(PHONES) if is_vowel(phone)]


class BuiltinRecogniser:
    """Chooses among the calls, their near words, everyday talk and any other run of phones."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        if missing := [word for word in vocabulary.words if not pronunciations(word)]:
            raise unknown_word(missing[0])
        self._net = shipped_net("keyword")
        self._call_words = vocabulary.words
        listed = _entries(vocabulary.words, CALL_COST) + _entries(vocabulary.table_talk(), OTHER_WORD_COST)
        near = _entries(vocabulary.near_words(), OTHER_WORD_COST)
        self._listed = Decoder(list(dict.fromkeys(listed + near)))
        self._decoders = {
            False: Decoder(listed + near + _lone_phones(PHONE_COST)),
            True: Decoder(listed + _lone_phones(LENIENT_PHONE_COST)),
        }
        self._latest = np.zeros(0, np.float32), np.zeros(0, np.float32)

    def transcribe(self, samples: Samples, *, lenient: bool = False) -> list[Word]:
        """See `Recogniser`."""
        logits = self._logits(samples)
        logs = _phone_logs(logits)
        inside = np.asarray(-SILENCE_WEIGHT * np.logaddexp(0, -logits[:, -1]), np.float32)
        path = self._decoders[lenient].best_path(logs, inside)
        found = _with_unknown_words(path)
        bounds = [0, *((one.end + other.start) // 2 for one, other in pairwise(found)), len(logs)]
        spoken, vowel, words = logits[:, -1] > 0, np.exp(logs[:, _VOWELS]).sum(axis=1) > 0.5, []
        for each, (earliest, latest) in zip(found, pairwise(bounds), strict=False):
            start, end = _widened(each, spoken, earliest, latest)
            share = self._share(each.entry.text, logs[start:end]) if each.entry.text in self._call_words else 0.0
            if (
                each.entry.text != UNKNOWN and each.entry.phones[-1] not in _VOWELS
            ):  # Any further vowel is other speech.
                end = _widened(each, spoken & ~vowel, earliest, latest)[1]
            word = Word(each.entry.text, start * MODEL_STEP_S, end * MODEL_STEP_S, DOUBTFUL)
            words.append(replace(word, confidence=share) if share >= SURE else word)
        return words

    def agreement(self, samples: Samples, word: Word) -> float:
        """The share of the listed words' probability that goes to a word which another recogniser has heard."""
        start, end = (
            max(0, round(at / MODEL_STEP_S)) for at in (word.start - OTHERS_SLACK_S, word.end + OTHERS_SLACK_S)
        )
        return self._share(word.text, _phone_logs(self._logits(samples))[start:end])

    def _logits(self, samples: Samples) -> Samples:
        """A lenient hearing often follows a strict one of the same sound, and need not run the net again."""
        if not np.array_equal(samples, self._latest[0]) or not samples.size:
            self._latest = (
                samples,
                self._net.run(None, {"spectra": log_mel(samples[: MOST_STEPS * 2 * HOP])[None]})[0][0],
            )
        return self._latest[1]

    def _share(self, word: str, logs: Samples) -> float:
        odds = self._listed.probabilities(logs)
        own = odds[[entry.text == word for entry in self._listed.entries]]
        return float(own.sum() / (odds.sum() + UNLISTED))


def _phone_logs(logits: Samples) -> Samples:
    return np.asarray(logits[:, :-1] - np.logaddexp.reduce(logits[:, :-1], axis=1, keepdims=True), np.float32)


def _entries(words: Iterable[str], cost: float) -> list[Entry]:
    return [
        Entry(word, tuple(1 + PHONES.index(phone) for phone in sound.split()), cost)
        for word in words
        for sound in pronunciations(word)
    ]


def _lone_phones(cost: float) -> list[Entry]:
    return [Entry(UNKNOWN, (1 + place,), cost) for place in range(len(PHONES))]


def _with_unknown_words(path: list[Found]) -> list[Found]:
    """Joins each run of lone phones into one word. A run with no vowel is a breath, a slap or a word's last sound."""
    joined: list[Found] = []
    for found in path:
        last = joined[-1] if joined else None
        if last and last.entry.text == found.entry.text == UNKNOWN and found.start - last.end <= WORD_GAP_STEPS:
            joined[-1] = Found(
                last.entry._replace(phones=last.entry.phones + found.entry.phones), last.start, found.end
            )
        else:
            joined.append(found)
    return [each for each in joined if not set(each.entry.phones).isdisjoint(_VOWELS)]


def _widened(found: Found, spoken: np.ndarray, earliest: int, latest: int) -> tuple[int, int]:
    """The model marks a phone for only a step or two, so a word is taken to last for as long as the speech round it."""
    start, end = found.start, found.end
    while start > earliest and spoken[start - 1]:
        start -= 1
    while end < latest and spoken[end]:
        end += 1
    return start, end
