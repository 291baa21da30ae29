"""What the page says aloud. The microphone hears it, so it holds nothing that sounds like a call."""

import re
import unicodedata

from snapref.hearing import sounds_like_a_call
from snapref.rules import NOISES, Game

COLOURS = ("red", "blue", "green", "yellow", "purple", "pink", "teal", "brown")
"""By seat, as base.css has them. "The red player" is said in place of a name that cannot be."""

ALWAYS_AVOIDED = ("snap", "pot", "pool", "slap", "snack", "nap")
"""The calls of Snap, and their nearest neighbours."""
OTHER_WORDS = {"pot": "heap", "pots": "heaps"}
"""For the rulings' own words that would otherwise be left out."""
_SAME_SOUND = (
    ("ck", "k"),
    ("qu", "kw"),
    ("ph", "f"),
    ("c", "k"),
    ("z", "s"),
    ("y", "i"),
    ("miao", "meo"),
    ("mia", "meo"),
)
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]+)?")


class Announcer:
    """Rewords a text for one game, so that saying it aloud cannot be heard as a call."""

    def __init__(self, game: Game) -> None:
        animals = tuple(game.animals.values()) if game.menagerie else ()
        noises = tuple(NOISES[animal] for animal in animals if animal in NOISES)
        calls = " ".join((*ALWAYS_AVOIDED, *game.words, *animals, *noises)).split()
        self.plays_tunes = not game.menagerie or game.rules.call == "animal"
        """A note can be taken for a moo or a hoot."""
        self._words = game.words
        self._calls = {sound for word in calls if (sound := _sound(word))}
        self._stand_ins = {
            name: f"the {COLOURS[seat]} player"
            for seat, name in enumerate(game.players)
            if self._holds_call(name) or not _sound(name)
        }
        longest_first = sorted(game.players, key=len, reverse=True)
        self._names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def say(self, text: str) -> str:
        """The text with colours in place of risky names, and without any other risky word."""
        named = self._names.sub(lambda found: self._stand_ins.get(found[0], found[0]), text)
        return " ".join(_WORD.sub(lambda found: self._safe(found[0]), named).split())

    def _safe(self, word: str) -> str:
        word = OTHER_WORDS.get(word, word)
        return "" if self._holds_call(word) else word

    def _holds_call(self, text: str) -> bool:
        sound = _sound(text)
        return any(call in sound for call in self._calls) or sounds_like_a_call(text, self._words)


def _sound(text: str) -> str:
    """Roughly how an English voice would say it, so that "Kat" is "cat" and "Snäpp" is "snap"."""
    letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", text).casefold())
    for spelling, sound in _SAME_SOUND:
        letters = letters.replace(spelling, sound)
    return re.sub(r"([^aeiou])\1+", r"\1", letters)
