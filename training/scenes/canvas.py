"""Lays cards, things and arms on a table seen in perspective, and keeps track of what hides what."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from training.scenes.arms import Arm
from training.scenes.packs import Face, Pack, Shape
from training.scenes.paint import Random, blend, resized, u8
from training.scenes.picture_decks import rounded_mask
from vision.cards.reading import Floats
from vision.frame import Image

UNIT_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)], np.float32)


@dataclass(eq=False)
class Laid:
    """One thing on the table."""

    name: str
    """A card, or "joker", "picture", "back", "hand" or "thing"."""
    corners: Floats
    pile: int
    number: int
    area: float
    """The pixels that it has in the picture, hidden or not."""
    covered: float = 0
    """The share of it that lies under other cards."""
    under_hand: float = 0
    shape: Shape = "oblong"
    """The corners of a round card are those of a square round it."""
    letter: str | None = None
    pips: str | None = None
    """These two are as in `Face`."""

    @property
    def in_picture(self) -> float:
        return self.area / max(1, cv2.contourArea(self.corners) * (np.pi / 4 if self.shape == "round" else 1))


def turned(angle: float) -> Floats:
    """Row vectors times this turn clockwise on the screen."""
    return np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))], np.float32)


def upright(corners: Floats) -> Floats:
    """Of all the squares round a round card, the one that is least turned. Corners are clockwise."""
    middle = corners.mean(axis=0)
    _, stretch, axes = np.linalg.svd(UNIT_SQUARE.T @ (corners - middle))
    return np.asarray(middle + UNIT_SQUARE @ (axes.T * stretch) @ axes, np.float32)


@cache
def card_alpha(width: int, height: int, corner: float) -> Image:
    """`corner` is the corners' radius in card widths. At a half the card is round, however its picture is stretched."""
    rows = width if corner == 0.5 else height
    return resized(rounded_mask(width * 4, rows * 4, int(width * 4 * corner)), width - 0.01, height)


