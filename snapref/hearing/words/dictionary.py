"""How words sound and how common they are, from the dictionary that is installed (models/dictionary.md)."""

import lzma
from bisect import bisect_left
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
PHONES = tuple(f"{_VOWELS} {_CONSONANTS}".split())


def pronunciations(word: str) -> tuple[str, ...]:
    """Each way to say a word, as phones with spaces between. None, if the word is unknown."""
    return _CORRECTIONS.get(word) or tuple(_entry(word)[1:])


def is_vowel(phone: str) -> bool:
    """Whether one of PHONES is a vowel."""
    return phone[0] in "AEIOU"


def frequency(word: str) -> float:
    """The logarithm of how often a word comes in a billion, which is its Zipf value; 0 if it is rare or unknown."""
    return float(next(iter(_entry(word)), 0))


def common_words(least_frequency: float) -> list[str]:
    """The words of plain letters that are at least so frequent."""
    entries = (line.split(",", 2) for line in _lines())
    return [word for word, zipf, _ in entries if float(zipf) >= least_frequency and word.isalpha()]


def homophones(word: str) -> list[str]:
    """The words that sound just like this one, itself included."""
    return _spelt(set(pronunciations(word)))


@lru_cache(maxsize=8)
def near_words(words: tuple[str, ...], each: int) -> tuple[str, ...]:
    """For each word, the commonest of those that differ from it in one sound."""
    sounds = [_one_change(sound.split()) for word in words for sound in pronunciations(word)[:1]]
    candidates = [(other, pronunciations(other)[0]) for other in _spelt(set().union(*sounds))]
    candidates = sorted((each for each in candidates if frequency(each[0])), key=lambda each: -frequency(each[0]))
    near = ([other for other, sound in candidates if sound in changed][:each] for changed in sounds)
    return tuple(other for others in near for other in others)


def _one_change(parts: list[str]) -> set[str]:
    """Not a consonant added at the end: an echo or the next caller makes "snaps" of "snap"."""
    changed = [[*parts, vowel] for vowel in _VOWELS.split()]
    for place in range(len(parts)):
        before, after = parts[:place], parts[place + 1 :]
        changed += [[*before, *after], *([*before, other, *after] for other in PHONES)]
    return {" ".join(each) for each in changed if each != parts}


def _spelt(sounds: set[str]) -> list[str]:
    entries = (line.split(",") for line in _lines())
    return [entry[0] for entry in entries if not sounds.isdisjoint(entry) and entry[0].isalpha()]


def _entry(word: str) -> list[str]:
    """A word's frequency and then its pronunciations, or nothing."""
    place = bisect_left(lines := _lines(), word + ",")
    spelling, *entry = lines[min(place, len(lines) - 1)].split(",")
    return entry if spelling == word else []


@cache
def _lines() -> list[str]:
    return lzma.decompress((files("vision.weights") / "dictionary.txt.xz").read_bytes()).decode().splitlines()
