"""What has changed in the picture, cheaply."""

import numpy as np
from numpy.typing import NDArray

from vision.frame import Frame

SIZE = (160, 90)
CHANGED = 20
"""Levels out of 255: well above a webcam's noise once the picture is this small."""

Thumbnail = NDArray[np.int16]


def thumbnail(frame: Frame) -> Thumbnail:
    return frame.small(*SIZE).astype(np.int16)


def changed(now: Thumbnail, before: Thumbnail) -> NDArray[np.bool_]:
    """A swing of the exposure is no change."""
    difference = now - before
    difference -= np.median(difference[::4, ::4], axis=(0, 1)).astype(np.int16)
    return np.asarray(np.abs(difference).max(axis=2) > CHANGED)
