"""Samples the arm mask in polar coordinates round a pile, to tell apart the arms that reach for it.

Lengths are in card widths from the pile's middle, and angles in radians. The limits come from the sizes of hands.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.evidence import TablePoint
from vision.frame import Image
from vision.geometry import Mask
from vision.hands.entry_point import to_edge
from vision.scene.scene_frame import SceneFrame

STEP = 0.1
ALONG = np.arange(-3.0, 6.0, STEP, dtype=np.float32)
"""Positions on an arm's line: negative beyond the pile, positive towards the player."""
_ACROSS = np.arange(-1.2, 1.21, STEP, dtype=np.float32)
_ANGLES = np.linspace(0, 2 * np.pi, 96, endpoint=False, dtype=np.float32)
_RADII = np.arange(0.0, 10.0, 0.2, dtype=np.float32)

_RING = (2.2, 3.4)  # where wrists and forearms lie, clear of one another, when their hands are on the pile
_BEYOND = (3.8, 4.6)  # where only forearms are
_RING_FILLED = 0.6
_ARM_WIDTH = (0.3, 2.5)  # a small child's wrist; wider than the widest sleeve is two arms
_HAND_HALF_WIDTH = 0.85
_OVERSHOOT = 1.7  # the furthest that an adult's fingertips go beyond the middle of a card that they slap
_OUTSIDE = 1.2  # a hand whose sleeve goes unseen still reaches out this far
_FINGER = 0.25
_GAP = 0.5  # a stretch of arm, such as a cuff, may go unseen
_STRIP = np.meshgrid(ALONG, _ACROSS, indexing="ij")
_BACK = cv2.WARP_INVERSE_MAP


def turn_between(first: float, second: float) -> float:
    """The smaller angle between two directions."""
    return float(abs((first - second + np.pi) % (2 * np.pi) - np.pi))


@dataclass(frozen=True, eq=False)
class Profile:
    """One arm in one frame, along its line."""

    tip: float | None
    """Where it ends; None if it is not in view, or ends among other hands."""
    front: float
    """Where it ends or meets other hands."""
    appearance: NDArray[np.float32]
    """Its width and colour at each of ALONG; not a number outside the picture and among other hands."""


