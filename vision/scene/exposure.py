"""Takes the camera's changes of exposure and white balance, and the room's of light, out of the picture."""

import cv2
import numpy as np

from vision.frame import Image
from vision.geometry import Mask
from vision.scene import log_image

_SAMPLE_STEP = 11  # pixels
_WELL_EXPOSED = (25, 245)  # outside this, a sample says nothing about the gain
_ENOUGH = 0.15  # of the samples; a red cloth leaves fewer than this to measure blue with
_SAME_GAIN = 0.005
_MOST_GAIN = 2.0  # beyond this the table is let drift to the new light, so that gains cannot pile up
_DRIFT = 0.02


def sample(picture: np.ndarray) -> np.ndarray:
    grid = picture[::_SAMPLE_STEP, ::_SAMPLE_STEP]
    return grid.reshape(grid.shape[0] * grid.shape[1], -1)


class Exposure:
    """Most of the picture is resting table, so the median change of that is the camera's or the light's."""

    def __init__(self) -> None:
        self._gains = np.ones(3, np.float32)
        self._to_levels = log_image.level_table(self._gains)
        self._expected = np.empty((0, 3), np.float32)
        self._usable: list[np.ndarray] = []

    def expect(self, table: Image, arms: Mask) -> None:
        """`table` is in levels."""
        self._expected = log_image.LINEAR[sample(table)] + 1
        usable = (self._expected > _WELL_EXPOSED[0]) & (self._expected < _WELL_EXPOSED[1]) & (sample(arms) == 0)
        everything = np.flatnonzero(usable)
        self._usable = [everything[everything % 3 == channel] for channel in range(3)] if len(everything) else []
        self._usable = [own if len(own) >= _ENOUGH * len(usable) else everything for own in self._usable]

    def take_out(self, picture: Image) -> Image:
        """The picture in levels, as it would look in the light that the table is remembered in."""
        if self._usable:
            ratios = ((sample(picture) + np.float32(1)) / self._expected).ravel()
            gains = np.array([np.partition(ratios[each], len(each) // 2)[len(each) // 2] for each in self._usable])
            gains *= (np.clip(gains, 1 / _MOST_GAIN, _MOST_GAIN) / gains) ** _DRIFT
            if np.abs(gains / self._gains - 1).max() > _SAME_GAIN:
                self._gains, self._to_levels = gains, log_image.level_table(gains)
        return np.asarray(cv2.LUT(picture, self._to_levels))
