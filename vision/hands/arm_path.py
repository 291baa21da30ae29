"""Prepares the frames in which an arm came to the pile, and measures its speed in them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from vision.scene.scene_frame import SceneFrame

# These were set on simulated slaps and on real clips.
_LEAST_HAND = 0.5  # square card widths; a small child's hand has 1.3
_BLUR_ALLOWANCE = 1.15  # blurred fingertips are seen early, so they seem slower
_REPEAT = 0.05  # of the motion that follows it, which compression leaves in a repeated frame
_FASTEST = 80.0  # card widths a second: no hand does 5 m/s
_WHOLE_PATH = 2.5  # card widths: a slap from 10 cm away; a shorter path shows less of any speed
_SQUARE = np.ones((3, 3), np.uint8)


def without_flecks(scene: SceneFrame, card_width: float) -> SceneFrame:
    """The frame without the parts of its arm mask that are too small to be a hand, such as warm paper."""
    contours = cv2.findContours(cv2.dilate(scene.arm_mask, _SQUARE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    flecks = [contour for contour in contours if cv2.contourArea(contour) < _LEAST_HAND * card_width**2]
    if not flecks:
        return scene
    arm_mask = scene.arm_mask.copy()
    cv2.drawContours(arm_mask, flecks, -1, (0,), cv2.FILLED)
    return replace(scene, arm_mask=arm_mask)


def without_repeats(path: list[SceneFrame]) -> list[SceneFrame]:
    """Some cameras and files give each frame twice: one that stands still between two that move is such a repeat."""
    motion = [cv2.countNonZero(scene.moving) for scene in path]
    later = [max(motion[index + 1 : index + 3], default=0) for index in range(len(path))]
    return [scene for scene, own, next_ in zip(path, motion, later, strict=True) if own >= _REPEAT * next_]


def seen_speed(path: Sequence[SceneFrame], fronts: Sequence[float]) -> float:
    """The most that the fingertips bear out for two frames running: one jump may be the mask's and not the hand's."""
    speeds = -np.diff(fronts) / np.maximum(np.diff([scene.t for scene in path]), 1e-3)
    possible = ((first, second) for first, second in pairwise(speeds) if first <= _FASTEST)
    speed = max((min((first + second) / 2, 2 * min(first, second)) for first, second in possible), default=0)
    return max(0.0, _BLUR_ALLOWANCE * float(speed) * min(1.0, (max(fronts) - min(fronts)) / _WHOLE_PATH))
