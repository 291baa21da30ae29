"""How words sound and how common they are, from the dictionary and language model inside PocketSphinx."""

from bisect import bisect_left
from collections.abc import Collection
from functools import cache, lru_cache
from importlib.resources import files

_CORRECTIONS = {
    "baa": ("B AA", "B AE"),
    "oink": ("OY NG K",),
    "bleat": ("B L IY T",),
    "miaow": ("M IY AW",),
    "pot": ("P AA T", "P AO T"),
}
"""Noises that the dictionary lacks or spells out as initials, and a British "pot"."""
_VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
_CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
RAREST = -150_000
"""In the language model's logarithms to base 1.0001: about one word in three million."""
_SAYINGS = 4
"""The most ways in which the dictionary says one word."""


def model_path(name: str) -> str:
    """The path of a file of PocketSphinx's US English model."""
    return str(files("pocketsphinx").joinpath("model/en-us", name))


def pronunciations(word: str) -> tuple[str, ...]:
    """Each way to say a word, as phones with spaces between. None, if the word is unknown."""
    lines = _lines()
    place = bisect_left(lines, word + " ")
    entries = (line.partition(" ") for line in lines[place : place + _SAYINGS])
    return _CORRECTIONS.get(word) or tuple(sound for entry, _, sound in entries if entry.partition("(")[0] == word)


def homophones(word: str) -> list[str]:
    """The words that sound just like this one, itself included."""
    return _spelt(set(pronunciations(word)))


@lru_cache(maxsize=8)
def near_words(words: tuple[str, ...], each: int) -> tuple[str, ...]:
    """For each word, the commonest of those that differ from it in one sound."""
    from pocketsphinx import NGramModel

    sounds = [_one_change(sound.split()) for word in words for sound in pronunciations(word)[:1]]
    candidates = [(other, pronunciations(other)[0]) for other in _spelt(set().union(*sounds))]
    language = NGramModel.readfile(model_path("en-us.lm.bin"))
    candidates = [each for each in candidates if language.prob([each[0]]) > RAREST]
    candidates.sort(key=lambda candidate: -language.prob([candidate[0]]))
    near = ([other for other, sound in candidates if sound in changed][:each] for changed in sounds)
    return tuple(other for others in near for other in others)


def _one_change(parts: list[str]) -> set[str]:
    """Not a consonant added at the end: an echo or the next caller makes "snaps" of "snap"."""
    changed = [[*parts, vowel] for vowel in _VOWELS.split()]
    for place in range(len(parts)):
        before, after = parts[:place], parts[place + 1 :]
        changed += [[*before, *after], *([*before, other, *after] for other in f"{_VOWELS} {_CONSONANTS}".split())]
    return {" ".join(each) for each in changed if each != parts}


def _spelt(sounds: Collection[str]) -> list[str]:
    entries = (line.partition(" ") for line in _lines())
    return [word for word, _, sound in entries if sound in sounds and word.isalpha()]


@cache
def _lines() -> list[str]:
    return sorted(files("pocketsphinx").joinpath("model/en-us/cmudict-en-us.dict").read_text("utf-8").splitlines())
