"""Takes out the dark bands that a lamp's mains flicker draws across the picture of a rolling shutter."""

import cv2
import numpy as np

from vision.frame import Image
from vision.geometry import Mask
from vision.scene import log_image

# These were set on simulated games with bands 10% to 50% deep.
_ROW_STEP, _COLUMN_STEP = 3, 10  # pixels between samples
_WELL_EXPOSED = (12, 250)  # outside this, a sample says nothing about the light
_AGREES = 0.05  # natural logarithm of gain by which a sample may differ from the median of its row
_ROW_AGREEMENT = 0.35  # share of a row's samples that must agree; arms and cards change the others
_TRUSTED_ROWS = 0.5  # share of the rows
_FORGETS = 0.98  # for each frame, of the extremes that a row has had
_FAINT = 0.025  # natural logarithm of gain; shallower bands are not taken for motion
_BANDED_ROWS = 0.4  # share of the rows that must differ by more
_EXPECTED_FRAMES = 15


class FlickerFilter:
    """A band dims a whole row alike, which nothing on the table does. Each row is scaled to match the background."""

    def __init__(self) -> None:
        self._expected: np.ndarray | None = None
        self._highest = self._lowest = np.zeros(1)
        self._frames_left = 0

    @property
    def depth(self) -> float:
        """How much of a row's light the bands have lately taken away as they rolled over it, from 0 to 1."""
        swings = self._highest - self._lowest
        return 1 - float(np.exp(-swings.mean()))

    def expect(self, background: Image, arm_mask: Mask) -> None:
        """Takes the background, in levels, and where arms hide it."""
        expected = log_image.LINEAR[background[::_ROW_STEP, ::_COLUMN_STEP, 1]]
        usable = (expected > _WELL_EXPOSED[0]) & (arm_mask[::_ROW_STEP, ::_COLUMN_STEP] == 0)
        self._expected = np.where(usable, np.log(expected + 1), np.nan)

    def take_out(self, picture: Image) -> Image:
        """The picture with its rows lit as in the background, but for a gain that all of them share."""
        gains = self._row_gains(picture)
        self._highest, self._lowest = self._highest * _FORGETS, self._lowest * _FORGETS
        if gains is None or not self._is_flickering(gains - gains.mean()):
            return picture
        gains = gains - gains.mean()
        self._highest, self._lowest = np.maximum(self._highest, gains), np.minimum(self._lowest, gains)
        rows = np.interp(np.arange(len(picture)), np.arange(len(gains)) * _ROW_STEP, gains)
        evened = picture.reshape(len(picture), -1) * np.exp(-rows).astype(np.float32)[:, None]
        return np.asarray(cv2.convertScaleAbs(evened), np.uint8).reshape(picture.shape)

    def _is_flickering(self, gains: np.ndarray) -> bool:
        """Bands are bright and dark by turns, which a shadow is not. Once seen, they are expected for a while."""
        signs = np.sign(gains[np.abs(gains) > _FAINT])
        banded = np.count_nonzero(np.diff(signs)) >= 2 and len(signs) >= _BANDED_ROWS * len(gains)
        self._frames_left = _EXPECTED_FRAMES if banded else max(0, self._frames_left - 1)
        return self._frames_left > 0

    def _row_gains(self, picture: Image) -> np.ndarray | None:
        """The logarithm of each sampled row's gain, if most rows show one."""
        if self._expected is None:
            return None
        samples = picture[::_ROW_STEP, ::_COLUMN_STEP, 1]
        ratios = np.log(samples + np.float32(1)) - self._expected
        ratios[(samples < _WELL_EXPOSED[0]) | (samples > _WELL_EXPOSED[1])] = np.nan
        counts = np.count_nonzero(~np.isnan(ratios), axis=1)
        medians = np.sort(ratios, axis=1)[np.arange(len(ratios)), counts // 2]  # what is not a number sorts last
        agreeing = np.count_nonzero(np.abs(ratios - medians[:, None]) < _AGREES, axis=1)
        trusted = np.flatnonzero(agreeing >= _ROW_AGREEMENT * samples.shape[1])
        if len(trusted) < max(3, _TRUSTED_ROWS * len(samples)):
            return None
        # Bands are smooth, so a row that stands out from both neighbours has an arm or a shadow along it.
        padded = np.pad(medians[trusted], 1, mode="edge")
        smooth = np.sort([padded[:-2], padded[1:-1], padded[2:]], axis=0)[1]
        return np.asarray(np.interp(np.arange(len(samples)), trusted, smooth))