class PolarProfiler:
    """Finds the arms round one place in a working frame of this `shape`, and how far each has come."""

    def __init__(self, centre: TablePoint, card_width: float, shape: tuple[int, ...]) -> None:
        self.centre, self.card_width = centre, card_width
        self._shape = shape
        self._x = (centre[0] + card_width * np.outer(np.cos(_ANGLES), _RADII)).astype(np.float32)
        self._y = (centre[1] + card_width * np.outer(np.sin(_ANGLES), _RADII)).astype(np.float32)
        self._seen = self._inside(self._x, self._y)
        edge = np.where(self._seen, _RADII, 0).max(axis=1, keepdims=True)
        self._ring = self._seen & (np.minimum(_RING[0], 0.6 * edge) <= _RADII) & (_RING[1] >= _RADII)
        self._ring_radius = (self._ring * _RADII).sum(axis=1) / np.maximum(self._ring.sum(axis=1), 1)
        self._beyond = self._seen & (np.minimum(_BEYOND[0], edge - 0.3) <= _RADII) & (_BEYOND[1] >= _RADII)

    def angles(self, scene: SceneFrame) -> list[float]:
        """The direction of each arm that points at the pile from near by."""
        polar = self._polar(scene.arm_mask)
        if not polar.any():
            return []
        filled = (polar & self._ring).sum(axis=1) > _RING_FILLED * self._ring.sum(axis=1)
        parts = []
        for run in _runs(filled):
            width = self._ring_radius[run % len(_ANGLES)].sum() * _ANGLES[1]
            if width >= _ARM_WIDTH[0] and len(run) < len(_ANGLES) / 2:
                parts += np.array_split(run, int(width / _ARM_WIDTH[1]) + 1)
        if len(parts) > 1:  # fingers that reach far past the pile are no second arm
            leaving = (polar & self._beyond).any(axis=1)
            parts = [part for part in parts if leaving[part % len(_ANGLES)].any()]
        return [float(part.mean() * _ANGLES[1]) % (2 * np.pi) for part in parts]

    def entry(self, scene: SceneFrame, angle: float) -> TablePoint:
        """Follows an arm outwards, round its elbow, to the edge of the picture."""
        polar = self._polar(scene.arm_mask)
        for ring in np.flatnonzero(_RING[1] <= _RADII):
            nearest = round(angle / _ANGLES[1]) % len(_ANGLES)
            run = next((run for run in _runs(polar[:, ring]) if nearest in run % len(_ANGLES)), None)
            if run is None:
                break
            if len(run) * _ANGLES[1] * _RADII[ring] < _ARM_WIDTH[1] and self._seen[run % len(_ANGLES), ring].all():
                angle = float(run.mean() * _ANGLES[1])
        return to_edge(self.centre, np.array([np.cos(angle), np.sin(angle)]), self._shape)

    def front(self, scene: SceneFrame, angle: float) -> float:
        """Where the arm at an angle ends, or meets other hands."""
        arm, _, in_view = self._strip(scene, angle)
        return _front(np.count_nonzero(arm, axis=1) * STEP >= _FINGER, in_view, _RING[0])

    def profile(self, scene: SceneFrame, angle: float, others: Sequence[float] = ()) -> Profile:
        """The arm at an angle, leaving out wherever the arms at the other angles could be."""
        arm, colours, in_view = self._strip(scene, angle)
        along, across = _STRIP
        theirs = np.zeros_like(arm)
        for other in others:
            cos, sin = np.cos(other - angle), np.sin(other - angle)
            theirs |= (np.abs(across * cos - along * sin) < _HAND_HALF_WIDTH) & (
                along * cos + across * sin > -_OVERSHOOT
            )
        arm &= ~theirs
        crowded = theirs[:, len(_ACROSS) // 2]
        widths = arm.sum(axis=1) * STEP
        appearance = np.column_stack([widths, (colours * arm[..., None]).sum(axis=1) * (STEP / 64)]).astype(np.float32)
        appearance[~in_view | crowded] = np.nan
        front = _front(widths >= _FINGER, in_view, _OUTSIDE)
        free = front < ALONG[in_view].max(initial=0) - STEP and not crowded[np.abs(ALONG - front) < 2.5 * STEP].any()
        return Profile(front if free else None, front, appearance)

    def _strip(self, scene: SceneFrame, angle: float) -> tuple[NDArray[np.bool_], Image, NDArray[np.bool_]]:
        """The band along an arm's line: where the arm is, its colours, and which of ALONG the picture shows."""
        along = self.card_width * np.array([np.cos(angle), np.sin(angle)])
        across = np.array([-along[1], along[0]])
        corner = self.centre + ALONG[0] * along + _ACROSS[0] * across
        to_frame, size = np.column_stack([across * STEP, along * STEP, corner]), (len(_ACROSS), len(ALONG))
        colours = np.asarray(cv2.warpAffine(scene.levels, to_frame, size, flags=cv2.INTER_LINEAR | _BACK), np.uint8)
        arm_mask = cv2.warpAffine(scene.arm_mask, to_frame, size, flags=cv2.INTER_NEAREST | _BACK)
        in_view = self._inside(self.centre[0] + ALONG * along[0], self.centre[1] + ALONG * along[1])
        return arm_mask > 0, colours, in_view

    def _polar(self, mask: Mask) -> NDArray[np.bool_]:
        return np.asarray(cv2.remap(mask, self._x, self._y, cv2.INTER_NEAREST) > 0)

    def _inside(self, x: np.ndarray, y: np.ndarray) -> NDArray[np.bool_]:
        return np.asarray((x >= 0) & (y >= 0) & (x <= self._shape[1] - 1) & (y <= self._shape[0] - 1))


def _front(filled: NDArray[np.bool_], in_view: NDArray[np.bool_], outside: float) -> float:
    """The inner end of the stretch of arm that comes from outside."""
    positions = ALONG[filled & in_view]
    edge = float(ALONG[in_view].max(initial=0))
    outside = min(outside, 0.6 * edge)
    if not len(positions) or positions[-1] < outside:
        return edge
    stretches = np.split(positions, np.flatnonzero(np.diff(positions) > _GAP) + 1)
    return float(max((s for s in stretches if s[-1] >= outside), key=len)[0])


def _runs(circle: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """The indices of each unbroken run round a circle, counting on past its end."""
    if circle.all() or not circle.any():
        return []
    start = int(circle.argmin())
    indices = np.flatnonzero(np.roll(circle, -start)) + start
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
