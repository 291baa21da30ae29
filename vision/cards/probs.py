"""Probabilities over the 52 cards, as an array."""

import numpy as np
from numpy.typing import NDArray

from vision.cards.reading import RANKS, SUITS

ProbGrid = NDArray[np.float32]
"""The probability of each card: a row for each of RANKS, a column for each of SUITS."""


def card_name(index: int) -> str:
    """The name, such as "10H", of an entry of a flattened grid."""
    rank, suit = divmod(index, len(SUITS))
    return RANKS[rank] + SUITS[suit]


def likeliest(probs: ProbGrid) -> str:
    """The name of the most probable card."""
    return card_name(int(probs.argmax()))
