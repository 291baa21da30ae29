"""The words to listen for, and the words that must not be taken for them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from calibration.errors import BadInput

SAME_CALL = {"pool": "pot"}
"""Some families say "snap pool"."""

_CORRECTIONS = {"baa": ("B AA", "B AE"), "oink": ("OY NG K",), "bleat": ("B L IY T",), "miaow": ("M IY AW",)}
"""Noises that the dictionary lacks, or spells out as initials."""

_TABLE_TALK = """a ah and card come did do eight first five four go got ha he here hey i is it me mine mom my nine no not
now oh okay on one ouch said seven she six so ten that the there this three turn two wait we what why wow yay yeah yes
you your"""
_VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
_CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
_LIKE_SNAP = "cap clap map snake stamp step stop tap"
"""Common words that differ from "snap" in two sounds, yet are taken for it."""


@dataclass(frozen=True)
class Vocabulary:
    phrases: tuple[tuple[str, ...], ...]
    """Each call, word by word."""

    @staticmethod
    def of(calls: Iterable[str]) -> "Vocabulary":
        phrases = (tuple(call.lower().split()) for call in calls)
        return Vocabulary(tuple(dict.fromkeys(_usual(phrase) for phrase in phrases if phrase)))

    @property
    def first_words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(phrase[0] for phrase in self.phrases))

    @property
    def spoken(self) -> tuple[tuple[str, ...], ...]:
        """The calls, and the other ways of saying them."""
        others = {usual: other for other, usual in SAME_CALL.items()}
        variants = [(phrase[0], *(others.get(word, word) for word in phrase[1:])) for phrase in self.phrases]
        return tuple(dict.fromkeys([*self.phrases, *variants]))

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for phrase in self.spoken for word in phrase))

    def longest_call(self, words: list[str]) -> tuple[str, ...]:
        """The call that these words start with, or nothing."""
        usual = _usual(tuple(words))
        return max((phrase for phrase in self.phrases if usual[: len(phrase)] == phrase), key=len, default=())

    def may_grow(self, call: tuple[str, ...]) -> bool:
        return any(len(phrase) > len(call) and phrase[: len(call)] == call for phrase in self.phrases)

    def table_talk(self) -> tuple[str, ...]:
        """Everyday words, which give other speech somewhere to go."""
        return self._unlike_calls(_TABLE_TALK.split())

    @cache  # noqa: B019
    def near_words(self) -> tuple[str, ...]:
        """Words that differ in one sound from the first word of a call."""
        near = [other for word in self.first_words for other in _neighbours(word)]
        return self._unlike_calls(near + (_LIKE_SNAP.split() if "snap" in self.first_words else []))

    def _unlike_calls(self, words: Iterable[str]) -> tuple[str, ...]:
        """One spelling for each sound, without those that sound just like a call word."""
        taken = {sound for word in self.words for sound in pronunciations(word)}
        by_sound = {pronunciations(word)[0]: word for word in words if taken.isdisjoint(pronunciations(word))}
        return tuple(by_sound.values())


def pronunciations(word: str) -> tuple[str, ...]:
    """Each way to say a word, as phones with spaces between."""
    return _CORRECTIONS.get(word) or _dictionary()[0].get(word, ())


def homophones(word: str) -> tuple[str, ...]:
    """The word itself first."""
    return (word, *(other for sound in pronunciations(word) for other in _dictionary()[1].get(sound, ())))


def unknown_word(word: str) -> BadInput:
    return BadInput(
        f"{word!r} is not in the dictionary of words that can be heard; check its spelling, or choose another"
    )


def sounds_like_a_call(text: str, calls: Iterable[str]) -> bool:
    """Whether a call might be heard in this text, were it spoken."""
    vocabulary = Vocabulary.of(calls)
    sounds = [f" {sound} " for word in vocabulary.first_words for sound in pronunciations(word)]
    return any(
        word in vocabulary.first_words
        or any(f" {said} ".startswith(sound) for said in pronunciations(word) for sound in sounds)
        for word in re.findall(r"[a-z']+", text.lower())
    )


def _usual(phrase: tuple[str, ...]) -> tuple[str, ...]:
    return (*phrase[:1], *(SAME_CALL.get(word, word) for word in phrase[1:]))


def _neighbours(word: str) -> list[str]:
    """Not those that only add a last consonant: an echo or the next caller makes "snaps" of "snap"."""
    vowels, phones = _VOWELS.split(), (_VOWELS + " " + _CONSONANTS).split()
    sounds = []
    for sound in pronunciations(word)[:1]:
        parts = sound.split()
        for place in range(len(parts)):
            before, after = parts[:place], parts[place + 1 :]
            sounds += [[*before, *after], *([*before, other, *after] for other in phones)]
        sounds += [[*parts, vowel] for vowel in vowels]
    spellings = _dictionary()[1]
    return [other for sound in sounds for other in spellings.get(" ".join(sound), ())[::-1] if other.isalpha()]


@cache
def _dictionary() -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[str, ...]]]:
    """The CMU dictionary inside PocketSphinx, from words to sounds and back."""
    text = files("pocketsphinx").joinpath("model/en-us/cmudict-en-us.dict").read_text("utf-8")
    sounds: dict[str, tuple[str, ...]] = {}
    spellings: dict[str, tuple[str, ...]] = {}
    for word, sound in re.findall(r"^([^ (]+)\S* (.*)$", text, re.MULTILINE):
        sounds[word] = (*sounds.get(word, ()), sound)
        spellings[sound] = (*spellings.get(sound, ()), word)
    return sounds, spellings
