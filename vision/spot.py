"""All that has been seen of one card where it lies."""

from dataclasses import dataclass, field

import numpy as np

from vision.evidence import Chances, Top
from vision.frame import Image
from vision.geometry import Footprint, Outline, Point, displacement
from vision.lens import Sighting

SAME_PLACE = 0.1  # card widths that the finder's corners stray by between views of a card that has not moved
_SAME_CARD = 0.35  # chance that two readings name one card; a doubt between two suits gives 0.5
_LEANS = 0.2  # a reading with no likelier card than this says nothing
_LEAST = 1e-4  # no single view may rule a card out
_BURIED_KEPT = 60


@dataclass(eq=False)
class Spot:
    id: int
    outline: Outline
    place: Footprint
    landed: float
    hidden_since: float
    arm: Point | None
    before: Image | None
    """The plan just before this card came; None if it was there from the start."""
    table: Image | None
    """The plan before any card of this pile came."""
    look: Image
    """The plan when this card was last read."""
    buried: list[Top] = field(default_factory=list)
    seen: float = 0.0
    """When it was last read."""
    looked: float = 0.0
    """When it was last looked for."""
    views: int = 0
    misses: int = 0
    """Looks since it was last found in which nothing hid it."""
    clearly_seen: bool = False
    stirred: bool = False
    """Something has passed over it since it was last read."""
    fruitless: int = 0
    """Looks since it was last found."""
    hidden: bool = False
    """Something that cannot be read rests on it."""
    weak: bool = False
    """It was taken for a top card only because it was new."""
    _evidence: Chances = field(default_factory=lambda: np.zeros((13, 4), np.float32))
    _weight: float = 0.0

    @property
    def chances(self) -> Chances:
        """A weighted mean of the views: they share their faults, so more of them must not mean more certainty."""
        chances = np.exp(self._evidence / self._weight)
        return np.asarray(chances / chances.sum(), np.float32)

    @property
    def sureness(self) -> float:
        return float(self.chances.max())

    @property
    def top(self) -> Top:
        return Top(self.id, self.outline, self.chances)

    def add(self, t: float, sighting: Sighting, clear: bool) -> None:
        weight = sighting.top_prob * float(sighting.chances.max()) * (3 if clear else 1) + _LEAST
        self._evidence += weight * np.log(sighting.chances + _LEAST)
        self._weight += weight
        self.seen = self.looked = t
        self.views += 1
        self.misses = self.fruitless = 0
        self.clearly_seen |= clear
        self.stirred = self.hidden = False

    def lies_at(self, outline: Outline) -> bool:
        return displacement(self.outline, outline) < SAME_PLACE

    def could_be(self, chances: Chances) -> bool:
        return same_card(self.chances, chances)

    def bury(self, other: "Spot") -> None:
        self.buried = [*self.buried, *other.buried, other.top][-_BURIED_KEPT:]
        self.table = other.table

    @property
    def is_bared(self) -> bool:
        return any(
            displacement(old.outline, self.outline) < SAME_PLACE and self.could_be(old.chances) for old in self.buried
        )


def same_card(first: Chances, second: Chances) -> bool:
    """Whether two readings agree, for as much as either says: an unsure one agrees with what it leans to."""
    least = min(float(first.max()), float(second.max()))
    return least >= _LEANS and float((first * second).sum()) >= _SAME_CARD * least


def same_rank(first: Chances, second: Chances) -> bool:
    return bool(first.sum(axis=1).argmax() == second.sum(axis=1).argmax())
