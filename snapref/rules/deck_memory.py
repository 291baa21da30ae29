"""The order of the cards in decks that are never shuffled, for telling that a game has come full circle (T11)."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

UNREAD = "?"


class _PileStart(NamedTuple):
    leader: str
    sizes: Mapping[str, int]
    flipped: Mapping[str, int]
    """How many cards each player had flipped by then."""


@dataclass(frozen=True, slots=True)
class DeckMemory:
    """Each card is one letter, and cards that play alike have the same one. It is never changed."""

    flipped: Mapping[str, str] = field(default_factory=dict)
    """All that each player has flipped."""
    bottoms: Mapping[str, str] = field(default_factory=dict)
    """As much of the bottom of each deck as is known, in the order in which it will come up."""
    starts: tuple[_PileStart, ...] = ()

    def after_flip(self, player: str, card: str, sizes: Mapping[str, int]) -> "DeckMemory":
        """`sizes` are those of the decks before the flip. An unexpected card shows that the deck was shuffled."""
        bottom = self.bottoms.get(player, "")
        if len(bottom) == sizes[player]:
            bottom = bottom[1:] if bottom[:1] == card else ""
        flipped = {**self.flipped, player: self.flipped.get(player, "") + card}
        return replace(self, flipped=flipped, bottoms={**self.bottoms, player: bottom})

    def after_win(self, player: str, pile: str) -> "DeckMemory":
        """The pile is turned over and put under the deck, so its first card comes up first."""
        bottom = (self.bottoms.get(player, "") + pile).rpartition(UNREAD)[2]
        return replace(self, bottoms={**self.bottoms, player: bottom})

    def at_new_pile(self, leader: str, sizes: Mapping[str, int]) -> "DeckMemory":
        """Notes the moment. What the decks hold now need not be known yet, as later flips will show it."""
        flipped = {player: len(self.flipped.get(player, "")) for player in sizes}
        return replace(self, starts=(*self.starts, _PileStart(leader, dict(sizes), flipped)))

    def repeats(self, leader: str, sizes: Mapping[str, int]) -> bool:
        """Whether every deck is known, and is just as it was when an earlier pile began with this leader."""
        decks = {player: self.bottoms.get(player, "") for player in sizes}
        if any(len(decks[player]) != size for player, size in sizes.items()):
            return False
        order = {player: self.flipped.get(player, "") + deck for player, deck in decks.items()}
        return any(
            all(order[player].startswith(deck, start.flipped[player]) for player, deck in decks.items())
            for start in self.starts
            if start.leader == leader and start.sizes == sizes
        )
