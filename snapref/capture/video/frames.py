"""Brings pictures from cameras and files to the size and the pixel format that vision works in."""

from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from vision.frame import Frame, Image

LONG_SIDE_PX, SHORT_SIDE_PX = 1920, 1080
"""Larger pictures are reduced to this, at which eight players' cards are still over 60 px wide."""
MAX_SIDE_PX = 8192
"""Larger pictures are refused. 8K video is 7680 px wide."""


def working_size(width: float, height: float) -> tuple[int, int]:
    """The size to work at: at most 1080p either way up, and even, as video encoders need."""
    scale = min(1.0, LONG_SIDE_PX / max(width, height), SHORT_SIDE_PX / min(width, height))
    return max(2, round(width * scale) & ~1), max(2, round(height * scale) & ~1)


def shrink(pixels: Image, width: int, height: int) -> Image:
    """Shrinks a picture by averaging. It halves first, which OpenCV does four times as fast as any other factor."""
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height:
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        even = pixels[: 2 * half[1], : 2 * half[0]]
        pixels = np.asarray(cv2.resize(even, half, interpolation=cv2.INTER_AREA), np.uint8)
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)


def fitted(image: Image, width: int, height: int) -> Image:
    """Scales a picture to this size without stretching it, adding black bars if its shape differs."""
    scale = min(width / image.shape[1], height / image.shape[0])
    inner = shrink(image, max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    below, beside = height - inner.shape[0], width - inner.shape[1]
    bars = below // 2, below - below // 2, beside // 2, beside - beside // 2
    return np.asarray(cv2.copyMakeBorder(inner, *bars, cv2.BORDER_CONSTANT), np.uint8) if any(bars) else inner


def to_image(reformatter: VideoReformatter, decoded: av.VideoFrame, size: tuple[int, int] | None = None) -> Image:
    """Converts a decoded picture of any pixel format and colour standard to blue-green-red, at `size` if given."""
    width, height = size or (decoded.width, decoded.height)
    converted = reformatter.reformat(decoded, width, height, "bgr24", interpolation="AREA", **_colours(decoded))
    return np.ascontiguousarray(converted.to_ndarray(), np.uint8)


def _colours(decoded: av.VideoFrame) -> dict[str, Any]:
    if int(av.__version__.split(".")[0]) >= 17:
        return {"threads": 1}
    # PyAV 15, the last for macOS 13 on Apple chips, heeds the colour standard only if it is asked to change something,
    # and takes a range as 1 for full and 0 for limited.
    full = decoded.color_range == ColorRange.JPEG or decoded.format.name.startswith("yuvj")
    return {"dst_colorspace": Colorspace.ITU601, "src_color_range": int(full), "dst_color_range": 1}


class CapturedFrame(Frame):
    """A frame from a camera or a file, which is shrunk by the quicker way."""

    def __init__(self, t: float, image: Image) -> None:
        super().__init__(t, image.shape[1], image.shape[0], lambda: image)

    def small(self, width: int, height: int) -> Image:
        """The picture shrunk by averaging."""
        return shrink(self.image, width, height)
