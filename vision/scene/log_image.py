"""Compares pictures of the table.

Pictures are kept as logarithms, in which a shadow or a change of exposure adds the same amount to every channel.
One level is about 1.1% of brightness.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image
from vision.geometry import Footprint, Mask

_FLOOR = 16.0  # added before the logarithm, to keep the noise of dark pixels small
_LEVELS_PER_LOG = 255 / np.log1p(255 / _FLOOR)
_GREYS = np.arange(256, dtype=np.float32)
LINEAR = (_FLOOR * np.expm1(_GREYS / _LEVELS_PER_LOG)).astype(np.float32)
"""Brightness for each level."""

MOVED = 9
"""Levels: more than compression changes from one frame to the next."""
CHANGED = 15
"""Levels: more than the shade beside a card. A white card on a white cloth changes little more."""


def lookup_table(gains: NDArray[np.float32]) -> Image:
    """The look-up table from a picture to its logarithms, with each channel's gain taken out."""
    table = np.log1p(_GREYS[:, None] / (gains * _FLOOR)) * _LEVELS_PER_LOG
    return np.asarray(np.minimum(table + 0.5, 255), np.uint8)[None]


def to_picture(levels: Image) -> Image:
    """From levels back to brightness."""
    return np.asarray(cv2.LUT(levels, np.rint(LINEAR).astype(np.uint8)), np.uint8)


def over(values: np.ndarray, limit: float) -> Mask:
    """Where values exceed a limit."""
    return np.asarray(cv2.threshold(values, limit, 255, cv2.THRESH_BINARY)[1], np.uint8)


def differs(first: Image, second: Image, by: float) -> Mask:
    """Where any channel differs by more than so many levels."""
    return over(cv2.cvtColor(over(cv2.absdiff(first, second), by), cv2.COLOR_BGR2GRAY), 0)


def correlation(place: Footprint, levels: Image, other: Image) -> float:
    """How alike a place is in two pictures, in whatever light."""
    first, second = (place.pixels(each)[:, 1].astype(np.float32) for each in (levels, other))
    patterned = len(first) > 1 and min(first.std(), second.std()) > 1
    return float(np.corrcoef(first, second)[0, 1]) if patterned else 0.0
