"""Pairs of small pictures, a resting table and the same table a moment later, with the pixels that are arm."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.drawn.tables import draw_head
from training.scenes.canvas import streak, turned
from training.scenes.paint import Random, any_colour, clouds, pick, resized, u8
from training.scenes.stock import Stock
from vision.cards.reading import Floats
from vision.frame import Image
from vision.scene.log_image import lookup_table

SIZE = 96
CARD_PX = (9, 42)
SPRITE_CARD_PX = 32
"""Sprites are kept as if a card were this wide, and at half that."""
HAND_WIDTHS = 2.7


class Sprite:
    """Colour multiplied by alpha, and alpha."""

    def __init__(self, picture: Image, widths: float) -> None:
        if picture.shape[2] == 3:
            picture = u8(cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA))
        solid = u8(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA))
        width = widths * SPRITE_CARD_PX
        self.sizes = [resized(solid, width / k, width / k * len(solid) / solid.shape[1]) for k in (1, 2)]

    def placed(self, card_px: float, top_middle: Floats, angle: float) -> Floats:
        small = card_px < SPRITE_CARD_PX * 0.62
        picture = self.sizes[small]
        linear = turned(angle).T * card_px / SPRITE_CARD_PX * (1 + small)
        shift = top_middle - linear @ (picture.shape[1] / 2, 0)
        return np.asarray(cv2.warpAffine(picture, np.column_stack([linear, shift]), (SIZE, SIZE)), np.float32)


class Reaches:
    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng = rng
        self._tables = [resized(table, 192, 192) for table in stock.tables]
        faces = [pick(rng, pick(rng, [*stock.decks, *stock.picture_decks[:60]]).faces).image for _ in range(400)]
        self._cards = [Sprite(face[..., :3], 1) for face in (*faces, *stock.backs)]
        self._things = [Sprite(picture, width) for picture, width, _ in stock.clutter]
        self._arms = [Sprite(arm.picture, arm.picture.shape[1] / 180 * HAND_WIDTHS) for arm in stock.arms]
        self._arms += [Sprite(draw_head(any_colour(rng), rng), 6) for _ in range(10)]

    def pair(self) -> tuple[Image, Image, Image]:
        """The picture and the table in levels, and the arms' alpha."""
        rng = self._rng
        card_px = float(np.exp(rng.uniform(*np.log(CARD_PX))))
        arms = [self._arm(card_px) for _ in range(pick(rng, [0, 1, 1, 1, 2, 2, 3]))]
        table = self._table(card_px, arms)
        picture, sun = table.copy(), rng.normal(0, 0.5, 2) * card_px
        for each in (table, picture, picture):
            if rng.random() < 0.45:
                self._lay(each, self._cards if rng.random() < 0.85 else self._things, card_px)
            if rng.random() < 0.2:
                self._shade(each, self._arm(card_px), sun, card_px)
        if rng.random() < 0.15:
            _over(table, self._arm(card_px))
        alpha = np.zeros((SIZE, SIZE), np.float32)
        for arm in arms:
            if rng.random() < 0.1:  # it had rested long enough to become part of the table, and has shifted
                _over(table, _shifted(arm, rng.normal(0, 0.4, 2) * card_px + 3))
            if rng.random() < 0.15:
                self._shade(table, arm, sun, card_px)
            self._shade(picture, arm, sun * rng.uniform(0.2, 1.5), card_px)
            _over(picture, arm)
            alpha += arm[..., 3] * (1 - alpha / 255)
        return *self._film(picture, table), u8(alpha)

    def _table(self, card_px: float, arms: Sequence[Floats]) -> Floats:
        rng = self._rng
        linear = turned(rng.uniform(0, 7)) * rng.uniform(0.5, 1.5)
        fit = np.column_stack([linear, rng.uniform(-96, 0, 2)])
        table = cv2.warpAffine(pick(rng, self._tables), fit, (SIZE, SIZE), borderMode=cv2.BORDER_REFLECT)
        table = table.astype(np.float32)
        if arms and rng.random() < 0.4:  # the hard case: a table of the arm's own colour
            arm = pick(rng, arms).sum(axis=(0, 1)) + 1
            wanted = 255 * arm[:3] / arm[3] * np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.04, 3))
            table = np.minimum(table * (wanted / (table.mean(axis=(0, 1)) + 1)), 255).astype(np.float32)
        elif rng.random() < 0.25:  # and the opposite: on a very dark table, fingers are as bright as cards
            table *= rng.uniform(0.1, 0.5, 3).astype(np.float32)
        for _ in range(rng.integers(5)):
            self._lay(table, self._cards if rng.random() < 0.8 else self._things, card_px)
        return np.asarray(table, np.float32)

    def _lay(self, picture: Floats, sprites: Sequence[Sprite], card_px: float) -> None:
        rng = self._rng
        at = (SIZE / 2 + rng.normal(0, SIZE / 5, 2)).astype(np.float32)
        sprite = pick(rng, sprites).placed(card_px, at, rng.uniform(0, 7))
        _over(picture, self._blurred(sprite, card_px) if rng.random() < 0.15 else sprite)

    def _arm(self, card_px: float) -> Floats:
        rng = self._rng
        angle, size = rng.uniform(0, 7), card_px * rng.uniform(0.7, 1.35)
        tip = SIZE / 2 + rng.normal(0, SIZE / 6, 2) - turned(angle)[1] * size * pick(rng, [0.5, 0.5, 1, 1, 1.5, 2.5, 4])
        arm = pick(rng, self._arms).placed(size, tip.astype(np.float32), angle)
        if rng.random() < 0.4:
            arm[..., :3] = np.minimum(
                arm[..., :3] * np.exp(rng.normal(0.1, 0.2) + rng.normal(0, 0.05, 3)), arm[..., 3:]
            )
        return self._blurred(arm, card_px) if rng.random() < 0.35 else arm

    def _blurred(self, sprite: Floats, card_px: float) -> Floats:
        length = min(self._rng.uniform(0.1, 1.2) * card_px, 22)
        return np.asarray(cv2.filter2D(sprite, -1, streak(self._rng, length)), np.float32)

    def _shade(self, picture: Floats, arm: Floats, sun: np.ndarray, card_px: float) -> None:
        rng = self._rng
        softness = 1 + 2 * int(card_px * rng.random() ** 2 * 0.5)
        shadow = cv2.blur(_shifted(np.ascontiguousarray(arm[..., 3]), sun), (softness, softness))
        tint = np.exp(rng.normal(0, 0.12) * np.array([-1, 0, 1]) + rng.normal(0, 0.04, 3))
        depth = np.minimum(rng.uniform(0.05, 0.62) * tint, 0.85) / 255
        picture *= 1 - shadow[..., None] * depth.astype(np.float32)

    def _film(self, picture: Floats, table: Floats) -> tuple[Image, Image]:
        """A cheap camera, whose exposure and place have not quite been taken out."""
        rng = self._rng
        gain = rng.uniform(0.3, 1.15) * np.exp(rng.normal(0, 0.08) * np.array([-1, 0, 1]))
        uneven = 1 + clouds(rng, SIZE, SIZE, 2)[..., None] * rng.random() ** 3 * 0.15
        stray = np.exp(rng.normal(0, 0.03) + rng.normal(0, 0.012, 3))
        picture = _shifted(picture, rng.normal(0, pick(rng, [0, 0, 0.2, 0.6]), 2), cv2.BORDER_REPLICATE)
        noise, softness, levels = rng.random() ** 2 * 4, rng.uniform(0.2, 0.7), lookup_table(np.ones(3, np.float32))
        filmed = []
        for each in (picture * uneven * (gain * stray).astype(np.float32), table * gain.astype(np.float32)):
            grain = rng.standard_normal((SIZE, SIZE, 1), np.float32) * noise
            blotches = cv2.resize(rng.standard_normal((12, 12, 3), np.float32), (SIZE, SIZE)) * noise / 2
            soft = cv2.GaussianBlur(each, (3, 3), softness)
            filmed.append(u8(cv2.LUT(u8(soft + grain + blotches), levels)))
        return filmed[0], filmed[1]


def _over(picture: Floats, sprite: Floats) -> None:
    picture *= 1 - sprite[..., 3:] * np.float32(1 / 255)
    picture += sprite[..., :3]


def _shifted(picture: Floats, by: np.ndarray, border: int = cv2.BORDER_CONSTANT) -> Floats:
    return np.asarray(cv2.warpAffine(picture, np.column_stack([np.eye(2), by]), (SIZE, SIZE), borderMode=border))
