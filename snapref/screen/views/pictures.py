"""Frames as the page gets them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import cv2

from vision.frame import Frame

WIDTH = 960
"""Pixels. The picture fills about half of a laptop's screen, and every pixel more is taken from the referee's time."""
QUALITY = 75


@dataclass(frozen=True)
class Picture:
    """A picture for the page, which is encoded only when it is sent."""

    t: float
    jpeg: Callable[[], bytes | None]
    """Not called for a page that already has this picture."""


class PictureShape(TypedDict):
    """The picture's width over its height, so that the page can make room before the first one comes."""

    aspect: float


def picture_of(frame: Frame | None) -> Picture | None:
    """The frame as a picture for the page; None for no frame."""
    return Picture(frame.t, partial(_jpeg, frame)) if frame else None


def shape_of(frame: Frame | None) -> PictureShape | None:
    """The frame's shape; None for no frame."""
    return {"aspect": round(frame.width / frame.height, 4)} if frame else None


def _jpeg(frame: Frame) -> bytes:
    image = frame.image
    scale = WIDTH / max(frame.width, frame.height)
    if scale < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)  # type: ignore[assignment]
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1].tobytes()
