"""Frames that are cheap to look at small, from decoded video or from a camera."""

from typing import TYPE_CHECKING

import cv2
import numpy as np

from snapref.capture.video.colour import Colours
from vision.frame import Frame, Image

if TYPE_CHECKING:
    from av import VideoFrame

LONG_SIDE_PX, SHORT_SIDE_PX = 1920, 1080
"""Larger pictures are reduced to this, at which eight players' cards are still over 60 px wide."""
MAX_SIDE_PX = 8192
"""Larger pictures are refused. 8K video is 7680 px wide."""

_QUARTER_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def working_size(width: float, height: float) -> tuple[int, int]:
    """At most 1080p either way up, and even, as colour planes of half the size need."""
    scale = min(1.0, LONG_SIDE_PX / max(width, height), SHORT_SIDE_PX / min(width, height))
    return max(2, round(width * scale) & ~1), max(2, round(height * scale) & ~1)


def shrink(pixels: Image, width: int, height: int) -> Image:
    """Averages by halving, which OpenCV does four times as fast as by any other factor."""
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height:
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        even = pixels[: 2 * half[1], : 2 * half[0]]
        pixels = np.asarray(cv2.resize(even, half, interpolation=cv2.INTER_AREA), np.uint8)
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)


def fitted(image: Image, width: int, height: int) -> Image:
    """Scaled without stretching, so with black bars if its shape differs."""
    scale = min(width / image.shape[1], height / image.shape[0])
    inner = shrink(image, max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    below, beside = height - inner.shape[0], width - inner.shape[1]
    bars = below // 2, below - below // 2, beside // 2, beside - beside // 2
    return np.asarray(cv2.copyMakeBorder(inner, *bars, cv2.BORDER_CONSTANT), np.uint8) if any(bars) else inner


class CameraFrame(Frame):
    def __init__(self, t: float, image: Image) -> None:
        super().__init__(t, image.shape[1], image.shape[0], lambda: image)

    def small(self, width: int, height: int) -> Image:
        return shrink(self.image, width, height)


class DecodedFrame(Frame):
    """Keeps the decoder's 8-bit YUV planes, and converts only as many pixels as are asked for."""

    def __init__(self, t: float, decoded: "VideoFrame", colours: Colours, quarter_turns: int) -> None:
        planes = [np.frombuffer(p, np.uint8).reshape(p.height, -1)[:, : p.width] for p in decoded.planes]  # type: ignore[call-overload]
        width, height = (decoded.height, decoded.width) if quarter_turns % 2 else (decoded.width, decoded.height)
        # The closure must not hold `self`: a cycle would keep megabytes alive until the next collection.
        super().__init__(t, width, height, lambda: _turn(colours.whole(planes), quarter_turns))
        self._planes = planes
        self._colours = colours
        self._quarter_turns = quarter_turns

    def small(self, width: int, height: int) -> Image:
        size = (height, width) if self._quarter_turns % 2 else (width, height)
        return _turn(self._colours.convert([shrink(plane, *size) for plane in self._planes]), self._quarter_turns)


def _turn(image: Image, quarter_turns: int) -> Image:
    return np.asarray(cv2.rotate(image, _QUARTER_TURNS[quarter_turns]), np.uint8) if quarter_turns else image
