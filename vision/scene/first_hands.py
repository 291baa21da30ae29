"""Hands that lie in the first frame. They are part of the first background, so the arm mask does not show them."""

from collections.abc import Iterable

from vision.frame import Image
from vision.geometry import Footprint, Outline, overlap
from vision.scene.log_image import correlation

# By judgement.
_UNDER_HAND = 0.5  # share of a card in the box round a hand
_SAME_HAND = 0.6  # correlation; a resting hand is not quite still


class FirstHands:
    """The `boxes` that the object detector put round hands in the first frame, whose levels are `first`."""

    def __init__(self, first: Image, boxes: Iterable[Outline] = ()) -> None:
        self._first, self._boxes = first, list(boxes)

    def remain_in(self, levels: Image) -> bool:
        """Whether any of them still lies where it did."""
        return any(self._is_unchanged(box, levels) for box in self._boxes)

    def still_hide(self, card: Outline, levels: Image) -> bool:
        """Whether one of them still lies on a card's place, which has therefore never been seen."""
        return any(overlap(box, card) > _UNDER_HAND for box in self._boxes) and self._is_unchanged(card, levels)

    def _is_unchanged(self, outline: Outline, levels: Image) -> bool:
        return correlation(Footprint(outline, levels.shape), levels, self._first) > _SAME_HAND
