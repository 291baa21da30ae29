"""The words to listen for, and the words that must not be taken for them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from snapref.errors import BadInput
from snapref.hearing.words.dictionary import is_vowel, near_words, pronunciations

SAME_CALL = {"pool": "pot"}
"""Some families say "snap pool"."""

NEAR_WORDS = 60
NEAR_WORDS_EACH = 20
"""The most of them, in all and for one call."""
_TABLE_TALK = """a ah and card come did do eight first five four go gone got ha has he here hey i is it match me mine
mom my nine no not now oh okay on one ouch said seven she shot six so ten that the there this three turn two wait we
what why wow yay yeah yes you your"""
_LIKE_SNAP = "cap clap map snake stamp step stop tap"
"""Common words that differ from "snap" in two sounds, yet are taken for it."""


@dataclass(frozen=True)
class Vocabulary:
    """The calls of a game."""

    phrases: tuple[tuple[str, ...], ...]
    """Each call, word by word."""

    @staticmethod
    def of(calls: Iterable[str]) -> "Vocabulary":
        """From calls as they are written, such as "Snap pot"."""
        phrases = (tuple(call.lower().split()) for call in calls)
        return Vocabulary(tuple(dict.fromkeys(_usual(phrase) for phrase in phrases if phrase)))

    @property
    def first_words(self) -> tuple[str, ...]:
        """The words with which a call can start."""
        return tuple(dict.fromkeys(phrase[0] for phrase in self.phrases))

    @property
    def spoken(self) -> tuple[tuple[str, ...], ...]:
        """The calls, and the other ways of saying them."""
        others = {usual: other for other, usual in SAME_CALL.items()}
        variants = [(phrase[0], *(others.get(word, word) for word in phrase[1:])) for phrase in self.phrases]
        return tuple(dict.fromkeys([*self.phrases, *variants]))

    @property
    def words(self) -> tuple[str, ...]:
        """Every word of every call."""
        return tuple(dict.fromkeys(word for phrase in self.spoken for word in phrase))

    def longest_call(self, words: list[str]) -> tuple[str, ...]:
        """The call that these words start with, or nothing."""
        usual = _usual(tuple(words))
        return max((phrase for phrase in self.phrases if usual[: len(phrase)] == phrase), key=len, default=())

    def likeliest_call(self, first_word: str, said: Collection[str]) -> tuple[str, ...]:
        """Of the calls that start with a word, the one that best fits the other words that were made out."""
        usual = {SAME_CALL.get(word, word) for word in said}
        calls = [call for call in self.phrases if call[0] == first_word]
        return max(calls, key=lambda call: sum(1 if word in usual else -1 for word in call[1:]))

    def may_grow(self, call: tuple[str, ...]) -> bool:
        """Whether a longer call starts with these words."""
        return any(len(phrase) > len(call) and phrase[: len(call)] == call for phrase in self.phrases)

    def is_half_a_call(self, word: str) -> bool:
        """Whether the word starts a call but is none by itself."""
        return self.may_grow((word,)) and (word,) not in self.phrases

    def table_talk(self) -> tuple[str, ...]:
        """Everyday words, which give other speech somewhere to go."""
        return self._unlike_calls(_TABLE_TALK.split())

    def near_words(self) -> tuple[str, ...]:
        """Words that differ in one sound from the first word of a call."""
        near = list(near_words(self.first_words, min(NEAR_WORDS_EACH, max(6, NEAR_WORDS // len(self.first_words)))))
        return self._unlike_calls(near + (_LIKE_SNAP.split() if "snap" in self.first_words else []))

    def _unlike_calls(self, words: Iterable[str]) -> tuple[str, ...]:
        """One spelling for each sound, without those that sound just like a call word."""
        taken = {sound for word in self.words for sound in pronunciations(word)}
        by_sound = {pronunciations(word)[0]: word for word in words if taken.isdisjoint(pronunciations(word))}
        return tuple(by_sound.values())


def is_hissed(word: str) -> bool:
    """Whether the word starts with an "s" or "sh"."""
    return any(sound.startswith(("S ", "SH ")) for sound in pronunciations(word))


def is_one_syllable(word: str) -> bool:
    """Whether the word has one vowel, however it is said."""
    return all(sum(map(is_vowel, sound.split())) == 1 for sound in pronunciations(word))


def rhymes(word: str, other: str) -> bool:
    """Whether two words end in the same two sounds."""
    return any(one.split()[-2:] == two.split()[-2:] for one in pronunciations(word) for two in pronunciations(other))


def unknown_word(word: str) -> BadInput:
    """The error for a call word that the engine does not know, and of which there are no samples."""
    remedy = "check its spelling, choose another, or give the table sample calls of it"
    return BadInput(f"{word!r} is not in the dictionary of words that can be heard; {remedy}")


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
