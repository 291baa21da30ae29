"""Takes the camera's changes of exposure and white balance, and the room's changes of light, out of the picture."""

import cv2
import numpy as np

from vision.frame import Image
from vision.geometry import Mask
from vision.scene import log_image

# These were set on simulated games with exposure swings and a lamp switched on, and on real clips.
_SAMPLE_STEP = 11  # pixels
_WELL_EXPOSED = (25, 245)  # outside this, a sample says nothing about the gain
_ENOUGH = 0.15  # of the samples; a red cloth leaves fewer than this to measure blue with
_MOSTLY_TABLE = 0.4  # of the samples; on a black cloth, the few that can be used may all be of a hand
_AGREE, _AGREEING = 0.1, 0.6  # then so many of them must give the same gain within this share of it
_BLACK = 0.1  # gain below which a bright thing has left, and the light has not changed
_SAME_GAIN = 0.005  # share
_MOST_GAIN = 2.0  # beyond this the background is let drift to the new light, so that gains cannot pile up
_DRIFT = 0.02  # share of the excess for each frame


def sample(picture: np.ndarray) -> np.ndarray:
    """A sparse grid of a picture's pixels, one to a row."""
    grid = picture[::_SAMPLE_STEP, ::_SAMPLE_STEP]
    return grid.reshape(grid.shape[0] * grid.shape[1], -1)


class Exposure:
    """Most of the picture is background, so the median change of that is the camera's or the light's."""

    def __init__(self) -> None:
        self._gains = np.ones(3, np.float32)
        self._to_levels = log_image.lookup_table(self._gains)
        self._expected = np.empty((0, 3), np.float32)
        self._usable: list[np.ndarray] = []
        self._is_mostly_table = True

    def expect(self, background: Image, hidden: Mask) -> None:
        """Takes the background, in levels, and where it cannot be seen."""
        self._expected = log_image.LINEAR[sample(background)] + 1
        usable = (self._expected > _WELL_EXPOSED[0]) & (self._expected < _WELL_EXPOSED[1]) & (sample(hidden) == 0)
        everything = np.flatnonzero(usable)
        self._usable = [everything[everything % 3 == channel] for channel in range(3)] if len(everything) else []
        self._usable = [own if len(own) >= _ENOUGH * len(usable) else everything for own in self._usable]
        self._is_mostly_table = int(np.count_nonzero(usable.any(axis=1))) >= _MOSTLY_TABLE * len(usable)

    def take_out(self, picture: Image) -> Image:
        """The picture in levels, as it would look in the light that the background is remembered in."""
        gains = self._measure(picture) if self._usable else None
        if gains is not None:
            gains *= (np.clip(gains, 1 / _MOST_GAIN, _MOST_GAIN) / gains) ** _DRIFT
            if np.abs(gains / self._gains - 1).max() > _SAME_GAIN:
                self._gains, self._to_levels = gains, log_image.lookup_table(gains)
        return np.asarray(cv2.LUT(picture, self._to_levels))

    def _measure(self, picture: Image) -> np.ndarray | None:
        ratios = ((sample(picture) + np.float32(1)) / self._expected).ravel()
        gains = np.array([np.partition(ratios[each], len(each) // 2)[len(each) // 2] for each in self._usable])
        if not self._is_mostly_table:
            agreeing = [
                np.abs(ratios[each] / gain - 1) < _AGREE for each, gain in zip(self._usable, gains, strict=True)
            ]
            if np.concatenate(agreeing).mean() < _AGREEING or gains.min() < _BLACK:
                return None
        return gains
