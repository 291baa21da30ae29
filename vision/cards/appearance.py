"""How one picture card looks, in the form in which two are compared."""

from functools import cache, cached_property

import cv2
import numpy as np

from vision.cards.reading import Floats, Reading, ShownMap
from vision.frame import Image

SIDE = 48
"""Every card is stretched to a square of this many pixels, whatever its shape."""
PORTRAIT_PX = 128
"""The width of the picture of a card that is kept and shown."""
_GLANCE = 16  # the side at which a card is first held against every picture, each way round
_ROUND_TURNS = 36
SLIPS = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if x or y], np.float32) * 0.075
"""The shares of a card, across and down, by which an outline may lie beside it."""
_UNTURNED, _PLAINLY_WORSE = 0.45, 0.15  # radians by which a nudge may turn a card, and a drop in correlation
# In pixels of the square: noise lies below the first, print between it and the second, and uneven light above that.
_NOISE_BLUR, _LIGHT_BLUR = 0.7, 5.0
_FIGURE_BLUR = 2.5  # about the radius of the smallest figure on a card
_MIDDLE, _FAINTEST_FIGURE = np.s_[10:-10, 10:-10], 0.13  # the latter is a logarithm of a ratio of levels
_DARK = 0.12  # share of the brightest level that is added before taking logarithms, lest noise in shadows count
_RIM = 2  # pixels left out at the edge, where the table shows if the outline is a little off
# Lightness, red against green, and yellow against blue. A webcam blurs and dulls colour, so it is weighted up.
_OPPONENTS = np.array([(0.2, 0.45, 0.35), (0, -1.1, 1.1), (-0.9, 0.45, 0.45)], np.float32)


