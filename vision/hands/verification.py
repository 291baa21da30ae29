"""Says how likely it is that what has come to the centre pile is a hand."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vision.evidence import TablePoint
from vision.geometry import Footprint, Outline, centre_of, overlap
from vision.piles.detector import TableObject
from vision.scene.log_image import MOVED, differs
from vision.scene.scene_frame import SceneFrame

_HAND_NEAR = 1.8  # card widths from the pile to the middle of a hand on it
# The object detector's confidence, and the probability for each. It gives 0.35 or more to 87% of blurred hands and
# 4% of shadows (models/survey.md); a real hand in a poor picture can get much less.
_CONFIDENCES, _HAND_PROBS = (0.0, 0.03, 0.1, 0.35, 0.6), (0.12, 0.3, 0.6, 0.92, 0.98)
# The others were set on composite games and real clips.
_ARM_IN_BOX = 0.15  # share of a hand's box in the arm mask; wood grain that passes for a hand has not just come
_SURROUNDINGS = 2.0  # times the card's size
_SEEN_THROUGH = (0.6, 0.85)  # correlation with the background's detail, from a solid thing to a shadow or a band
_LEAST_PIXELS = 20
_HELD_DECK = 0.35  # the object detector's confidence
_UNLIKELY, _SUREST = 0.03, 0.98


class HandVerifier:
    """Joins two cues: the object detector boxes a hand there, and the table does not show through it."""

    def __init__(self, objects_near: Callable[[TablePoint, float], Sequence[TableObject]]) -> None:
        self._objects_near = objects_near
        self._cached: tuple[float, Sequence[TableObject]] | None = None

    def touching(self, scene: SceneFrame, pile: Outline, confidence: float) -> float:
        """The probability that a hand is at the pile, where the hand model has this `confidence` of one."""
        chances = min(confidence, _SUREST), _boxed(self._hands(scene, pile))
        odds = float(np.prod([each / (1 - each) for each in chances]))
        return min(odds / (1 + odds), _SUREST) * _solid(scene, pile)

    def waiting(self, scene: SceneFrame, pile: Outline) -> float:
        """The probability that an empty hand is over the pile, and not one beside it or one that holds a deck."""
        hands = [hand for hand in self._hands(scene, pile) if overlap(hand.box, pile) > 0]
        decks = [each for each in self._objects(scene, pile) if each.kind == "back" and each.confidence >= _HELD_DECK]
        if hands and any(overlap(deck.box, hands[0].box) > 0.5 for deck in decks):
            return _UNLIKELY
        return (_boxed(hands) * _solid(scene, pile)) ** 2  # a still hand is sharp, so less doubt is allowed

    def _hands(self, scene: SceneFrame, pile: Outline) -> list[TableObject]:
        return hands_among(self._objects(scene, pile), scene)

    def _objects(self, scene: SceneFrame, pile: Outline) -> Sequence[TableObject]:
        if self._cached is None or self._cached[0] != scene.t:
            self._cached = scene.t, self._objects_near(centre_of(pile), _HAND_NEAR)
        return self._cached[1]


def hands_among(objects: Sequence[TableObject], scene: SceneFrame) -> list[TableObject]:
    """The boxes of hands that the arm mask bears out."""
    hands = (each for each in objects if each.kind == "hand")
    return [hand for hand in hands if Footprint(hand.box, scene.arm_mask.shape).share(scene.arm_mask) >= _ARM_IN_BOX]


def _boxed(hands: Sequence[TableObject]) -> float:
    return float(np.interp(max((hand.confidence for hand in hands), default=0.0), _CONFIDENCES, _HAND_PROBS))


def _solid(scene: SceneFrame, pile: Outline) -> float:
    return float(np.interp(_seen_through(scene, pile), _SEEN_THROUGH, (1.0, _UNLIKELY)))


def _seen_through(scene: SceneFrame, pile: Outline) -> float:
    """How well the fine detail of what is marked as arm round the pile matches the background's there."""
    near = Footprint(pile, scene.arm_mask.shape, _SURROUNDINGS)
    marked = near.inside & (scene.arm_mask[near.window] > 0)
    if marked.sum() < _LEAST_PIXELS:  # then whatever has changed stands in for the arm
        marked = near.inside & (differs(scene.levels[near.window], scene.background[near.window], 2 * MOVED) > 0)
    if marked.sum() < _LEAST_PIXELS:
        return 0.0
    greens = (levels[near.window][..., 1].astype(np.float32) for levels in (scene.levels, scene.background))
    now, before = ((green - cv2.blur(green, (5, 5)))[marked] for green in greens)
    return float(now @ before / max(np.linalg.norm(now) * np.linalg.norm(before), 1.0))
