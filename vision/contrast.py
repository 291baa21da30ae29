"""Tells where two pictures of the table differ by more than light and shadow.

Pictures are kept as logarithms, in which a shadow or a change of exposure adds the same amount to every channel.
One level is about 1.1% of brightness.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image
from vision.geometry import Mask

_FLOOR = 16.0  # added before the logarithm, to keep the noise of dark pixels small
_LEVELS_PER_LOG = 255 / np.log1p(255 / _FLOOR)
_GREYS = np.arange(256, dtype=np.float32)
LINEAR = (_FLOOR * np.expm1(_GREYS / _LEVELS_PER_LOG)).astype(np.float32)
"""Brightness for each level."""

# In levels; chosen on the real clips of hands and on simulated games.
MOVED = 9  # above what compression changes from one frame to the next
_TINT = 8  # a change of colour
_TINT_PER_SHADE = 0.2  # real shadows are tinted too, the darker the more
_SHADE = 62  # no shadow in a lit room takes more than half the light
_TEXTURE = 9  # detail that came or went, which a shadow keeps

_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [-0.7, 0.35, 0.35]], np.float32)
"""Blue, green and red to brightness, red against green, and yellow against blue (which is the noisiest)."""
_SQUARE = {size: np.ones((size, size), np.uint8) for size in (3, 5)}


def level_table(gains: NDArray[np.float32]) -> Image:
    """The look-up table from a picture to its logarithms, with each channel's gain taken out."""
    table = np.log1p(_GREYS[:, None] / (gains * _FLOOR)) * _LEVELS_PER_LOG
    return np.asarray(np.minimum(table + 0.5, 255), np.uint8)[None]


def over(values: np.ndarray, limit: float) -> Mask:
    return np.asarray(cv2.threshold(values, limit, 255, cv2.THRESH_BINARY)[1], np.uint8)


def differs(first: Image, second: Image, by: float) -> Mask:
    """Where any channel differs by more than so many levels."""
    return over(cv2.cvtColor(over(cv2.absdiff(first, second), by), cv2.COLOR_BGR2GRAY), 0)


def things_between(picture: Image, background: Image, noise: float) -> Mask:
    """Where something solid has come or gone. `noise` is the usual difference where nothing has, in levels."""
    changed = differs(picture, background, MOVED / 2 + noise)
    things = np.zeros_like(changed)
    left, top, width, height = cv2.boundingRect(cv2.erode(changed, _SQUARE[5], borderValue=(0,)))
    if width:
        window = np.s_[max(0, top - 4) : top + height + 4, max(0, left - 4) : left + width + 4]
        solid = _not_shadow(picture[window], background[window], noise) & changed[window]
        whole = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, _SQUARE[3])
        things[window] = cv2.morphologyEx(whole, cv2.MORPH_OPEN, _SQUARE[5])
    return things


def _not_shadow(picture: Image, background: Image, noise: float) -> Mask:
    change = cv2.subtract(picture, background, dtype=cv2.CV_16S)
    shade, red, yellow = cv2.split(cv2.transform(change, _OPPONENTS))
    depth = cv2.convertScaleAbs(shade)
    tint = cv2.max(cv2.convertScaleAbs(cv2.blur(red, (3, 3))), cv2.convertScaleAbs(cv2.blur(yellow, (3, 3))))
    detail = cv2.blur(cv2.convertScaleAbs(cv2.subtract(shade, cv2.blur(shade, (3, 3))), alpha=3), (3, 3))
    tinted = over(cv2.addWeighted(tint, 1, depth, -_TINT_PER_SHADE, 0), _TINT + noise)
    return tinted | over(detail, _TEXTURE + 3 * noise) | over(depth, _SHADE)
