"""What the card finder and reader report."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
LETTERS = ("other", "V", "B", "H", "D", "R")
"""The letters that tell a Dutch deck, whose V is a queen, from a French one, whose V is a jack."""
SURE_TOP = 0.6
"""A card is covered below this probability. Set on real photographs, whose figures hardly change near it."""
LONGEST = 1.7
"""The length of the longest card, in its widths. A longer outline is of a strip of a card."""
GOOD_EDGE = 0.62
"""The edge support that most right outlines of real picture cards exceed, and most wrong ones do not."""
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
class ShownMap:
    """Where a card shows, and where a finger, a glare or another card hides it."""

    cells: Floats
    """The probability that it shows, on a coarse grid."""
    from_picture: cv2.typing.MatLike
    """The perspective transform from the picture to that grid."""

    def seen_through(self, transform: cv2.typing.MatLike, side: int) -> NDArray[np.uint8]:
        """The map, from 0 to 255, in the square to which a transform takes the picture."""
        onto = transform @ cv2.invert(self.from_picture)[1]
        warped = cv2.warpPerspective(self.cells, onto, (side, side), borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(warped * 255, np.uint8)

    def share(self, outline: Floats, is_round: bool) -> float:
        """How much of the card within an outline shows, leaving out its edge and its corners."""
        middle = outline.mean(axis=0)
        inner = np.asarray(middle + (outline - middle) * (0.65 if is_round else 0.85), np.float32)
        onto = cv2.getPerspectiveTransform(inner, np.array([(0, 0), (9, 0), (9, 9), (0, 9)], np.float32))
        return float((self.seen_through(onto, 10) > 127).mean())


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
    picture_prob: float = 0.0
    """That it is a card of a picture deck, which a Joker is not."""
    is_round: bool = False
    """Its outline is then that of an upright square round it."""
    shown: ShownMap | None = None
    edge_support: float | None = None
    """Of a picture card, how well the weakest stretch of its outline lies on an edge, from 0 to 1."""

    @property
    def centre(self) -> Floats:
        """The mean of the corners."""
        return np.asarray(self.outline.mean(axis=0), np.float32)

    @property
    def width(self) -> float:
        """The mean short side, in pixels."""
        return FoundCard(self.outline, self.top_prob).width

    @property
    def length(self) -> float:
        """Its long sides, in widths."""
        sides = np.linalg.norm(self.outline - np.roll(self.outline, 1, axis=0), axis=1)
        return float(4 * cv2.contourArea(self.outline) / min(sides[0] + sides[2], sides[1] + sides[3]) ** 2)

    @property
    def share_shown(self) -> float:
        """How much of the card nothing hides."""
        return self.shown.share(self.outline, self.is_round) if self.shown else 1.0

    def moved_by(self, affine: NDArray[np.float64]) -> "Reading":
        """The same reading in another picture, to which a 2 by 3 matrix maps this one's."""
        outline = np.asarray(self.outline @ affine[:, :2].T + affine[:, 2], np.float32)
        back = np.linalg.inv(np.vstack([affine, (0, 0, 1)]))
        return replace(
            self, outline=outline, shown=self.shown and ShownMap(self.shown.cells, self.shown.from_picture @ back)
        )
