"""The colour of this deck's paper in this light, which tells a card from a shadow or a back at next to no cost."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image
from vision.geometry import Footprint, Mask

# In levels. The palest skin is about 14 redder than the paper beside it; a hand's shadow takes up to 45.
_TINT = 9
_SHADE = 50
_BRIGHTEST = 0.25  # share of a card that is paper even on a court with fingers on it
_TINTS = np.array([[0, 1, 0, 0], [0, -1, 1, 128], [-0.7, 0.35, 0.35, 128]], np.float32)


class PaperColour:
    """The range of colours in which the last few cards' paper has been seen."""

    def __init__(self) -> None:
        self._colours: list[NDArray[np.float32]] = []

    @property
    def known(self) -> bool:
        """Whether any card has been learned from."""
        return bool(self._colours)

    def forget(self) -> None:
        """Starts again, as when the light may have changed."""
        self._colours = []

    def learn(self, levels: Image, card: Footprint) -> None:
        """Takes the brightest pixels of a card as a sample of paper."""
        pixels = card.pixels(levels)
        if len(pixels):
            whiteness = pixels.min(axis=1)
            colour = pixels[whiteness >= np.quantile(whiteness, 1 - _BRIGHTEST)].mean(axis=0)
            self._colours = [*self._colours[-8:], _TINTS @ np.append(colour, 1)]
            colours = np.array(self._colours)
            usual = np.median(colours, axis=0)
            # Light differs across the table, so the range takes in where it has been seen, within reason.
            self._low = np.maximum(colours.min(axis=0), usual - (_SHADE, 3, 3)) - (_SHADE, _TINT, _TINT)
            self._high = np.minimum(colours.max(axis=0), usual + 3) + np.array((255, _TINT, _TINT))

    def within(self, levels: Image) -> Mask:
        """The pixels that could be a card's paper: none, until a card has been seen."""
        if not self.known:
            return np.zeros(levels.shape[:2], np.uint8)
        return np.asarray(cv2.inRange(cv2.transform(levels, _TINTS), self._low, self._high), np.uint8)
