"""Marks the pixels of the working frame that are arm or head, with a tiny net."""

import cv2
import numpy as np

from vision.frame import Image
from vision.geometry import Mask
from vision.nets import shipped
from vision.scene.log_image import differs, over

_STRIDE = 16  # of the net, and so the cell in which change is gathered
_CHANGED_CELL = 6  # of 255: six pixels in a cell
_RIM = _STRIDE // 2  # the net sees too little at a window's rim, unless that is the picture's own edge
_CELLS_AROUND = np.ones((3, 3), np.uint8)


class ArmSegmenter:
    """Keeps the arm mask, and runs the net again only on the parts of the picture that have changed."""

    def __init__(self, first: Image) -> None:
        self.arm_mask: Mask = np.zeros(first.shape[:2], np.uint8)
        self._marked = first.copy()
        """How each part of the working frame looked when the net last saw it."""

    def update(self, levels: Image, background: Image, least_change: float) -> Mask:
        """The mask for a new picture. `least_change` is in levels."""
        height, width = self.arm_mask.shape
        changed = _padded(differs(levels, self._marked, least_change), cv2.BORDER_CONSTANT)
        cells = over(cv2.resize(changed, None, None, 1 / _STRIDE, 1 / _STRIDE, cv2.INTER_AREA), _CHANGED_CELL)
        contours = cv2.findContours(cv2.dilate(cells, _CELLS_AROUND), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        self.arm_mask = self.arm_mask.copy() if contours else self.arm_mask
        for contour in contours:
            left, top, columns, rows = (_STRIDE * each for each in cv2.boundingRect(contour))
            window = np.s_[top : top + rows, left : left + columns]
            inner = np.s_[
                _RIM if top else 0 : -_RIM if top + rows < height else None,
                _RIM if left else 0 : -_RIM if left + columns < width else None,
            ]
            self.arm_mask[window][inner] = _run(levels[window], background[window])[inner]
            self._marked[window][inner] = levels[window][inner]
        return self.arm_mask


def _padded(picture: np.ndarray, border: int) -> np.ndarray:
    return cv2.copyMakeBorder(picture, 0, -picture.shape[0] % _STRIDE, 0, -picture.shape[1] % _STRIDE, border)


def _run(levels: Image, background: Image) -> Mask:
    logits = shipped("arms")(_padded(cv2.merge([levels, background]), cv2.BORDER_REPLICATE)[None])[0][0]
    return over(cv2.resize(logits, None, None, 2, 2)[: levels.shape[0], : levels.shape[1]], 0)
