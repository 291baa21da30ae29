"""What is believed of a card: probabilities over the 52 cards, or over the pictures of a picture deck."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.cards.appearance import Appearance
from vision.cards.gallery import Match, Picture, current
from vision.cards.reading import RANKS, SUITS, SURE

ProbGrid = NDArray[np.float32]
"""The probability of each card: a row for each of RANKS, a column for each of SUITS."""


@dataclass(frozen=True, eq=False)
class PictureProbs:
    """Which picture one view of a card shows."""

    match: Match
    view: Appearance

    def max(self) -> float:
        """The probability of the likeliest picture."""
        return max(self.match.values(), default=0.0)

    @property
    def likeliest(self) -> Picture | None:
        """None if it is like none."""
        return current(max(self.match, key=self.match.__getitem__)) if self.match else None


Probs = ProbGrid | PictureProbs

# Both were set on simulated games.
_SAME_CARD = 0.35  # probability that two readings name one card; a doubt between two suits gives 0.5
_LEANS = 0.2  # a reading with no likelier card than this says nothing


def card_name(index: int) -> str:
    """The name, such as "10H", of an entry of a flattened grid."""
    rank, suit = divmod(index, len(SUITS))
    return RANKS[rank] + SUITS[suit]


def likeliest(probs: Probs) -> str | Picture | None:
    """The name of the most probable card, or the most probable picture."""
    return probs.likeliest if isinstance(probs, PictureProbs) else card_name(int(probs.argmax()))


def is_sure(probs: Probs) -> bool:
    """Whether both rank and suit are known, or the picture."""
    return bool(probs.max() >= SURE)


def rank_is_sure(probs: Probs) -> bool:
    """Whether the rank is known, whatever the suit. A picture card's rank is its picture."""
    return is_sure(probs if isinstance(probs, PictureProbs) else probs.sum(axis=1))


def same_rank(first: Probs, second: Probs) -> bool:
    """Whether two readings have the same likeliest rank."""
    if isinstance(first, PictureProbs) or isinstance(second, PictureProbs):
        return likeliest(first) is likeliest(second)
    return bool(first.sum(axis=1).argmax() == second.sum(axis=1).argmax())


def could_be_same(first: Probs, second: Probs) -> bool:
    """Whether two readings agree, for as much as either says: an unsure one agrees with what it leans to."""
    least = min(float(first.max()), float(second.max()))
    if isinstance(first, PictureProbs) or isinstance(second, PictureProbs):
        return least >= _LEANS and same_rank(first, second)
    return least >= _LEANS and float((first * second).sum()) >= _SAME_CARD * least
