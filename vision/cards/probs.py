"""Probabilities over the 52 cards, as an array."""

import numpy as np
from numpy.typing import NDArray

from vision.cards.reading import RANKS, SUITS, SURE

ProbGrid = NDArray[np.float32]
"""The probability of each card: a row for each of RANKS, a column for each of SUITS."""

# Both were set on simulated games.
_SAME_CARD = 0.35  # probability that two readings name one card; a doubt between two suits gives 0.5
_LEANS = 0.2  # a reading with no likelier card than this says nothing


def card_name(index: int) -> str:
    """The name, such as "10H", of an entry of a flattened grid."""
    rank, suit = divmod(index, len(SUITS))
    return RANKS[rank] + SUITS[suit]


def likeliest(probs: ProbGrid) -> str:
    """The name of the most probable card."""
    return card_name(int(probs.argmax()))


def is_sure(probs: ProbGrid) -> bool:
    """Whether both rank and suit are known."""
    return bool(probs.max() >= SURE)


def rank_is_sure(probs: ProbGrid) -> bool:
    """Whether the rank is known, whatever the suit."""
    return bool(probs.sum(axis=1).max() >= SURE)


def same_rank(first: ProbGrid, second: ProbGrid) -> bool:
    """Whether two readings have the same likeliest rank."""
    return bool(first.sum(axis=1).argmax() == second.sum(axis=1).argmax())


def could_be_same(first: ProbGrid, second: ProbGrid) -> bool:
    """Whether two readings agree, for as much as either says: an unsure one agrees with what it leans to."""
    least = min(float(first.max()), float(second.max()))
    return least >= _LEANS and float((first * second).sum()) >= _SAME_CARD * least
