"""What the card finder and reader report."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
SURE = 0.8
"""The probability from which a rank, a suit or a card counts as read. On real photographs little changes near it."""

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class FoundCard:
    """Where an uncovered face-up card seems to lie."""

    corners: Floats
    """Four points in pixels, clockwise, the first two spanning a short side."""
    score: float

    @property
    def centre(self) -> Floats:
        """The mean of the corners."""
        return np.asarray(self.corners.mean(axis=0), np.float32)

    @property
    def width(self) -> float:
        """The mean short side, in pixels."""
        return float(np.linalg.norm(self.corners[[0, 2]] - self.corners[[1, 3]], axis=1).mean())


@dataclass(frozen=True, eq=False)
class Reading:
    """One card as seen in one picture."""

    outline: Floats
    rank_probs: Floats
    """In the order of RANKS. They sum to 1, and are flat for a card with no rank."""
    suit_probs: Floats
    top_prob: float
    """That this is a card, face up, with no other card on it."""
    card: str | None
    """Like "10H"; "Q?" when only the rank is sure; None when unread."""
    top: bool
    confidence: float
    """That the likeliest rank is right."""
    no_rank_prob: float = 0.0
    """That it has no rank at all, like a Joker or a card of a picture deck."""

    @property
    def centre(self) -> Floats:
        """The mean of the corners."""
        return np.asarray(self.outline.mean(axis=0), np.float32)

    @property
    def width(self) -> float:
        """The mean short side, in pixels."""
        return FoundCard(self.outline, self.top_prob).width
