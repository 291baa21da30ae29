"""Playing cards, and how they are written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from snapref.rules.errors import RuleError

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
COURT_RANKS = ("J", "Q", "K")
SUITS = ("S", "H", "D", "C")

_RANK_SPELLINGS = {rank: rank for rank in RANKS} | {"T": "10"}
_SUIT_SPELLINGS = dict(zip("SHDC♠♥♦♣♤♡♢♧", SUITS * 3, strict=True)) | {"?": None}
_RANK_NAMES = {"A": "ace", "J": "Jack", "Q": "Queen", "K": "King"}
_PICTURE = re.compile("P[1-9][0-9]{0,3}")
_EMOJI_MARKS = dict.fromkeys((0xFE0E, 0xFE0F))  # phones type one after a suit symbol


@dataclass(frozen=True, slots=True)
class Card:
    """A card whose rank is known. An unread card is None wherever a card may stand.

    A picture deck's card has its picture's number, such as "P7", for a rank, and no suit.
    """

    rank: str
    suit: str | None = None

    def __post_init__(self) -> None:
        picture = self.suit is None and _PICTURE.fullmatch(str(self.rank))
        if not picture and (self.rank not in RANKS or self.suit not in (*SUITS, None)):
            raise RuleError(f"no card has rank {self.rank!r} and suit {self.suit!r}; use Card.parse for typed text")

    @staticmethod
    def parse(text: str) -> "Card":
        """Reads `10H`, `th`, `Q♠`, `Q?` when only the rank is sure, or the picture `P7`."""
        tidy = "".join(text.translate(_EMOJI_MARKS).upper().split())
        if _PICTURE.fullmatch(tidy):
            return Card(tidy)
        rank, suit = tidy[:-1], tidy[-1:]
        if rank not in _RANK_SPELLINGS or suit not in _SUIT_SPELLINGS:
            raise RuleError(
                f"{text[:40]!r} is not a card; write a rank (A, 2-10, J, Q, K) then a suit (S, H, D, C, ?), as in 10H"
            )
        return Card(_RANK_SPELLINGS[rank], _SUIT_SPELLINGS[suit])

    def __str__(self) -> str:
        return self.rank if self.is_picture else self.rank + (self.suit or "?")

    @property
    def is_picture(self) -> bool:
        """Whether it is a card of a picture deck."""
        return self.rank[0] == "P"

    def could_be(self, other: "Card") -> bool:
        """Whether `other` agrees with all that was read of this card."""
        return self.rank == other.rank and self.suit in (None, other.suit)

    @property
    def value(self) -> int:
        """The rank as a number, from 1 for an ace to 13 for a King. A picture is 0."""
        return 0 if self.is_picture else RANKS.index(self.rank) + 1

    @property
    def rank_name(self) -> str:
        """The rank as it is spoken, such as "Queen" or "7". Any picture is "picture"."""
        return "picture" if self.is_picture else _RANK_NAMES.get(self.rank, self.rank)


Pile = tuple[Card | None, ...]
"""Face-up cards, bottom first."""


def draw_for_dealer(drawn: Mapping[str, Card | None]) -> tuple[str, ...]:
    """Returns who drew the highest card, aces high (D1). One name is the dealer; several must draw again.

    An unread card might be the highest, so its player draws again with the leaders.
    """
    heights = {player: (card.value - 2) % len(RANKS) for player, card in drawn.items() if card}
    best = max(heights.values(), default=0)
    return tuple(player for player in drawn if heights.get(player, best) == best)
