"""All that has been seen of one card where it lies."""

from dataclasses import dataclass, field

import numpy as np

from vision import rounding
from vision.cards.probs import ProbGrid
from vision.evidence import TopCard
from vision.geometry import Footprint, Outline, Point, centre_of, displacement, overlap
from vision.piles.detector import CardDetection
from vision.scene.background import SceneFrame

TOP = 0.5  # the reader's probability that no card lies on this one
SURE = 0.9  # of a card, or of its rank
_SAME_PLACE = 0.1  # card widths that the finder's corners stray by between views of a card that has not moved
_SAME_PILE = 0.15  # share of a card that another overlaps when it lies on it, and not just beside it
_SAME_CARD = 0.35  # chance that two readings name one card; a doubt between two suits gives 0.5
_LEANS = 0.2  # a reading with no likelier card than this says nothing
_LEAST = 1e-4  # no single view may rule a card out
_CLEAR_VIEW_WEIGHT = 3
_BURIED_KEPT = 60


def rank_is_sure(probs: ProbGrid) -> bool:
    return bool(probs.sum(axis=1).max() >= SURE)


def same_rank(first: ProbGrid, second: ProbGrid) -> bool:
    return bool(first.sum(axis=1).argmax() == second.sum(axis=1).argmax())


def same_pile(first: Outline, second: Outline) -> bool:
    return overlap(first, second) > _SAME_PILE


@dataclass(frozen=True, eq=False)
class BuriedCard:
    """A card that was on top of a pile until another covered it."""

    outline: Outline
    probs: ProbGrid


@dataclass(eq=False)
class CardTrack:
    id: int
    outline: Outline
    place: Footprint
    look: SceneFrame
    """The frame in which its outline was last taken."""
    landed: float
    before: SceneFrame | None
    """The last frame before it came; None if it was there from the start."""
    before_pile: SceneFrame | None
    """The same for the first card of its pile."""
    buried: list["BuriedCard"] = field(default_factory=list)
    seen: float = 0.0
    """When it was last found."""
    looked: float = 0.0
    """When it was last looked for."""
    views: int = 0
    fruitless: int = 0
    """Looks since it was last found or stirred."""
    misses: int = 0
    """Those of them in which nothing hid its place."""
    clearly_seen: bool = False
    maybe_occluded: bool = False
    """Something has passed over it since it was last found."""
    hidden: bool = False
    """Something that cannot be read rests on it."""
    weak: bool = False
    """It was taken for a top card only because it was new."""
    reported: tuple[bool, bool] = (False, False)
    """Whether it was last reported as occluded, and as obstructed."""
    _evidence: ProbGrid = field(default_factory=lambda: np.zeros((13, 4), np.float32))
    _weight: float = 0.0

    @property
    def at(self) -> Point:
        return centre_of(self.outline)

    @property
    def probs(self) -> ProbGrid:
        """A weighted mean of the views: they share their faults, so more of them must not mean more certainty."""
        probs = np.exp(self._evidence / self._weight)
        return np.asarray(probs / probs.sum(), np.float32)

    @property
    def sure(self) -> bool:
        return bool(self.probs.max() >= SURE)

    @property
    def top(self) -> TopCard:
        return TopCard(self.id, tuple(map(rounding.point, self.outline)), rounding.card_probs(self.probs))

    @property
    def is_bared(self) -> bool:
        return any(self.lies_at(old.outline) and self.could_be(old.probs) for old in self.buried)

    def add(self, scene: SceneFrame, detection: CardDetection, place: Footprint, clear: bool) -> None:
        weight = detection.top_prob * float(detection.probs.max()) * (_CLEAR_VIEW_WEIGHT if clear else 1) + _LEAST
        self._evidence += weight * np.log(detection.probs + _LEAST)
        self._weight += weight
        self.views += 1
        self.weak = detection.top_prob < TOP
        if clear or not self.clearly_seen or detection.probs.max() >= SURE:
            self.outline, self.place, self.look = detection.outline, place, scene
        self.clearly_seen |= clear
        self.found(scene.t)

    def found(self, t: float) -> None:
        self.seen = self.looked = t
        self.maybe_occluded, self.hidden, self.fruitless, self.misses = False, False, 0, 0

    def stir(self) -> None:
        self.maybe_occluded, self.hidden, self.fruitless, self.misses = True, False, 0, 0

    def move_to(self, other: "CardTrack") -> None:
        self.outline, self.place, self.look = other.outline, other.place, other.look
        self.found(other.seen)

    def bury(self, other: "CardTrack") -> None:
        self.buried = [*self.buried, *other.buried, BuriedCard(other.outline, other.probs)][-_BURIED_KEPT:]
        self.before_pile = other.before_pile

    def lies_at(self, outline: Outline) -> bool:
        return displacement(self.outline, outline) < _SAME_PLACE

    def could_be(self, probs: ProbGrid) -> bool:
        """Whether two readings agree, for as much as either says: an unsure one agrees with what it leans to."""
        least = min(float(self.probs.max()), float(probs.max()))
        return least >= _LEANS and float((self.probs * probs).sum()) >= _SAME_CARD * least