class Appearance:
    """One view of a picture card. `portrait` is the card seen square on, and `shown` is white where nothing hides it.

    Both are small pictures that can be stored; all else is worked out from them.
    """

    def __init__(self, portrait: Image, shown: Image, is_round: bool, heading: float = 0.0) -> None:
        self.portrait, self.shown, self.is_round = portrait, shown, is_round
        self.heading = heading
        """The angle at which the portrait's top edge ran in the camera's picture."""
        shape = _shape(is_round)
        self.weight = np.asarray(shape * np.clip(shown / np.float32(100) - 1.2, 0, 1), np.float32)
        """How far each pixel counts, from 0 to 1."""
        self.share_shown = float(self.weight.sum() / shape.sum())
        small = cv2.resize(portrait, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
        levels = np.sort(small[::3, ::3].reshape(-1, 3), axis=0)
        brightest = levels[len(levels) * 19 // 20]
        white = np.maximum(brightest, 0.6 * brightest.max() + 1)
        colours = np.asarray(cv2.transform(np.log(small / white + _DARK), _OPPONENTS), np.float32)
        self.colours = _blurred(colours, self.weight, _NOISE_BLUR)
        self.print = _evened(self.colours - _blurred(colours, self.weight, _LIGHT_BLUR), self.weight)
        """The colours less their surroundings', in which no shadow or tint of the light is left."""

    @staticmethod
    def of(image: Image, reading: Reading) -> "Appearance":
        """The card that was read in this picture."""
        return Appearance.within(image, reading.outline, reading.is_round, reading.shown)

    @staticmethod
    def within(image: Image, corners: Floats, is_round: bool = False, showing: ShownMap | None = None) -> "Appearance":
        """The card within an outline, turned as nearly upright as it lies."""
        width, length = (np.linalg.norm(corners[[0, 2]] - corners[far], axis=1).mean() for far in ([1, 3], [3, 1]))
        ways = [np.roll(corners, turns, axis=0) for turns in range(0, 4, 2 if length > 1.15 * width else 1)]
        corners = min(ways, key=lambda way: float(way[:2, 1].sum()))
        size = (PORTRAIT_PX, PORTRAIT_PX * 7 // 5 if length > 1.15 * width and not is_round else PORTRAIT_PX)
        over = max(1, min(4, round(float(width) / PORTRAIT_PX + 0.3)))
        large = (size[0] * over, size[1] * over)
        portrait = cv2.warpPerspective(image, _onto(corners, large), large, borderMode=cv2.BORDER_REPLICATE)
        portrait = cv2.resize(portrait, size, interpolation=cv2.INTER_AREA)
        shown = np.full((SIDE, SIDE), 255, np.uint8)
        if showing is not None:
            shown = showing.seen_through(_onto(corners, (SIDE, SIDE)), SIDE)
        heading = float(np.arctan2(*(corners[1] - corners[0])[::-1]))
        return Appearance(np.asarray(portrait, np.uint8), shown, is_round, heading)

    def is_turned_from(self, other: "Appearance") -> bool:
        """Whether two views of one picture plainly lie different ways round on the table."""
        angles, glances = self.turned_glances
        fits = glances @ other.glance
        unturned = np.cos(angles - (self.heading - other.heading)) > np.cos(_UNTURNED)
        return bool(fits[unturned].max(initial=-1) < fits.max() - _PLAINLY_WORSE)

    @property
    def quality(self) -> float:
        """Higher for a view with less hidden, and up to a point for a sharper one."""
        return self.share_shown + 0.3 * self._sharpness

    @property
    def is_plain(self) -> bool:
        """Whether its middle shows no figure, but only one colour or a fine pattern, as most backs do."""
        middle = cv2.GaussianBlur(self.colours, (0, 0), _FIGURE_BLUR)[_MIDDLE].reshape(-1, 3)
        return bool(np.linalg.norm(middle - np.median(middle, axis=0), axis=1).max() < _FAINTEST_FIGURE)

    @cached_property
    def _sharpness(self) -> float:
        """The share of the print's strength that lies in its finest detail."""
        lightness = self.print[..., 0]
        fine = lightness - cv2.GaussianBlur(lightness, (0, 0), 1.5)
        return float(np.sqrt((self.weight * fine**2).sum() / ((self.weight * lightness**2).sum() + 1e-6)))

    @cached_property
    def coarse(self) -> Floats:
        """The print, blurred so that a rough alignment finds its way."""
        return _blurred(self.print, self.weight, 1.6)

    @cached_property
    def glance(self) -> Floats:
        """A short vector of unit length. The product of two is their correlation."""
        return _unit(self._tiny.reshape(1, -1)).ravel()

    @cached_property
    def turned_glances(self) -> tuple[Floats, Floats]:
        """The angles by which this card could be turned against another, and its glance at each."""
        angles, places = _turns(_ROUND_TURNS if self.is_round else 4)
        turned = cv2.remap(self._tiny, places, None, cv2.INTER_LINEAR)
        return angles, _unit(np.asarray(turned, np.float32).reshape(len(angles), -1))

    def slipped_glances(self) -> Floats:
        """For each of `SLIPS`, the `turned_glances` that the card would have if its outline were moved by that."""
        angles, places = _turns(_ROUND_TURNS if self.is_round else 4)
        moved = (places + _GLANCE * SLIPS[:, None, None]).reshape(-1, _GLANCE, 2)
        turned = np.asarray(cv2.remap(self._tiny, moved, None, cv2.INTER_LINEAR), np.float32)
        return _unit(turned.reshape(len(SLIPS) * len(angles), -1)).reshape(len(SLIPS), len(angles), -1)

    def slipped(self, slip: Floats) -> "Appearance":
        """The view within an outline that is moved by one of `SLIPS`. What this one left out counts as hidden."""

        def moved(picture: Image, border: int) -> Image:
            size = picture.shape[1::-1]
            shift = np.column_stack([np.eye(2), -slip * size])
            return np.asarray(cv2.warpAffine(picture, shift, size, borderMode=border), np.uint8)

        portrait, shown = moved(self.portrait, cv2.BORDER_REPLICATE), moved(self.shown, cv2.BORDER_CONSTANT)
        return Appearance(portrait, shown, self.is_round, self.heading)

    @cached_property
    def _tiny(self) -> Floats:
        weighted = self.coarse * self.weight[..., None]
        return np.asarray(cv2.resize(weighted, (_GLANCE, _GLANCE), interpolation=cv2.INTER_AREA), np.float32)


def _onto(corners: Floats, size: tuple[int, int]) -> cv2.typing.MatLike:
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * np.array(size, np.float32) - 0.5
    return cv2.getPerspectiveTransform(np.ascontiguousarray(corners, np.float32), frame)


def _blurred(values: Floats, weight: Floats, sigma: float) -> Floats:
    """A blur into which nothing leaks from the pixels that do not count."""
    weight = weight + np.float32(1e-3)
    total = cv2.GaussianBlur(values * weight[..., None], (0, 0), sigma)
    return np.asarray(total / cv2.GaussianBlur(weight, (0, 0), sigma)[..., None], np.float32)


def _evened(values: Floats, weight: Floats) -> Floats:
    """Bold print made fainter, lest one red ball that two cards share outweigh all in which they differ."""
    strength = cv2.GaussianBlur((values**2).sum(axis=2), (0, 0), _FIGURE_BLUR)
    usual = float((np.sqrt(strength) * weight).sum() / (weight.sum() + 1)) ** 2
    return np.asarray(values / np.sqrt(strength + 0.7 * usual + 1e-3)[..., None], np.float32)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6), np.float32)


@cache
def _shape(is_round: bool) -> Floats:
    x, y = np.abs(np.mgrid[:SIDE, :SIDE] - (SIDE - 1) / 2)
    off_middle = np.hypot(x, y) if is_round else (x**8 + y**8) ** (1 / 8)
    return np.asarray(np.clip(SIDE / 2 - _RIM + 0.5 - off_middle, 0, 1), np.float32)


@cache
def _turns(count: int) -> tuple[Floats, Floats]:
    """Angles, and for each where every pixel of a glance is taken from, one map below another."""
    angles, middle = np.arange(count) * 2 * np.pi / count, (_GLANCE - 1) / 2
    y, x = np.mgrid[:_GLANCE, :_GLANCE] - middle
    places = (x + 1j * y) * np.exp(-1j * angles)[:, None, None]
    maps = np.stack([places.real, places.imag], axis=-1).reshape(-1, _GLANCE, 2) + middle
    return angles.astype(np.float32), maps.astype(np.float32)
