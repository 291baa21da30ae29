"""All that has been seen of one card where it lies."""

from dataclasses import dataclass, field

import numpy as np

from vision.cards.probs import PictureProbs, ProbGrid, Probs, could_be_same, is_sure, rank_is_sure
from vision.cards.reading import Reading
from vision.evidence import TablePoint
from vision.geometry import Footprint, Outline, centre_of, displacement, overlap
from vision.piles.detector import CardDetection
from vision.scene.scene_frame import SceneFrame

TOP = 0.5
"""The reader's probability that no card lies on a card, from which it counts as a top card."""

# These were set on simulated games.
MOSTLY_HIDDEN = 0.4  # share of a card under an arm
_SAME_PLACE = 0.1  # card widths that the finder's corners stray by between views of a card that has not moved
_SAME_PILE = 0.15  # share of a card that another overlaps when it lies on it, and not just beside it
_LEAST_PROB = 1e-4  # no single view may rule a card out
_CLEAR_VIEW_WEIGHT = 3  # against a view with a hand on the card
_BURIED_KEPT = 60  # cards; more than a deck


def same_pile(first: Outline, second: Outline) -> bool:
    """Whether two cards overlap so much that one lies on the other."""
    return overlap(first, second) > _SAME_PILE


@dataclass(frozen=True, eq=False)
class BuriedCard:
    """A card that was on top of a pile until another covered it."""

    outline: Outline
    probs: Probs


@dataclass(eq=False)
class CardTrack:
    """One top card, from its first detection until it is covered or taken. Times are in seconds."""

    id: int
    outline: Outline
    place: Footprint
    outlined_in: SceneFrame
    """The frame in which its outline was last taken."""
    landed: float
    before: SceneFrame | None
    """The last frame before it came; None if it was there from the start."""
    before_pile: SceneFrame | None
    """The same for the first card of its pile."""
    buried: list[BuriedCard] = field(default_factory=list)
    seen_in: SceneFrame = field(init=False)
    """The frame in which it was last found."""
    uncovered: float = 0.0
    """When it was last found with little of it under a hand, so that no other card can have lain on it."""
    checked: float = 0.0
    """When the networks were last asked for it."""
    views: int = 0
    failed_checks: int = 0
    """Checks since it was last found or occluded."""
    misses: int = 0
    """Those of them in which nothing hid its place."""
    clearly_seen: bool = False
    maybe_occluded: bool = False
    """Something has passed over it since it was last found."""
    obstructed: bool = False
    """Something that cannot be read rests on it."""
    weak: bool = False
    """It was taken for a top card only because it was new."""
    reading: Reading = field(init=False)
    """Of its latest view."""
    _picture: PictureProbs | None = None
    _log_probs: ProbGrid = field(default_factory=lambda: np.zeros((13, 4), np.float32))
    _weight: float = 0.0

    def __post_init__(self) -> None:
        self.seen_in, self.uncovered = self.outlined_in, self.landed

    @property
    def at(self) -> TablePoint:
        """The card's middle."""
        return centre_of(self.outline)

    @property
    def seen(self) -> float:
        """When it was last found."""
        return self.seen_in.t

    @property
    def probs(self) -> Probs:
        """A weighted mean of the views: they share their faults, so more of them must not mean more certainty.

        Of a picture card it is the best view's alone, as the pictures that it was held against may have changed since.
        """
        if self._picture:
            return self._picture
        probs = np.exp(self._log_probs / self._weight)
        return np.asarray(probs / probs.sum(), np.float32)

    @property
    def sure(self) -> bool:
        """Whether its rank and suit are known."""
        return is_sure(self.probs)

    def add(self, scene: SceneFrame, detection: CardDetection, place: Footprint, clear: bool) -> None:
        """Adds a view of the card. A `clear` one, with no hand on it, counts for more."""
        probs, known = detection.probs, self.views > 0 and self.sure
        if not isinstance(probs, PictureProbs):
            weight = detection.top_prob * float(probs.max()) * (_CLEAR_VIEW_WEIGHT if clear else 1) + _LEAST_PROB
            self._log_probs += weight * np.log(probs + _LEAST_PROB)
            self._weight += weight
            self._picture = self._picture if known else None
        elif not known or (self._picture and is_sure(probs) and (clear or not self.clearly_seen)):
            self._picture = probs
        self.views, self.reading = self.views + 1, detection.reading
        self.weak = detection.top_prob < TOP
        if clear or not self.clearly_seen or (is_sure(probs) and not self._picture):
            self.outline, self.place, self.outlined_in = detection.outline, place, scene
        self.clearly_seen |= clear
        self.mark_found(scene)

    def mark_found(self, scene: SceneFrame) -> None:
        """It is still on top in this frame."""
        self.seen_in, self.checked = scene, scene.t
        if self.place.share(scene.arm_mask) < MOSTLY_HIDDEN:
            self.uncovered = scene.t
        self.maybe_occluded, self.obstructed, self.failed_checks, self.misses = False, False, 0, 0

    def mark_occluded(self) -> None:
        """Something is moving over it."""
        self.maybe_occluded, self.obstructed, self.failed_checks, self.misses = True, False, 0, 0

    def move_to(self, other: "CardTrack") -> None:
        """Takes the place of a newer track that has turned out to be the same card, and its reading if better."""
        if not (self._picture or other._picture or rank_is_sure(self.probs)) and rank_is_sure(other.probs):
            self._log_probs, self._weight, self.reading = other._log_probs, other._weight, other.reading
        self.outline, self.place, self.outlined_in = other.outline, other.place, other.outlined_in
        self._picture = other._picture if self._picture and other.sure else self._picture
        self.mark_found(other.seen_in)

    def bury(self, other: "CardTrack") -> None:
        """Becomes the top card of another's pile."""
        self.buried = [*self.buried, *other.buried, BuriedCard(other.outline, other.probs)][-_BURIED_KEPT:]
        self.before_pile = other.before_pile

    def lies_at(self, outline: Outline) -> bool:
        """Whether an outline is this card's, but for the finder's error."""
        return displacement(self.outline, outline) < _SAME_PLACE

    def is_turned_from(self, probs: Probs) -> bool:
        """Whether a reading is of this card's picture, lying another way round."""
        if not (self._picture and isinstance(probs, PictureProbs) and self.could_be(probs)):
            return False
        return probs.view.is_turned_from(self._picture.view)

    def could_be(self, probs: Probs) -> bool:
        """Whether a reading agrees with what is known of this card."""
        return could_be_same(self.probs, probs)
