"""A picture with its time."""

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Rows, columns and blue-green-red."""
THUMBNAIL_PIXELS = 320 * 180  # the smallest card that can be read is then 10 px wide


class Frame:
    """An upright picture, taken `t` seconds into the recording.

    Most frames are only ever looked at small, so a source may put off making the whole picture until it is asked for.
    """

    def __init__(self, t: float, width: int, height: int, make_image: Callable[[], Image]) -> None:
        self.t = t
        self.width = width
        self.height = height
        self._make_image = make_image

    @staticmethod
    def of(t: float, image: Image) -> "Frame":
        """A frame of a picture that is already made."""
        return Frame(t, image.shape[1], image.shape[0], lambda: image)

    @cached_property
    def image(self) -> Image:
        """The whole picture."""
        return self._make_image()

    @cached_property
    def thumbnail(self) -> Image:
        """The small picture that motion is watched in. A thread that has time to spare may ask for it ahead."""
        scale = min(1.0, (THUMBNAIL_PIXELS / (self.width * self.height)) ** 0.5)
        return self.small(max(16, 2 * round(self.width * scale / 2)), max(16, 2 * round(self.height * scale / 2)))

    def at_size(self, size: tuple[int, int]) -> Image:
        """The thumbnail, remade if it has not this width and height: a camera may come back in another mode."""
        return self.thumbnail if self.thumbnail.shape[1::-1] == size else self.small(*size)

    def small(self, width: int, height: int) -> Image:
        """The picture shrunk by averaging. A source overrides this where it has a cheaper way."""
        return np.asarray(cv2.resize(self.image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
