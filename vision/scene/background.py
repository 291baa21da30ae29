"""The cheap look that every frame gets: what moves, and what lies over the resting table."""

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.frame import Frame, Image
from vision.geometry import Mask
from vision.hands.segmentation import ArmSegmenter
from vision.scene import log_image
from vision.scene.exposure import Exposure, sample
from vision.scene.stabiliser import Affine, Stabiliser

MEMORY_S = 2.5  # how far back a landing or a slap can be traced

_QUIET, _QUIET_SAMPLES = 12, 60  # a frame in which fewer samples change by so much holds not even a moving fingertip
_LANDMARKS_EVERY_S = 3.0
_REST_EVERY_S = 0.12
_THING_RESTS_S = 0.2  # a card or a deck left alone is part of the table after this
_ARM_RESTS_S = 4.0  # longer than hands stay on a slapped pile
_LOOSE_RESTS_S = 1.0  # an arm that joins no edge is more likely a thing
_UPHEAVAL = 0.55  # share of the picture that only a new light or a knocked camera changes; eight arms cover less
_EDGE_PX = 2
_FOLLOW = 0.6  # how far the table goes towards the picture in one step
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class SceneFrame:
    """One frame on the plan."""

    t: float
    levels: Image
    """As logarithms, with exposure and white balance taken out."""
    moving: Mask
    """What changed since the frame before."""
    arm_mask: Mask
    """Arms and heads."""
    background: Image
    """The resting table, in levels."""
    to_picture: Affine
    """From the plan to the pixels of the whole frame."""


class BackgroundModel:
    """Keeps a picture of the resting table, and a short memory of what passed over it."""

    def __init__(self, first: Frame) -> None:
        self.size = first.thumbnail.shape[1], first.thumbnail.shape[0]
        self.history: deque[SceneFrame] = deque()
        self._noise = 0.0
        self._stabiliser = Stabiliser()
        self._exposure = Exposure()
        self._examined: Image | None = None
        self._table: Image = self._exposure.take_out(first.thumbnail)
        self._exact_table = self._table.astype(np.float32)
        self._before = self._table
        self._nothing: Mask = np.zeros(self._table.shape[:2], np.uint8)
        self._mask = ArmSegmenter(self._table)
        self._moved = self._nothing.copy()
        self._still_s = np.zeros(self._table.shape[:2], np.float32)
        self._rested_at = first.t
        self._landmarks_at = -np.inf

    def see(self, frame: Frame) -> SceneFrame:
        same_shape = frame.thumbnail.shape == self._table.shape  # a camera may come back in another mode
        picture = frame.thumbnail if same_shape else frame.small(*self.size)
        if self._is_unchanged(picture):
            scene = replace(self.history[-1], t=frame.t, moving=self._nothing)
        else:
            scene = self._examine(frame, picture)
        self.history.append(scene)
        while self.history[0].t < frame.t - MEMORY_S:
            self.history.popleft()
        if frame.t - self._rested_at >= _REST_EVERY_S:
            self._rest(scene)
        return scene

    def _is_unchanged(self, picture: Image) -> bool:
        """Whether nothing has changed since the last frame that was examined, so that its findings stand."""
        if self._examined is None:
            return False
        changed = log_image.over(cv2.absdiff(picture, self._examined).reshape(self.size[1], -1), _QUIET)
        return cv2.countNonZero(changed) < _QUIET_SAMPLES

    def _examine(self, frame: Frame, picture: Image) -> SceneFrame:
        levels = self._onto_plan(frame.t, picture)
        least = log_image.MOVED + 3 * self._noise
        moving = self._within_picture(log_image.differs(levels, self._before, least))
        covered = self._within_picture(self._mask.update(levels, self._table, least))
        scale = np.array([[frame.width / self.size[0]], [frame.height / self.size[1]]])
        to_picture = (self._stabiliser.to_picture + np.array([[0, 0, 0.5]])) * scale
        self._before, self._examined = levels, picture
        self._moved |= moving
        return SceneFrame(frame.t, levels, moving, covered, self._table, to_picture)

    def _onto_plan(self, t: float, picture: Image) -> Image:
        if t - self._landmarks_at >= _LANDMARKS_EVERY_S:
            self._stabiliser.learn(np.asarray(cv2.LUT(self._table, np.rint(log_image.LINEAR).astype(np.uint8))))
            self._landmarks_at = t
        levels = self._exposure.take_out(self._stabiliser.onto_plan(picture))
        if self._stabiliser.has_slipped(levels, self._table) and self._stabiliser.follow(picture):
            levels = self._exposure.take_out(self._stabiliser.onto_plan(picture))
        return levels

    def _within_picture(self, mask: Mask) -> Mask:
        """Where a shifted picture leaves a margin of the plan bare, whatever reaches it is taken to cross it."""
        if not self._stabiliser.shifted:
            return mask
        top, bottom, left, right = self._stabiliser.margins(mask.shape)
        inner = mask[top : mask.shape[0] - bottom, left : mask.shape[1] - right]
        return np.asarray(cv2.copyMakeBorder(inner, top, bottom, left, right, cv2.BORDER_REPLICATE))

    def _rest(self, scene: SceneFrame) -> None:
        """Takes what has come to rest into the table."""
        moved = np.asarray(cv2.morphologyEx(self._moved, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)), np.uint8)
        self._still_s += scene.t - self._rested_at
        cv2.subtract(self._still_s, self._still_s, self._still_s, cv2.dilate(moved, _SQUARE))
        self._rested_at, self._moved = scene.t, self._nothing.copy()
        residue = np.sort(cv2.absdiff(sample(scene.levels), sample(self._table))[:, 1])
        self._noise += 0.2 * (min(float(residue[len(residue) * 2 // 5]), log_image.MOVED) - self._noise)

        still = log_image.over(self._still_s, _THING_RESTS_S)
        stale = self._stale_arms(scene.arm_mask)
        arms = cv2.dilate(scene.arm_mask & ~stale, _SQUARE, iterations=3)
        cv2.accumulateWeighted(scene.levels, self._exact_table, _FOLLOW, cv2.subtract(still, arms))
        if stale.any():
            cv2.accumulateWeighted(scene.levels, self._exact_table, 1.0, cv2.dilate(stale, _SQUARE))
            self._mask.arms, self._examined = self._mask.arms & ~stale, None
        self._table = np.asarray(cv2.convertScaleAbs(self._exact_table), np.uint8)
        self._exposure.expect(self._table, scene.arm_mask)

    def _stale_arms(self, arms: Mask) -> Mask:
        """What was taken for an arm but has lain still for so long that it is part of the table."""
        if not arms.any():
            return arms
        if cv2.countNonZero(arms) > _UPHEAVAL * arms.size:
            self._landmarks_at = -np.inf
            return arms & log_image.over(self._still_s, _THING_RESTS_S)
        stale = arms & log_image.over(self._still_s, _ARM_RESTS_S)
        loose = self._nothing.copy()
        for contour in cv2.findContours(arms, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            if min(x, y, self.size[0] - x - width, self.size[1] - y - height) > _EDGE_PX:
                cv2.drawContours(loose, [contour], -1, (255,), cv2.FILLED)
        return stale | (loose & log_image.over(self._still_s, _LOOSE_RESTS_S))
