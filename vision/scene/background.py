"""Models the table at rest, and marks in each frame what moves and what is an arm."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from vision.frame import Frame, Image
from vision.geometry import Footprint, Mask
from vision.hands.segmentation import ArmSegmenter
from vision.scene import log_image
from vision.scene.exposure import sample
from vision.scene.normaliser import Normaliser
from vision.scene.scene_frame import SceneFrame
from vision.scene.stabiliser import Stabiliser

MEMORY_S = 2.5
"""How far back a landing or a slap can be traced."""

# These were set on simulated games and on real clips of reaching hands.
_QUIET, _QUIET_SAMPLES = 12, 60  # a frame in which fewer samples change by so much holds not even a moving fingertip
_UPDATE_EVERY_S = 0.12
_THING_RESTS_S = 0.2  # a card or a deck left alone is part of the background after this
_ARM_RESTS_S = 4.0  # longer than hands stay on a slapped pile
_LOOSE_RESTS_S = 1.0  # an arm that joins no edge is more likely a thing
_UPHEAVAL = 0.55  # share of the picture that only a new light or a knocked camera changes; eight arms cover less
_EDGE_PX = 2
_LEARNING_RATE = 0.6  # how far the background goes towards the picture in one update
_SQUARE = np.ones((3, 3), np.uint8)


class BackgroundModel:
    """Keeps a picture of the table at rest, and the last few seconds of what passed over it.

    The working frame has the size of the first thumbnail, unless a `size` and the `stabiliser` of an earlier model
    are given to carry its coordinates on.
    """

    def __init__(self, first: Frame, stabiliser: Stabiliser | None = None, size: tuple[int, int] | None = None) -> None:
        self.size = size or (first.thumbnail.shape[1], first.thumbnail.shape[0])
        self.history: deque[SceneFrame] = deque()
        self.normaliser = Normaliser(stabiliser or Stabiliser())
        self._noise = 0.0
        self._examined: Image | None = None
        self._background = self._previous = self.normaliser.first_levels(first.at_size(self.size))
        self._exact_background = self._background.astype(np.float32)
        self._nothing: Mask = np.zeros(self._background.shape[:2], np.uint8)
        self._segmenter = ArmSegmenter(self._background)
        self._moved, self._resting_arms = self._nothing.copy(), self._nothing
        self._still_s = np.zeros(self._background.shape[:2], np.float32)
        self._updated_at = first.t
        self.normaliser.expect(self._background, self._nothing)

    def see(self, frame: Frame, learn: bool = True) -> SceneFrame:
        """Adds a frame to the history. Without `learn`, as for a blurred frame, the background is left as it is."""
        thumbnail = frame.at_size(self.size)
        if self._is_unchanged(thumbnail):
            scene = replace(self.history[-1], t=frame.t, moving=self._nothing)
        else:
            scene = self._examine(frame, thumbnail)
        self.history.append(scene)
        while self.history[0].t < frame.t - MEMORY_S:
            self.history.popleft()
        if learn and not self.normaliser.stabiliser.lost and frame.t - self._updated_at >= _UPDATE_EVERY_S:
            self._update_background(scene)
        return scene

    def take_in(self, card: Footprint) -> None:
        """Makes a card that is known to lie there in full view part of the table, whatever it was taken for."""
        self._exact_background[card.window][card.inside] = card.pixels(self.history[-1].levels)
        self._background = np.asarray(cv2.convertScaleAbs(self._exact_background), np.uint8)
        self._segmenter.arm_mask, self._examined = self._segmenter.arm_mask.copy(), None
        self._segmenter.arm_mask[card.window][card.inside] = 0

    def _is_unchanged(self, thumbnail: Image) -> bool:
        """Whether nothing has changed since the last frame that was examined, so that its findings stand."""
        if self._examined is None or self.normaliser.stabiliser.lost:
            return False
        changed = log_image.over(cv2.absdiff(thumbnail, self._examined).reshape(self.size[1], -1), _QUIET)
        return cv2.countNonZero(changed) < _QUIET_SAMPLES

    def _examine(self, frame: Frame, thumbnail: Image) -> SceneFrame:
        levels = self.normaliser.levels(frame.t, thumbnail, self._background, self._resting_arms)
        least, across_margins = log_image.MOVED + 3 * self._noise, self.normaliser.stabiliser.across_margins
        moving = across_margins(log_image.differs(levels, self._previous, least))
        arm_mask = across_margins(self._segmenter.update(levels, self._background, least))
        self._previous, self._examined = levels, thumbnail
        self._moved |= moving
        registration = self.normaliser.stabiliser.registration((frame.width, frame.height), self.size)
        return SceneFrame(frame.t, levels, moving, arm_mask, self._resting_arms, self._background, registration)

    def _update_background(self, scene: SceneFrame) -> None:
        """Takes what has come to rest into the background."""
        moved = np.asarray(cv2.morphologyEx(self._moved, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)), np.uint8)
        moved = np.asarray(cv2.dilate(moved, _SQUARE), np.uint8)
        self._still_s += scene.t - self._updated_at
        cv2.subtract(self._still_s, self._still_s, self._still_s, moved)
        self._updated_at, self._moved = scene.t, self._nothing.copy()
        residue = np.sort(cv2.absdiff(sample(scene.levels), sample(self._background))[:, 1])
        self._noise += 0.2 * (min(float(residue[len(residue) * 2 // 5]), log_image.MOVED) - self._noise)

        still = log_image.over(self._still_s, _THING_RESTS_S)
        resting = scene.arm_mask & log_image.over(self._still_s, _ARM_RESTS_S)
        stale = resting | self._false_arms(scene.arm_mask)
        arms = cv2.dilate(scene.arm_mask & ~stale, _SQUARE, iterations=3)
        cv2.accumulateWeighted(scene.levels, self._exact_background, _LEARNING_RATE, cv2.subtract(still, arms))
        if stale.any():
            cv2.accumulateWeighted(scene.levels, self._exact_background, 1.0, cv2.dilate(stale, _SQUARE))
            self._segmenter.arm_mask, self._examined = self._segmenter.arm_mask & ~stale, None
        self._resting_arms = (self._resting_arms & ~moved) | resting
        self._background = np.asarray(cv2.convertScaleAbs(self._exact_background), np.uint8)
        self.normaliser.expect(self._background, scene.arm_mask)

    def _false_arms(self, arm_mask: Mask) -> Mask:
        """What was taken for an arm but lies still, and is too large to be arms or joins no edge of the picture."""
        if not arm_mask.any():
            return arm_mask
        if cv2.countNonZero(arm_mask) > _UPHEAVAL * arm_mask.size:
            return arm_mask & log_image.over(self._still_s, _THING_RESTS_S)
        loose = self._nothing.copy()
        for contour in cv2.findContours(arm_mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            if min(x, y, self.size[0] - x - width, self.size[1] - y - height) > _EDGE_PX:
                cv2.drawContours(loose, [contour], -1, (255,), cv2.FILLED)
        return loose & log_image.over(self._still_s, _LOOSE_RESTS_S)
