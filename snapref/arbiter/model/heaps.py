"""The cards as they really lie on the table, which need not be where the rules have them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from snapref.rules import Card, Flip, Pile
from vision.evidence import CardProbs, TablePoint, TopCard


@dataclass(frozen=True, slots=True)
class PlayedCard:
    """One card that was played face up, with what the camera made of it."""

    card: Card | None
    flip: Flip | None = None
    """As it stands in the account's ledger. None for a card that was there before the camera looked."""
    probs: CardProbs | None = None
    """The latest reading. None if the card was never seen."""
    ranks: Mapping[str, float] = field(default_factory=dict)
    """The probability of each rank that the reading lists, given what the game knew as well."""
    renamed: bool = False
    """It has been corrected, so the camera is known to misread it."""


Run = tuple[PlayedCard, ...]
"""Cards that were played one on another, bottom first. The rules always move them together."""


def cards_of(run: Run) -> Pile:
    """A run as the rules know it."""
    return tuple(played.card for played in run)


@dataclass(frozen=True, slots=True, eq=False)
class Heap:
    """Face-up cards that lie together.

    A "pile" is where its owner flips, or with no owner where everybody does. A "loose" heap is any other on the
    table: a pot, winnings on their way home, or clutter with no cards. A "taken" one has gone into its owner's deck.
    """

    kind: Literal["pile", "loose", "taken"]
    owner: str | None
    runs: tuple[Run, ...]
    top: TopCard | None = None
    """What the camera last saw on top of it; None if it was never seen."""
    tracked: bool = False
    """The camera is still following that card."""
    held: bool = False
    """It is in somebody's hand."""
    due: float | None = None
    """The time by which it should have been put down or taken, if it is on its way somewhere."""
    left_at: float | None = None
    """When it was first moved since its last flip."""
    mover: str | None = None
    """Who has moved it since its last flip, if anybody was seen to."""
    awaited: bool = False
    """The players have undone the ruling by which it was taken, so it may come back."""

    @property
    def track(self) -> int | None:
        return self.top.track if self.top and self.tracked else None

    @property
    def at(self) -> TablePoint | None:
        return self.top.at if self.top else None

    @property
    def on_table(self) -> bool:
        return self.kind != "taken" and not self.held

    @property
    def last(self) -> PlayedCard | None:
        """The card that was played onto it last."""
        return self.runs[-1][-1] if self.runs else None

    def __iter__(self) -> Iterator[PlayedCard]:
        return (played for run in self.runs for played in run)

    def showing(self, top: TopCard) -> "Heap":
        """On the table, with this on top."""
        return replace(self, top=top, tracked=True, held=False, due=None, awaited=False)

    def with_card(self, old: PlayedCard, new: PlayedCard) -> "Heap":
        """With one of its cards known differently."""
        return replace(self, runs=tuple(tuple(new if each is old else each for each in run) for run in self.runs))
