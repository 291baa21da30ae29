"""The surroundings of a pile in polar coordinates, as the hand model sees them.

Every arm that reaches for the pile lies along one row, whichever seat it comes from. Bearings are in radians,
clockwise from the top of the picture.
"""

from collections import deque
from math import atan2, cos, sin, tau

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.evidence import TablePoint
from vision.frame import Image

BEARINGS = (np.arange(64, dtype=np.float32) + 0.5) * tau / 64
RADII = np.polyval([0.00024, 0, 0.12, 0.1], np.arange(32)).astype(np.float32)
"""In card widths: 8 mm apart on the pile, where fingers are, and out to 70 cm, where shoulders are."""
CHANNELS = 13

_FINE_CARD_PX = 14  # a picture with larger cards has detail that would fall between the samples
_REMEMBERED = 4  # pictures; each frame is sampled again as the one before, and a background many times
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3, 0], [0, -2, 2, 128], [-1.5, 0.75, 0.75, 128]], np.float32)
_WRIST, _SLEEVE = (1.0, 1.7), (2.6, 3.8)  # card widths from the pile, for a hand that lies on it
_UP = np.stack([np.cos(BEARINGS), np.sin(BEARINGS)], axis=1)[:, None]


def bearing(start: tuple[float, float], end: tuple[float, float]) -> float:
    """The direction from one point of a picture to another."""
    return atan2(end[0] - start[0], start[1] - end[1]) % tau


def heading(bearing: float) -> NDArray[np.float64]:
    """A step of one pixel in a direction."""
    return np.array([sin(bearing), -cos(bearing)])


def turn_between(first: float, second: float) -> float:
    """From one direction to another by the shorter way; positive if that is clockwise."""
    return (second - first + tau / 2) % tau - tau / 2


class PileView:
    """Samples pictures of this `shape` round one place, with a row for each bearing and a column for each radius."""

    def __init__(self, centre: TablePoint, card_width: float, shape: tuple[int, ...]) -> None:
        self.centre, self.card_width = centre, card_width
        self._x = (centre[0] + card_width * np.outer(np.sin(BEARINGS), RADII)).astype(np.float32)
        self._y = (centre[1] - card_width * np.outer(np.cos(BEARINGS), RADII)).astype(np.float32)
        self.in_picture = (self._x >= 0) & (self._y >= 0) & (self._x <= shape[1] - 1) & (self._y <= shape[0] - 1)
        self._sampled: deque[tuple[Image, Image]] = deque(maxlen=_REMEMBERED)

    def sample(self, picture: Image) -> Image:
        """What lies outside the picture is black. A picture must not be changed once it has been sampled."""
        view = next((view for known, view in self._sampled if known is picture), None)
        self._sampled.append((picture, self._sample(picture) if view is None else view))
        return self._sampled[-1][1]

    def _sample(self, picture: Image) -> Image:
        if (side := int(self.card_width / _FINE_CARD_PX) | 1) > 1:
            picture = np.asarray(cv2.blur(picture, (side, side)), np.uint8)
        return np.asarray(cv2.remap(picture, self._x, self._y, cv2.INTER_LINEAR), np.uint8)


def arm_colours(view: Image, in_picture: NDArray[np.bool_], forearm: float) -> tuple[int, ...]:
    """The brightness, redness and yellowness of a wrist and then of its sleeve, as far as the picture shows them."""
    rows = (round(forearm / tau * len(BEARINGS) - 0.5) + np.arange(-1, 2)) % len(BEARINGS)
    colours: list[int] = []
    for near, far in _WRIST, _SLEEVE:
        if not (shown := in_picture[rows] & (near <= RADII) & (far >= RADII)).any():
            break
        colours += np.rint(_OPPONENTS @ (*np.median(view[rows][shown], axis=0), 1)).astype(int).tolist()
    return tuple(colours)


def model_input(views: Image, in_picture: NDArray[np.bool_], tilt: float, step_s: float) -> NDArray[np.int8]:
    """Takes views in levels: of the background, and then of frames that are `step_s` apart.

    For each frame but the first it gives the colours, how they differ from the background and from the frame before,
    what is in the picture, which way is up for a camera that is `tilt` radians off the vertical, and the step.
    """
    colours = cv2.transform(views.reshape(-1, len(RADII), 3), _OPPONENTS).reshape(views.shape).astype(np.int16)
    frames = colours[2:]
    channels = np.empty((*frames.shape[:-1], CHANNELS), np.int8)
    channels[..., 0:3] = (frames - 128) // 2
    channels[..., 3:6] = np.clip(frames - colours[0], -100, 100)
    channels[..., 6:9] = np.clip(frames - colours[1:-1], -100, 100)
    channels[..., 9] = 32 * in_picture
    channels[..., 10:12] = 40 * sin(tilt) * _UP
    channels[..., 12] = min(1500 * step_s - 50, 100)
    return channels
