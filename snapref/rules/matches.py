"""A match on the table, and the words that are called for one."""

from dataclasses import dataclass
from typing import Literal

from snapref.rules.cards import Card
from snapref.rules.names import fold

MatchKind = Literal[
    "pair", "pot", "pots", "jack", "double", "sandwich", "count", "top_bottom", "tens", "marriage", "run", "tribute"
]


@dataclass(frozen=True, slots=True)
class Match:
    """Cards that can be claimed. Own piles make a `pair`, `pot` or `pots`, and the other kinds are of the centre pile.

    `tribute` is never claimed: it stands for the whole pile when the referee asks who has earned it (T6).
    """

    kind: MatchKind
    cards: tuple[Card, ...]
    """The cards that make it, newest first."""
    players: tuple[str, ...] = ()
    """Whose own piles the winner takes, newest first."""
    pot: int | None = None
    """Which pot the winner takes, counted from 0 for the oldest."""
    to_ten: bool = False
    """The two cards match because they add up to 10."""


def tidy_words(words: str) -> str:
    """Returns a call in lower case with no punctuation, and "snap pool" as "snap pot" (O2)."""
    plain = fold("".join(letter if letter.isalnum() or letter in "'-" else " " for letter in words))
    return "snap pot" if plain == "snap pool" else plain
