"""Picks corners spread over a picture, and finds them again in another to tell how the camera has moved."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image
from vision.geometry import Affine, Mask, transformed

_LEAST = 6  # landmarks; fewer cannot outvote an arm
_GRID = (8, 5)  # one landmark to a cell, so that no single pile or arm can outvote the table

# These were set on simulated games with shake and drift, and on real hand-held clips.
_MIN_CORNER = 2e-4  # smallest eigenvalue of a usable landmark; sensor noise on a bare table stays below it
_TEXTURED = 0.5  # share of the cells
_MIN_SPREAD = 0.25  # of the picture's diagonal: more than any one pile that is being dragged
_MAX_TURN = 0.25  # change of scale or angle (radians) beyond which a fit is a mistake
_AGREES_PX = 0.6
_LEAST_STILL = 3  # landmarks that stay where they were prove that the camera has too
_RIM_PX = 6
_DARK_NOISE = 24  # levels out of 255 that are added to the surroundings, so that noise in the dark makes no corner
_SAME_PATCH = 0.9  # correlation
_PATCH = np.mgrid[-4:5, -4:5].reshape(2, -1)


def local_contrast(picture: Image) -> Image:
    """Each pixel against its surroundings, which a change of exposure leaves as it was."""
    green = cv2.extractChannel(picture, 1)
    around = cv2.add(cv2.blur(green, (15, 15)), (_DARK_NOISE, 0, 0, 0))
    return np.asarray(cv2.divide(green, around, scale=128), np.uint8)


@dataclass(frozen=True, eq=False)
class LandmarkMatch:
    """What became of the landmarks in another picture."""

    still: bool
    """Enough of them lie where they were expected to show that the camera has not moved."""
    fit: Affine | None
    """The shift, turn and zoom that most of them agree on, if they do."""
    any_stayed: bool = False
    """At least one lies where it was expected."""


class Landmarks:
    """The strongest corner in each cell of a grid over one picture, but for the parts that are `left_out`."""

    def __init__(self, picture: Image, left_out: Mask | None = None) -> None:
        self._contrast = local_contrast(picture)
        corners = cv2.cornerMinEigenVal(self._contrast, 5)
        if left_out is not None:
            corners[cv2.dilate(left_out, np.ones((9, 9), np.uint8)) > 0] = 0
        self.points = _strongest(corners, _GRID)
        self.textured = len(self.points) >= _TEXTURED * _GRID[0] * _GRID[1]
        """Whether they lie all over the picture, so that arms cannot hide them all."""
        if len(self.points) < 2 * _LEAST:  # on a plain table there are only the corners of a few cards
            self.points = _strongest(corners, (2 * _GRID[0], 2 * _GRID[1]))

    @property
    def usable(self) -> bool:
        """Whether there are enough of them, far enough apart, to tell the camera's movement from an arm's."""
        return len(self.points) >= _LEAST and self._spread(self.points) >= _MIN_SPREAD

    def match(self, picture: Image, expected: Affine, still_px: float = _AGREES_PX) -> LandmarkMatch:
        """Looks for each landmark by optical flow, starting from where the `expected` map puts it."""
        starts = transformed(self.points, expected)
        in_view = ((starts >= 0) & (starts < picture.shape[1::-1])).all(axis=1)
        points, starts = self.points[in_view], starts[in_view]
        if len(points) < _LEAST:
            return LandmarkMatch(False, None)
        contrast = local_contrast(picture)
        seen, status, _ = cv2.calcOpticalFlowPyrLK(
            self._contrast,
            contrast,
            points,
            starts.copy(),
            winSize=(11, 11),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        found = status.ravel() == 1
        # Flow is dragged along by an arm near by, so the patches are also compared where they were expected.
        close = found & (np.linalg.norm(seen - starts, axis=1) < still_px)
        stayed = self._are_alike(points, contrast, starts) | (close & self._are_alike(points, contrast, seen))
        fit, agreeing = self._fit(points[found], np.asarray(seen, np.float32)[found], len(points))
        if fit is not None:
            # An arm that was at rest, and so among the landmarks, moves as one piece too. The table is what stays.
            against = stayed & (np.linalg.norm(transformed(points, fit) - starts, axis=1) > 2 * _AGREES_PX)
            if against.sum() >= max(_LEAST_STILL, agreeing / 3):
                return LandmarkMatch(True, None, any_stayed=True)
        return LandmarkMatch(bool(stayed.sum() >= max(_LEAST_STILL, len(points) / 10)), fit, bool(stayed.any()))

    def search(self, picture: Image) -> Affine | None:
        """Finds the landmarks however far they have moved: roughly by ORB features, then exactly by `match`."""
        orb = cv2.ORB.create(300, nlevels=2, edgeThreshold=10, patchSize=19, fastThreshold=10)
        (old, old_codes), (new, new_codes) = (
            orb.detectAndCompute(each, None) for each in (self._contrast, local_contrast(picture))
        )
        if min(len(old), len(new)) < _LEAST:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_codes, new_codes)
        if len(pairs) < _LEAST:
            return None
        before = np.array([old[pair.queryIdx].pt for pair in pairs], np.float32)
        after = np.array([new[pair.trainIdx].pt for pair in pairs], np.float32)
        rough, _ = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=2.0, maxIters=500)
        return None if rough is None else self.match(picture, np.asarray(rough, np.float64)).fit

    def _are_alike(self, points: np.ndarray, contrast: Image, places: np.ndarray) -> NDArray[np.bool_]:
        old, new = _patches(self._contrast, points), _patches(contrast, places)
        norms = np.linalg.norm(old, axis=1) * np.linalg.norm(new, axis=1)
        return np.asarray((old * new).sum(axis=1) > _SAME_PATCH * norms)

    def _fit(self, points: NDArray[np.float32], seen: NDArray[np.float32], sought: int) -> tuple[Affine | None, int]:
        if len(points) < _LEAST:
            return None, 0
        fit, agreed = cv2.estimateAffinePartial2D(points, seen, ransacReprojThreshold=_AGREES_PX, maxIters=100)
        if fit is None or np.abs(fit[:, :2] - np.eye(2)).max() > _MAX_TURN:
            return None, 0
        agreeing = points[agreed.ravel() == 1]
        if len(agreeing) < max(_LEAST, sought / 3) or self._spread(agreeing) < _MIN_SPREAD:
            return None, 0
        return np.asarray(fit, np.float64), len(agreeing)

    def _spread(self, points: NDArray[np.float32]) -> float:
        return float(np.hypot(*np.ptp(points, axis=0)) / np.hypot(*self._contrast.shape))


def _strongest(corners: np.ndarray, grid: tuple[int, int]) -> NDArray[np.float32]:
    """The x and y of the greatest corner response in each cell that has a usable one."""
    found = []
    for rows in np.array_split(np.arange(_RIM_PX, corners.shape[0] - _RIM_PX), grid[1]):
        for columns in np.array_split(np.arange(_RIM_PX, corners.shape[1] - _RIM_PX), grid[0]):
            if len(rows) and len(columns):
                _, best, _, (x, y) = cv2.minMaxLoc(corners[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
                if best >= _MIN_CORNER:
                    found.append((columns[0] + x, rows[0] + y))
    return np.array(found, np.float32).reshape(-1, 2)


def _patches(contrast: Image, centres: np.ndarray) -> NDArray[np.float32]:
    """The pixels round each centre, less their mean, one row for each."""
    x, y = (np.asarray(centres[:, axis, None] + _PATCH[axis], np.float32) for axis in (0, 1))
    patches = cv2.remap(contrast, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    return np.asarray(patches - patches.mean(axis=1, keepdims=True), np.float32)
