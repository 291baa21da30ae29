"""The joints of a right hand, palm down, in millimetres: x to the right, y towards the elbow, z up from the table."""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from training.drawn.paint import Floats, floats

ADULT_HAND_MM = 185.0
"""From the wrist to the tip of the middle finger; the sizes below are for such a hand."""
KNUCKLES = ((-27.0, -88.0, 17.0), (-6.0, -93.0, 19.0), (13.5, -88.0, 17.0), (30.5, -78.0, 13.0))
FINGER_MM = (77.0, 85.0, 80.0, 63.0)
BONE_SHARES = (0.48, 0.30, 0.22)
THUMB_ROOT = (-17.0, -17.0, 11.0)
THUMB_BONES_MM = (42.0, 33.0, 23.0)

WRIST, THUMB_TIP, INDEX_TIP, MIDDLE_KNUCKLE, MIDDLE_TIP = 0, 4, 8, 9, 12
"""Landmarks are the wrist, then four joints from root to tip for the thumb and for each finger."""


class Pose(Enum):
    FLAT = "flat"
    SPREAD = "spread"
    RELAXED = "relaxed"
    PINCH = "pinch"
    FIST = "fist"
    POINT = "point"


_STRAIGHT, _LOOSE, _BENT, _CURLED = (4, 5, 3), (12, 24, 14), (25, 50, 25), (68, 90, 40)
# For each pose, in degrees: each finger's heading, the bends of each finger's joints, the heading of each thumb bone.
_ANGLES = {
    Pose.FLAT: ((1, 0, 0, 1), (_STRAIGHT,) * 4, (-36, -12, -14)),
    Pose.SPREAD: ((-14, -1, 12, 28), (_STRAIGHT,) * 4, (-50, -44, -56)),
    Pose.RELAXED: ((-5, 0, 5, 13), (_LOOSE,) * 4, (-42, -20, -14)),
    Pose.PINCH: ((-13, -9, -3, 5), ((10, 22, 16), (16, 30, 18), _BENT, (35, 60, 25)), (-36, -10, 2)),
    Pose.FIST: ((0, 0, -2, -4), (_CURLED,) * 4, (-38, -8, 30)),
    Pose.POINT: ((-2, 0, -2, -4), (_STRAIGHT, _CURLED, _CURLED, _CURLED), (-36, -6, 22)),
}
JITTER_DEGREES = 2.2


def joints(pose: Pose, rng: np.random.Generator, depth: float = 0.45) -> Floats:
    """The 21 landmarks, a little different each time. Bent fingers go down by `depth` times as much as they should."""
    headings, bends, thumb = _ANGLES[pose]
    points = [floats((0, 0, 14))]
    points += _chain(THUMB_ROOT, THUMB_BONES_MM, thumb + rng.normal(0, 4, 3), np.full(3, 5.0), depth)
    for knuckle, length, heading, bend in zip(KNUCKLES, FINGER_MM, headings, bends, strict=True):
        bones = [length * share * rng.uniform(0.96, 1.04) for share in BONE_SHARES]
        towards_middle = np.arange(3) * -0.06 * knuckle[0]
        heading_of_bones = heading + rng.normal(0, JITTER_DEGREES) + towards_middle
        points += _chain(knuckle, bones, heading_of_bones, np.cumsum(bend * rng.uniform(0.8, 1.15, 3)), depth)
    return floats(points)


def _chain(root: ArrayLike, bones: ArrayLike, headings: ArrayLike, dips: ArrayLike, depth: float) -> list[Floats]:
    heading, dip = np.radians(floats(headings)), np.radians(floats(dips))
    steps = np.stack([np.sin(heading) * np.cos(dip), -np.cos(heading) * np.cos(dip), -depth * np.sin(dip)], axis=1)
    return list(floats(root) + np.cumsum([np.zeros(3), *(steps * floats(bones)[:, None])], axis=0))
