"""Finds where the table has changed since it was last read, so that most frames need no network at all."""

import cv2
import numpy as np

from vision.evidence import TablePoint
from vision.frame import Image
from vision.geometry import Footprint, Mask, Window, window_round
from vision.piles.bare_table import BareTable
from vision.piles.paper_colour import PaperColour
from vision.scene import log_image
from vision.scene.log_image import CHANGED
from vision.scene.scene_frame import SceneFrame

# These were set on simulated games.
_SHARP = 10  # levels between a pixel's change and its neighbours'
_WORTH_READING = 0.04  # share of a card-sized square that must be new: two pips
_LEAST_CARD = 0.025  # share of its place that even a white ace on a white cloth changes
_MOSTLY_STILL = 0.3  # share of that square that may move: the hand, but not the card
_WIDEST_INK = 0.3  # card widths; a wider gap in the paper is a hand or the table
_FRINGE = np.ones((5, 5), np.uint8)  # round an arm, where its blur and its darkest shadow lie
_STEP = 4  # pixels to a cell of the coarse maps on which the choice is made


class ChangeMap:
    """Remembers how each part of the table looked when it was last read."""

    def __init__(self, first: SceneFrame, bare_table: BareTable) -> None:
        self._bare_table, self._read = bare_table, first.levels.copy()
        self.paper = PaperColour()
        self._nothing_in: Image | None = None
        self._was_moving = False
        self._cells = first.levels.shape[1] // _STEP, first.levels.shape[0] // _STEP

    def most_changed(self, scene: SceneFrame, card_width: float) -> TablePoint | None:
        """The card-sized place that has changed most and come to rest, if any has."""
        if scene.levels is self._nothing_in and not self._was_moving:
            return None
        self._was_moving = bool(scene.moving.any())
        point = self._most_changed(scene, card_width)
        self._nothing_in = None if point else scene.levels
        return point

    def _most_changed(self, scene: SceneFrame, card_width: float) -> TablePoint | None:
        new = log_image.differs(scene.levels, self._read, CHANGED) & ~(scene.moving | scene.arm_mask)
        if cv2.countNonZero(new) < _WORTH_READING * card_width**2:
            return None
        left, top, width, height = cv2.boundingRect(cv2.erode(new, np.ones((2, 2), np.uint8)))
        window = np.s_[max(0, top - _STEP) : top + height + _STEP, max(0, left - _STEP) : left + width + _STEP]
        cardlike = np.zeros_like(new)
        cardlike[window] = self._cardlike(scene.levels[window], card_width) & self._sharply_changed(scene, window)
        cardlike[window] &= log_image.differs(scene.levels[window], self._bare_table.levels[window], CHANGED)
        new &= np.asarray(cv2.subtract(cardlike, cv2.dilate(scene.arm_mask, _FRINGE[:3, :3])), np.uint8)
        if cv2.countNonZero(new) < _WORTH_READING * card_width**2:
            return None
        box = (max(1, round(card_width / _STEP)),) * 2

        def shares(mask: np.ndarray) -> np.ndarray:
            return cv2.blur(cv2.resize(mask, self._cells, interpolation=cv2.INTER_AREA), box)

        score = shares(new)
        score[shares(scene.moving) > 255 * _MOSTLY_STILL] = 0
        _, best, _, (x, y) = cv2.minMaxLoc(score)
        return TablePoint((x + 0.5) * _STEP, (y + 0.5) * _STEP) if best >= 255 * _WORTH_READING else None

    def changed_share(self, scene: SceneFrame, place: Footprint) -> float:
        """The share of a place that is not as it was when last read."""
        changed = log_image.differs(scene.levels[place.window], self._read[place.window], CHANGED)[place.inside]
        return int(np.count_nonzero(changed)) / max(len(changed), 1)

    def is_bare_table(self, scene: SceneFrame, place: Footprint) -> bool:
        """Whether all of a place that no arm hides looks like the bare table."""
        changed = log_image.differs(scene.levels[place.window], self._bare_table.levels[place.window], CHANGED)
        shown = (changed & ~scene.arm_mask[place.window])[place.inside]
        return bool(np.count_nonzero(shown) < _LEAST_CARD * len(shown))

    def mark_read(self, scene: SceneFrame, point: TablePoint, radius: float) -> None:
        """Notes that the square round a point has been read as it is in this frame."""
        window = window_round(point, radius, self._read.shape)
        # A hand is left out, or the table that it bares again would count as changed.
        np.copyto(self._read[window], scene.levels[window], where=scene.arm_mask[window][..., None] == 0)

    def _sharply_changed(self, scene: SceneFrame, window: Window) -> Mask:
        """Near where edges or print have come or gone, which a shadow does not do."""
        change = cv2.subtract(scene.levels[window][..., 1], self._read[window][..., 1], dtype=cv2.CV_16S)
        detail = cv2.convertScaleAbs(cv2.subtract(change, cv2.blur(change, (3, 3))))
        return np.asarray(cv2.dilate(log_image.over(detail, _SHARP), _FRINGE), np.uint8)

    def _cardlike(self, levels: Image, card_width: float) -> Mask:
        """Paper and the ink on it: everything, until the paper's colour is known."""
        if not self.paper.known:
            return np.full(levels.shape[:2], 255, np.uint8)
        ink = np.ones((round(_WIDEST_INK * card_width) | 1,) * 2, np.uint8)
        return np.asarray(cv2.morphologyEx(self.paper.within(levels), cv2.MORPH_CLOSE, ink), np.uint8)
