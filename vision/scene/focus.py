"""Measures how far out of focus a picture is, from the width of its sharpest edges."""

import cv2
import numpy as np

from vision.frame import Image

_SMOOTHED_PX, _REBLURRED_PX = 0.8, 2.0  # standard deviations of the two blurs; the first only removes noise
_CELL_PX = 20
_STRONG_EDGE = 0.015  # gradient after the second blur, as a share of the brightest level; noise stays far below
_SHARPEST = 3  # so many cells must hold a sharp edge: one alone may be a speck on the sensor


def blur_px(picture: Image) -> float:
    """Roughly the standard deviation of the picture's blur in pixels; 0 if it has too few edges to tell.

    More blur flattens a sharp edge a lot and a blurred one little, so the ratio of an edge's gradients under two
    blurs gives its own. Only the sharpest edges count, as moving arms and shadows are soft in any picture. Small pips
    flatten faster than edges do, so with small cards the result is up to a pixel too low.
    """
    green = cv2.extractChannel(picture, 1).astype(np.float32)
    fine, coarse = (_steepest(cv2.GaussianBlur(green, (0, 0), sigma)) for sigma in (_SMOOTHED_PX, _REBLURRED_PX))
    strong = coarse > _STRONG_EDGE * max(float(green.max()), 1.0)
    if np.count_nonzero(strong) < _SHARPEST:
        return 0.0
    ratio = max(float(np.sort(fine[strong] / coarse[strong])[-_SHARPEST]), 1.01)
    return float(np.sqrt(max((_REBLURRED_PX**2 - (ratio * _SMOOTHED_PX) ** 2) / (ratio**2 - 1), 0)))


def _steepest(grey: np.ndarray) -> np.ndarray:
    """The greatest change from one pixel to the next in each cell."""
    across, down = cv2.absdiff(grey[1:, 1:], grey[1:, :-1]), cv2.absdiff(grey[1:, 1:], grey[:-1, 1:])
    gradient = cv2.max(across, down)
    tops, lefts = (np.arange(0, side, _CELL_PX) for side in gradient.shape)
    bands = np.array([gradient[top : top + _CELL_PX].max(axis=0) for top in tops])
    return np.asarray(np.maximum.reduceat(bands, lefts, axis=1))
