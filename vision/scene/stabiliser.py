"""Undoes the shake of a slapped table, the drift of a hand-held camera and a knock to its stand."""

from collections import deque
from math import inf

import cv2
import numpy as np

from vision.frame import Image
from vision.geometry import Affine, Mask, Registration, transformed
from vision.scene.landmarks import Landmarks

_UNMOVED: Affine = np.eye(2, 3)
# These were set on simulated games with shake and drift, and on real hand-held clips.
_SLIPPED, _SLIPPED_LEVELS = 0.4, 7  # so many of the landmarks changing by so much is more than arms do
_SLIP_PX = 0.15  # a smaller shift changes too little to be taken for motion
_MOST_OUT_OF_VIEW = 0.3  # share of the working frame; beyond it the camera points somewhere else
_SEARCH_EVERY_S = 0.06
_JOLT_S = 0.1  # between the two frames that are compared to see whether the camera is moving
_AROUND = np.mgrid[-2:3, -2:3]


class Stabiliser:
    """Finds where the working frame lies in each thumbnail, by landmarks of the background."""

    def __init__(self) -> None:
        self.to_thumbnail = _UNMOVED
        self.lost = False
        """Whether the camera has moved in a way that could not be followed, or has turned away from the table."""
        self._landmarks: Landmarks | None = None
        self._recent: deque[tuple[float, Image]] = deque()
        self._searched_at = -inf

    @property
    def shifted(self) -> bool:
        """Whether the working frame differs from the thumbnail."""
        return self.to_thumbnail is not _UNMOVED

    def learn(self, background: Image, resting_arms: Mask, only_if_textured: bool = False) -> None:
        """Takes new landmarks from a picture of the background in the working frame."""
        landmarks = Landmarks(background, resting_arms)
        self._landmarks = landmarks if landmarks.textured or not only_if_textured else None
        self._columns = landmarks.points[:, :1].astype(int) + _AROUND[0].ravel()
        self._rows = landmarks.points[:, 1:].astype(int) + _AROUND[1].ravel()

    def update(self, t: float, thumbnail: Image, levels: Image, background: Image) -> bool:
        """Fits the thumbnail afresh if its `levels`, by the last fit, are off the background. True if it moved."""
        self._recent.append((t, thumbnail))
        while len(self._recent) > 2 and self._recent[1][0] <= t - _JOLT_S:
            self._recent.popleft()
        landmarks = self._landmarks
        if landmarks is None or not landmarks.usable or not (self.lost or self._has_slipped(levels, background)):
            self.lost = False
            return False
        match = landmarks.match(thumbnail, self.to_thumbnail)
        fit = match.fit
        if fit is None and not match.still and t - self._searched_at >= _SEARCH_EVERY_S:
            fit, self._searched_at = landmarks.search(thumbnail), t
        if fit is not None:
            self.lost = not _keeps_the_table(fit, thumbnail.shape)
            return not self.lost and self._adopt(fit, landmarks)
        self.lost = not match.still and (self.lost or _has_jolted(self._recent[0][1], thumbnail, landmarks.textured))
        return False

    def resume(self, thumbnail: Image) -> bool:
        """After a time without sight, keeps the old working frame if it can be found. False if a new one begins."""
        landmarks, kept = self._landmarks, True
        if landmarks is not None and landmarks.usable:
            match = landmarks.match(thumbnail, self.to_thumbnail)
            fit = match.fit if match.fit is not None or match.still else landmarks.search(thumbnail)
            if fit is not None and _keeps_the_table(fit, thumbnail.shape):
                self._adopt(fit, landmarks)
            elif not match.still:
                self.to_thumbnail, kept = _UNMOVED, False
        self._landmarks, self.lost = None, False
        self._recent.clear()
        return kept

    def registration(self, picture_size: tuple[int, int], size: tuple[int, int]) -> Registration:
        """Where a working frame of this `size` lies in the whole picture. Sizes are a width and a height."""
        scale = np.divide(picture_size, size)[:, None]
        return Registration((self.to_thumbnail + np.array([[0, 0, 0.5]])) * scale)

    def warp(self, thumbnail: Image) -> Image:
        """The thumbnail in the working frame. Where it does not reach, its edge is repeated."""
        if not self.shifted:
            return thumbnail
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, thumbnail.shape[1::-1]
        warped = cv2.warpAffine(thumbnail, self.to_thumbnail, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(warped, np.uint8)

    def out_of_view(self, shape: tuple[int, ...]) -> Mask:
        """The margins of the working frame that the thumbnail does not reach."""
        margins = np.full(shape[:2], 255, np.uint8)
        cv2.fillConvexPoly(margins, np.rint(_corners_in_view(self.to_thumbnail, shape)).astype(np.int32), (0,))
        return margins

    def across_margins(self, mask: Mask) -> Mask:
        """The mask with whatever reaches a margin carried on across it, so that arms still join the edge."""
        if not self.shifted:
            return mask
        height, width = mask.shape
        x, y = _corners_in_view(self.to_thumbnail, mask.shape).T
        gaps = max(y[0], y[1]), height - 1 - min(y[2], y[3]), max(x[0], x[3]), width - 1 - min(x[1], x[2])
        most = (height // 3,) * 2 + (width // 3,) * 2
        top, bottom, left, right = np.clip(np.ceil(gaps), 0, most).astype(int).tolist()
        inner = mask[top : height - bottom, left : width - right]
        return np.asarray(cv2.copyMakeBorder(inner, top, bottom, left, right, cv2.BORDER_REPLICATE), np.uint8)

    def _has_slipped(self, levels: Image, background: Image) -> bool:
        """A cheap test: whether many landmarks look different at once."""
        change = cv2.absdiff(levels[self._rows, self._columns, 1], background[self._rows, self._columns, 1])
        return bool((change.max(axis=1) > _SLIPPED_LEVELS).mean() > _SLIPPED)

    def _adopt(self, fit: Affine, landmarks: Landmarks) -> bool:
        placed = transformed(landmarks.points, fit)
        if np.abs(placed - transformed(landmarks.points, self.to_thumbnail)).max() < _SLIP_PX:
            return False
        self.to_thumbnail = _UNMOVED if np.abs(placed - landmarks.points).max() < _SLIP_PX else fit
        return True


def _corners(shape: tuple[int, ...]) -> np.ndarray:
    bottom, right = shape[0] - 1, shape[1] - 1
    return np.array([[0, 0], [right, 0], [right, bottom], [0, bottom]], np.float32)


def _corners_in_view(to_thumbnail: Affine, shape: tuple[int, ...]) -> np.ndarray:
    """The thumbnail's corners in the working frame, clockwise from the top left."""
    return transformed(_corners(shape), np.asarray(cv2.invertAffineTransform(to_thumbnail), np.float64))


def _keeps_the_table(fit: Affine, shape: tuple[int, ...]) -> bool:
    in_view, _ = cv2.intersectConvexConvex(_corners(shape), _corners_in_view(fit, shape))
    return bool(in_view >= (1 - _MOST_OUT_OF_VIEW) * shape[0] * shape[1])


def _has_jolted(earlier: Image, thumbnail: Image, textured_table: bool) -> bool:
    """Whether all of the picture has just moved. Lost landmarks alone prove nothing: arms may hide them, or be them."""
    landmarks = Landmarks(earlier)
    match = landmarks.match(thumbnail, _UNMOVED)
    # On a plain table most corners are on the arm and the pile that it drags, so a single one that stays outvotes them.
    textured = textured_table and landmarks.textured  # four arms fill a picture with corners too
    return not match.still and (textured or (match.fit is not None and not match.any_stayed))