class Canvas:
    """Places are in card widths from the middle of the picture."""

    def __init__(self, rng: Random, table: Image, size: int, card_px: float, tilt_degrees: float) -> None:
        self.rng, self.size, self.card_px = rng, size, card_px
        self.laid: list[Laid] = []
        self.least_shade = 0.95
        """The darkest that one card may be beside another, as it is bent away from the light."""
        self.owner = np.zeros((size, size), np.uint8)
        """The number of whatever shows at each pixel; 0 for the table and for forearms."""
        self._cards = np.zeros((size, size), np.uint8)
        self._arms = np.zeros((size, size), bool)
        self._view = self._camera(np.radians(tilt_degrees))
        self._shadow = rng.normal(0, 0.012, 2) * card_px
        self._shadow_depth = rng.uniform(0.04, 0.5)
        self._shadow_blur = rng.uniform(0.008, 0.022) * card_px
        span = max(rng.uniform(5, 14), size / card_px)
        corners = self.project(UNIT_SQUARE @ turned(rng.uniform(0, 7)) * span + rng.uniform(-2, 2, 2))
        self.picture = u8(
            cv2.warpPerspective(table, self._fit(table, corners), (size, size), borderMode=cv2.BORDER_REFLECT)
        )

    def _camera(self, tilt: float) -> Floats:
        spin = np.eye(3)
        spin[:2, :2] = turned(self.rng.uniform(0, 7))
        lean = np.array([(1, 0, 0), (0, np.cos(tilt), 0), (0, np.sin(tilt) / self.rng.uniform(7, 16), 1)])
        zoom = self.card_px / np.sqrt(np.cos(tilt))
        lens = np.array([(zoom, 0, self.size / 2), (0, zoom, self.size / 2), (0, 0, 1)])
        return np.asarray(lens @ spin @ lean @ spin.T, np.float32)

    def project(self, places: ArrayLike) -> Floats:
        points = np.asarray(places, np.float32).reshape(-1, 1, 2)
        return np.asarray(cv2.perspectiveTransform(points, self._view), np.float32).reshape(-1, 2)

    def lay_card(self, card: Face, pack: Pack, at: ArrayLike, angle: float, length: float, pile: int) -> Laid:
        face = card.image
        bend = self.rng.normal(0, 0.006, (4, 2))
        corners = self.project((UNIT_SQUARE * (1, length) + bend) @ turned(angle) + np.asarray(at))
        while face.shape[1] > self.card_px * 1.8:
            face = resized(face, face.shape[1] // 2, face.shape[0] // 2)
        if face.shape[1] > self.card_px * 1.4:
            face = u8(cv2.blur(face, (2, 2)))
        shade = self.rng.uniform(self.least_shade, 1)
        sprite = cv2.cvtColor(cv2.convertScaleAbs(face, alpha=shade), cv2.COLOR_BGR2BGRA)
        sprite[..., 3] = card_alpha(face.shape[1], face.shape[0], pack.corner)
        window, solid = self._paint(u8(sprite), corners, lift=self.rng.uniform(0.6, 1.6))
        laid = self._record(card.name, corners, pile, window, solid)
        laid.shape, laid.letter, laid.pips = pack.shape, card.letter, card.pips
        self._cards[window][solid] = laid.number
        return laid

    def lay_thing(self, sprite: Image, at: ArrayLike, width: float, length: float) -> None:
        corners = self.project((UNIT_SQUARE * (width, length)) @ turned(self.rng.uniform(0, 7)) + np.asarray(at))
        self._record("thing", corners, -1, *self._paint(sprite, corners, lift=self.rng.uniform(1, 4)))

    def lay_arm(self, arm: Arm, tip: ArrayLike, angle: float, hand_length: float, blur: float = 0) -> None:
        """`blur` is how far it moves during the exposure, in card widths."""
        sprite, corners = self._posed(arm, tip, angle, hand_length)
        window, solid = self._paint(sprite, corners, lift=self.rng.uniform(2, 12), smear=blur * self.card_px)
        self._arms[window] |= solid
        self.owner[window][solid] = 0
        wrist = arm.hand_rows / len(arm.picture)
        to_picture = cv2.getPerspectiveTransform(UNIT_SQUARE + 0.5, corners)
        hand = cv2.perspectiveTransform(((UNIT_SQUARE + 0.5) * np.array([1, wrist], np.float32))[None], to_picture)[0]
        zone = cv2.fillConvexPoly(np.zeros_like(self.owner), hand.astype(np.int32), 1)
        self._record("hand", np.asarray(hand, np.float32), -1, window, solid & (zone[window] > 0))

    def cast_shadow(self, arm: Arm, tip: ArrayLike, angle: float) -> None:
        """The shadow of an arm that is not itself in the picture."""
        sprite, corners = self._posed(arm, tip, angle, self.rng.uniform(2.2, 4))
        alpha = cv2.warpPerspective(sprite[..., 3], self._fit(sprite, corners), (self.size, self.size))
        softness = 1 + int(self.card_px * self.rng.uniform(0.02, 0.3))
        self._darken(self.picture, cv2.blur(alpha, (softness, softness)), self.rng.uniform(0.15, 0.65))

    def measure(self) -> None:
        """Works out how much of each card is hidden."""
        showing = np.bincount(self._cards.ravel(), minlength=256)
        handled = np.bincount(self._cards[self._arms], minlength=256)
        for laid in self.laid:
            laid.covered = 1 - showing[laid.number] / max(1, laid.area)
            laid.under_hand = handled[laid.number] / max(1, laid.area)

    def _posed(self, arm: Arm, tip: ArrayLike, angle: float, hand_length: float) -> tuple[Image, Floats]:
        height, width = arm.picture.shape[:2]
        unit = hand_length / 180
        outline = (UNIT_SQUARE + np.array([0, 0.5])) * (width * unit, height * unit)
        sprite = resized(arm.picture, width // 2, height // 2) if unit * self.card_px < 0.65 else arm.picture
        # Arms are above the table, and so nearly square to the camera however the table leans.
        return sprite, np.asarray(outline @ turned(angle) * self.card_px + self.project(tip), np.float32)

    @staticmethod
    def _fit(sprite: Image, corners: Floats) -> cv2.typing.MatLike:
        own = (UNIT_SQUARE + 0.5) * np.array(sprite.shape[1::-1], np.float32) - 0.5
        return cv2.getPerspectiveTransform(own, np.asarray(corners, np.float32))

    def _paint(
        self, sprite: Image, corners: Floats, lift: float, smear: float = 0
    ) -> tuple[tuple[slice, slice], np.typing.NDArray[np.bool_]]:
        room = 2 + lift * self.card_px * 0.04 + smear
        left, top = np.clip(corners.min(axis=0) - room, 0, self.size - 2).astype(int)
        right, bottom = np.clip(corners.max(axis=0) + room, (left + 2, top + 2), self.size).astype(int)
        window, size = (slice(top, bottom), slice(left, right)), (int(right - left), int(bottom - top))
        fit = self._fit(sprite, corners - np.array([left, top], np.float32))
        over = cv2.warpPerspective(sprite, fit, size, borderMode=cv2.BORDER_REPLICATE)
        alpha = cv2.warpPerspective(cv2.extractChannel(sprite, 3), fit, size)
        if smear > 2:
            over, alpha = smeared(self.rng, u8(over), u8(alpha), smear)
        shift = np.array([(1, 0, self._shadow[0] * lift), (0, 1, self._shadow[1] * lift)])
        spread = 3 + 2 * int(self._shadow_blur * lift)
        self._darken(
            self.picture[window], cv2.blur(cv2.warpAffine(alpha, shift, size), (spread, spread)), self._shadow_depth
        )
        blend(self.picture[window], u8(cv2.cvtColor(over, cv2.COLOR_BGRA2BGR)), alpha * np.float32(1 / 255))
        return window, alpha > 127

    @staticmethod
    def _darken(area: Image, shadow: cv2.typing.MatLike, depth: float) -> None:
        light = cv2.cvtColor(cv2.convertScaleAbs(shadow, alpha=-depth, beta=255), cv2.COLOR_GRAY2BGR)
        area[:] = cv2.multiply(area, light, scale=1 / 255)

    def _record(
        self, name: str, corners: Floats, pile: int, window: tuple[slice, slice], solid: np.typing.NDArray[np.bool_]
    ) -> Laid:
        self.laid.append(Laid(name, corners, pile, len(self.laid) + 1, int(np.count_nonzero(solid))))
        self.owner[window][solid] = len(self.laid)
        return self.laid[-1]


def streak(rng: Random, length: float) -> Floats:
    """A kernel of motion blur in any direction."""
    half = int(length / 2) + 1
    x, y = (turned(rng.uniform(0, 7))[0] * length / 2 * 16).astype(int)
    line = np.zeros((2 * half + 1,) * 2, np.uint8)
    cv2.line(line, (half * 16 - x, half * 16 - y), (half * 16 + x, half * 16 + y), 255, 1, cv2.LINE_AA, 4)
    return np.asarray(line / line.sum(), np.float32)


def smeared(rng: Random, over: Image, alpha: Image, length: float) -> tuple[Image, Image]:
    kernel = streak(rng, length)
    spread = cv2.filter2D(alpha, -1, kernel)
    weighted = cv2.filter2D(cv2.multiply(over, cv2.merge([alpha] * 4), scale=1 / 255), -1, kernel)
    return u8(cv2.divide(weighted, cv2.merge([spread] * 4), scale=255)), u8(spread)
