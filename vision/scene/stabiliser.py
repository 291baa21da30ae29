"""Undoes the shake of a slapped table and the drift of a hand-held camera."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image

Affine = NDArray[np.float64]

_GRID = (8, 5)  # one landmark to a cell, so that no single pile or arm can outvote the table
_MIN_CORNER = 2e-4  # smallest eigenvalue of a usable landmark; sensor noise on a bare table stays below it
_MIN_LANDMARKS = 6
_MIN_SPREAD = 0.25  # of the picture's diagonal: more than any one pile that is being dragged
_SLIPPED, _SLIPPED_LEVELS = 0.4, 7  # so many of the landmarks changing by so much is more than arms do
_AROUND = np.mgrid[-2:3, -2:3]
_SLIP_PX = 0.3  # a smaller shift changes too little to be taken for motion
_MAX_TURN = 0.25  # change of scale or angle (radians) beyond which a fit is a mistake


def _grey(picture: Image) -> Image:
    """Local contrast alone, which a change of exposure leaves as it was."""
    green = cv2.extractChannel(picture, 1)
    around = cv2.add(cv2.blur(green, (15, 15)), (8, 0, 0, 0))
    return np.asarray(cv2.divide(green, around, scale=128), np.uint8)


class Stabiliser:
    """Finds where the picture lies on the plan, by landmarks of the resting table."""

    def __init__(self) -> None:
        self.to_picture: Affine = np.eye(2, 3)
        self._grey: Image | None = None
        self._landmarks = np.empty((0, 2), np.float32)

    @property
    def shifted(self) -> bool:
        return not np.array_equal(self.to_picture, np.eye(2, 3))

    def learn(self, plan: Image) -> None:
        self._grey = _grey(plan)
        corners = cv2.cornerMinEigenVal(self._grey, 5)
        height, width = corners.shape
        found = []
        for rows in np.array_split(np.arange(6, height - 6), _GRID[1]):
            for columns in np.array_split(np.arange(6, width - 6), _GRID[0]):
                if len(rows) and len(columns):
                    _, best, _, (x, y) = cv2.minMaxLoc(corners[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
                    if best >= _MIN_CORNER:
                        found.append((columns[0] + x, rows[0] + y))
        self._landmarks = np.array(found, np.float32).reshape(-1, 2)
        self._columns = self._landmarks[:, :1].astype(int) + _AROUND[0].ravel()
        self._rows = self._landmarks[:, 1:].astype(int) + _AROUND[1].ravel()

    def has_slipped(self, levels: Image, table: Image) -> bool:
        """A cheap test: whether many landmarks look different at once."""
        if len(self._landmarks) < _MIN_LANDMARKS:
            return False
        change = cv2.absdiff(levels[self._rows, self._columns, 1], table[self._rows, self._columns, 1])
        return bool((change.max(axis=1) > _SLIPPED_LEVELS).mean() > _SLIPPED)

    def follow(self, picture: Image) -> bool:
        """Fits the picture to the plan afresh. True if it has moved."""
        if self._grey is None or len(self._landmarks) < _MIN_LANDMARKS:
            return False
        expected = self._project(self.to_picture)
        seen, found, _ = cv2.calcOpticalFlowPyrLK(
            self._grey,
            _grey(picture),
            self._landmarks,
            expected.copy(),
            winSize=(11, 11),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        kept = found.ravel() == 1
        fit = self._fit(self._landmarks[kept], seen[kept])
        if fit is None or np.abs(self._project(fit) - expected).max() < _SLIP_PX / 2:
            return False
        home = np.abs(self._project(fit) - self._landmarks).max() < _SLIP_PX / 2
        self.to_picture = np.eye(2, 3) if home else fit
        return True

    def onto_plan(self, picture: Image) -> Image:
        if not self.shifted:
            return picture
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        size = picture.shape[1::-1]
        return np.asarray(cv2.warpAffine(picture, self.to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))

    def margins(self, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
        """How many pixels at the plan's top, bottom, left and right the picture does not reach."""
        height, width = shape[:2]
        corners = np.array([[0, 0, 1], [width, 0, 1], [width, height, 1], [0, height, 1]])
        x, y = (corners @ cv2.invertAffineTransform(self.to_picture).T).T
        gaps = max(y[0], y[1]), height - min(y[2], y[3]), max(x[0], x[3]), width - min(x[1], x[2])
        top, bottom, left, right = (int(np.clip(np.ceil(gap), 0, min(height, width) // 3)) for gap in gaps)
        return top, bottom, left, right

    def _project(self, transform: Affine) -> NDArray[np.float32]:
        return np.asarray(self._landmarks @ transform[:, :2].T + transform[:, 2], np.float32)

    def _fit(self, landmarks: NDArray[np.float32], seen: NDArray[np.float32]) -> Affine | None:
        if self._grey is None or len(landmarks) < _MIN_LANDMARKS:
            return None
        fit, agreed = cv2.estimateAffinePartial2D(landmarks, seen, ransacReprojThreshold=0.6, maxIters=100)
        if fit is None or np.abs(fit[:, :2] - np.eye(2)).max() > _MAX_TURN:
            return None
        agreeing = landmarks[agreed.ravel() == 1]
        if len(agreeing) < max(_MIN_LANDMARKS, len(self._landmarks) / 3):
            return None
        spread = np.hypot(*np.ptp(agreeing, axis=0)) / np.hypot(*self._grey.shape)
        return np.asarray(fit, np.float64) if spread >= _MIN_SPREAD else None
