"""Marks the pixels of the plan that are arm or head, with a tiny net that is run only where something has moved."""

import cv2
import numpy as np

from vision.contrast import over
from vision.frame import Image
from vision.geometry import Mask
from vision.nets import shipped

_STRIDE = 16  # of the net, and so the cell in which motion is gathered
_STIRRED_CELL = 6  # of 255: six moving pixels in a cell
_CELLS_AROUND = np.ones((3, 3), np.uint8)


def mark_arms(levels: Image, table: Image, moving: Mask, before: Mask) -> Mask:
    """`before` is the last answer, which stands wherever nothing is moving."""
    height, width = moving.shape
    below, beside = -height % _STRIDE, -width % _STRIDE
    padded = cv2.copyMakeBorder(moving, 0, below, 0, beside, cv2.BORDER_CONSTANT)
    cells = over(cv2.resize(padded, None, None, 1 / _STRIDE, 1 / _STRIDE, cv2.INTER_AREA), _STIRRED_CELL)
    if not cells.any():
        return before
    arms = before.copy()
    for contour in cv2.findContours(cv2.dilate(cells, _CELLS_AROUND), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, columns, rows = (_STRIDE * each for each in cv2.boundingRect(contour))
        window = np.s_[top : top + rows, left : left + columns]
        found = _run(levels[window], table[window])
        # The net sees too little at a window's rim, unless that is the picture's own edge.
        y, x = (_STRIDE // 2 if start else 0 for start in (top, left))
        bottom = len(found) - (_STRIDE // 2 if top + rows < height else 0)
        right = found.shape[1] - (_STRIDE // 2 if left + columns < width else 0)
        arms[window][y:bottom, x:right] = found[y:bottom, x:right]
    return arms


def _run(levels: Image, table: Image) -> Mask:
    height, width = levels.shape[:2]
    pair = cv2.copyMakeBorder(
        cv2.merge([levels, table]), 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_REPLICATE
    )
    logits = shipped("arms")(pair[None])[0][0]
    return over(cv2.resize(logits, None, None, 2, 2)[:height, :width], 0)
