"""Invented picture decks: Snap, memory, spotting, counting, shedding and trading cards, in every shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import FACE_SIZE
from training.scenes.packs import Face, Pack, Shape
from training.scenes.paint import (
    Colour,
    Random,
    any_colour,
    bright_colour,
    filled,
    glyph,
    paste,
    pick,
    recoloured,
    resized,
    stamp,
    u8,
)
from vision.frame import Image

WHITE = (250.0, 250.0, 250.0)
WORDS = ["Lion", "Tiger", "DUCK", "Elephant", "cat", "Frog", "OWL", "Tractor", "apple", "Zebra", "BEE", "Rabbit"]
WORDS += ["fish", "Monkey", "Boat", "pig", "Snap!", "Dinosaur"]
LINES = ["the quick brown fox jumps", "over one lazy dog, and", "when it comes into play", "draw 2 more cards if you"]
LAYOUTS = ["one"] * 9 + ["scene"] * 3 + ["scatter", "count", "numeral", "numeral", "trading", "trading", "photograph"]
ROUND_LAYOUTS = ["scatter"] * 5 + ["one"] * 3 + ["scene", "photograph"]
SHAPES: list[Shape] = ["oblong"] * 11 + ["square"] * 6 + ["round"] * 3  # type: ignore[assignment]


@dataclass(frozen=True)
class Artwork:
    """What picture decks are put together from."""

    subjects: Sequence[Image]
    """Drawings and cut-out photographs, with alpha."""
    photographs: Sequence[Image]
    fonts: Sequence[Path]


class PictureDeck:
    """One design, of which every `face` is another picture."""

    def __init__(self, rng: Random, art: Artwork, shape: Shape | None = None, layout: str | None = None) -> None:
        self._rng, self._art = rng, art
        self.shape = shape or pick(rng, SHAPES)
        self.layout = layout or pick(rng, ROUND_LAYOUTS if self.shape == "round" else LAYOUTS)
        if self.shape == "square" and self.layout == "trading":
            self.layout = "one"
        self._width = FACE_SIZE[0]
        self._height = FACE_SIZE[self.shape == "oblong"]
        self._font, self._ink = pick(rng, art.fonts), pick(rng, [any_colour(rng, 0, 70), bright_colour(rng), WHITE])
        black = any_colour(rng, 5, 45)
        borders = [WHITE, WHITE, WHITE, WHITE, black, bright_colour(rng), None]
        self._border = pick(rng, borders + [black] * 7 * (self.layout == "trading"))
        bordered = self.layout in ("trading", "numeral") or rng.random() < (0.25 if self.shape == "round" else 0.6)
        self._rim = int(rng.integers(5, 17)) if bordered else 0
        self._rounded = pick(rng, [0, 0, 6, 14])
        plain = [WHITE] * (9 if self.layout in ("scatter", "count") else 3)
        self._ground = pick(rng, [*plain, any_colour(rng, 190), bright_colour(rng), black, None, None, None, None])
        self._suits = [bright_colour(rng) for _ in range(pick(rng, [4, 4, 12]))]
        self._backdrop = pick(rng, ["plain"] * 6 + ["fade", "disc", "rays", "spots"])
        self._caption = pick(rng, [0, 0, 0, 1, 1, -1]) if self.shape != "round" else 0
        self._corner_marks = self.shape != "round" and rng.random() < 0.18
        self._size = rng.uniform(0.55, 0.98)

    def pack(self, pictures: int) -> Pack:
        corner = 0.5 if self.shape == "round" else pick(self._rng, [0, 0, 0.04, 0.06, 0.06, 0.1, 0.16])
        return Pack([Face("picture", self.face()) for _ in range(pictures)], self.shape, corner)

    def face(self) -> Image:
        rng, rim = self._rng, self._rim
        colour = pick(rng, self._suits)
        panel = filled(self._width - 2 * rim, self._height - 2 * rim, self._ground or colour)
        subject = getattr(self, f"_draw_{self.layout}")(panel, colour)
        height, width = panel.shape[:2]
        if self._caption and self.layout in ("one", "scene", "photograph", "count"):
            y = height // 2 + self._caption * (height // 2 - 16)
            if self._ink == WHITE:
                panel[y - 14 : y + 16] = np.array(colour) * 0.7
            word = pick(rng, WORDS)
            stamp(panel, resized(glyph(self._font, word), min(width - 20, 15 * len(word)), 19), width / 2, y, self._ink)
        if self._corner_marks and subject is not None:
            paste(panel, subject, 16, 18, 24)
            paste(panel, subject[::-1, ::-1], width - 16, height - 18, 24)
        return self._framed(panel, self._border or pick(rng, self._suits)) if rim else panel

    def _framed(self, panel: Image, border: Colour) -> Image:
        face, rim = filled(self._width, self._height, border), self._rim
        mask = rounded_mask(panel.shape[1], len(panel), len(panel) // 2 if self.shape == "round" else self._rounded)
        cv2.copyTo(panel, mask, face[rim:-rim, rim:-rim])
        return face

    def _subject(self) -> Image:
        return pick(self._rng, self._art.subjects)

    def _draw_one(self, panel: Image, colour: Colour) -> Image:
        height, width = panel.shape[:2]
        self._draw_backdrop(panel, colour)
        subject, size = self._subject(), self._size * width * (0.8 if self.shape == "round" else 1)
        tall = min(height / width, max(1, subject.shape[0] / subject.shape[1]))
        paste(panel, subject, width / 2, height / 2 - 10 * self._caption, size * tall * (0.85 if self._caption else 1))
        return subject

    def _draw_backdrop(self, panel: Image, colour: Colour) -> None:
        height, width = panel.shape[:2]
        middle, pale = (width // 2, height // 2), (np.array(colour) * 0.4 + 150).tolist()
        if self._backdrop == "fade":
            panel[:] = resized(u8(np.array([[panel[0, 0]], [pale]])), width, height)
        elif self._backdrop == "disc":
            cv2.circle(panel, middle, int(width * 0.45), pale, -1, cv2.LINE_AA)
        elif self._backdrop == "rays":
            for angle in range(0, 360, 30):
                cv2.ellipse(panel, middle, (height, height), angle, 0, 15, pale, -1)
        elif self._backdrop == "spots":
            for x, y in np.mgrid[8:width:22, 8:height:22].reshape(2, -1).T.tolist():
                cv2.circle(panel, (x, y), 4, pale, -1, cv2.LINE_AA)

    def _draw_scene(self, panel: Image, colour: Colour) -> Image:
        rng, (height, width) = self._rng, panel.shape[:2]
        panel[:] = pick(rng, [(235, 200, 130), colour, any_colour(rng, 120)])
        hill = (int(rng.integers(width)), height), (width * 2, int(height * rng.uniform(0.2, 0.55)))
        cv2.ellipse(panel, *hill, 0, 0, 360, pick(rng, [(80, 180, 110), bright_colour(rng)]), -1, cv2.LINE_AA)
        for _ in range(rng.integers(5)):
            paste(panel, self._subject(), rng.uniform(0, width), rng.uniform(0, height), width * rng.uniform(0.2, 0.5))
        subject = self._subject()
        paste(panel, subject, width * rng.normal(0.5, 0.06), height * 0.55, width * rng.uniform(0.6, 1.05))
        return subject

    def _draw_photograph(self, panel: Image, _: Colour) -> None:
        rng, (height, width) = self._rng, panel.shape[:2]
        panel[:] = self._view(width, height)
        for _copy in range(pick(rng, [1, 1, 2, 4])):
            at = rng.normal(0.5, 0.14, 2) * (width, height)
            paste(panel, self._subject(), at[0], at[1], width * rng.uniform(0.5, 1.2))
        panel[:] = cv2.addWeighted(panel, 0.8, self._view(width, height), 0.2, 0)

    def _view(self, width: int, height: int) -> Image:
        rng, photograph = self._rng, pick(self._rng, self._art.photographs)
        side = int(min(photograph.shape[:2]) * rng.uniform(0.3, 1))
        top, left = (int(rng.integers(length - side + 1)) for length in photograph.shape[:2])
        step = max(1, side // width)
        view = u8(cv2.resize(photograph[top : top + side : step, left : left + side : step], (width, height)))
        return recoloured(rng, view) if rng.random() < 0.5 else view

    def _draw_scatter(self, panel: Image, _: Colour) -> None:
        rng, (height, width) = self._rng, panel.shape[:2]
        count, start = int(rng.integers(4, 8)), rng.uniform(0, 7)
        angles = start + np.arange(count) * 2 * np.pi / count
        for x, y in [(0, 0), *zip(np.cos(angles), np.sin(angles), strict=True)]:
            at = (0.5 + np.array([x, y]) * 0.31 + rng.normal(0, 0.02, 2)) * (width, height)
            paste(panel, np.rot90(self._subject(), int(rng.integers(4))), at[0], at[1], width * rng.uniform(0.13, 0.31))

    def _draw_count(self, panel: Image, _: Colour) -> Image:
        height, width = panel.shape[:2]
        subject, count = self._subject(), int(self._rng.integers(1, 6))
        corners = [(0.28, 0.25), (0.72, 0.75), (0.72, 0.25), (0.28, 0.75)]
        for x, y in corners[: count // 2 * 2] + [(0.5, 0.5)] * (count % 2):
            paste(panel, subject, x * width, y * height, width * 0.36)
        return subject

    def _draw_numeral(self, panel: Image, colour: Colour) -> None:
        """A number, a letter or a sign on one of a few colours, as in shedding and learning games."""
        rng, (height, width) = self._rng, panel.shape[:2]
        panel[:] = colour
        middle, ink = (width // 2, height // 2), WHITE
        if self._backdrop != "fade":
            solid = self._size > 0.75
            axes = int(width * 0.38), int(height * 0.46)
            cv2.ellipse(panel, middle, axes, 28, 0, 360, WHITE, -1 if solid else 4, cv2.LINE_AA)
            ink = colour if solid else WHITE
        sign = glyph(self._font, pick(rng, [*"0123456789012345678abdeGMS", "+2", "12"]), 2)
        if rng.random() < 0.25:
            sign = np.ascontiguousarray(self._subject()[..., 3])
        big = resized(sign, width * 0.38, height * 0.36)
        stamp(panel, big, middle[0] + 3, middle[1] + 3, (20, 20, 20))
        stamp(panel, big, *middle, ink)
        small = resized(sign, 17, 24)
        stamp(panel, small, 16, 19, WHITE)
        stamp(panel, small[::-1, ::-1], width - 16, height - 19, WHITE)

    def _draw_trading(self, panel: Image, colour: Colour) -> None:
        """A title, a painting and a box of small print, in a mottled frame."""
        rng, (height, width) = self._rng, panel.shape[:2]
        tone = filled(width, height, colour)
        panel[:] = cv2.addWeighted(tone, rng.uniform(0.2, 0.7), self._view(width, height), 0.35, 0)
        side, split = int(4 + 8 * self._size), int(height * 0.56)
        painting = filled(width - 2 * side, split - 18, colour)
        pick(rng, [self._draw_photograph, self._draw_photograph, self._draw_scene])(painting, colour)
        panel[18:split, side:-side] = painting
        panel[split + 12 : -14, side:-side] = np.array(colour) * 0.3 + rng.uniform(50, 175)
        stamp(panel, resized(glyph(self._font, pick(rng, WORDS)), 60, 9), 38, 9, self._ink)
        for y in range(split + 22, height - 20, 11)[: rng.integers(1, 7)]:
            line = resized(glyph(self._font, pick(rng, LINES)), width - 2 * side - 10, 7)
            stamp(panel, line, width / 2, y, (30, 30, 30))


def rounded_mask(width: int, height: int, radius: int) -> Image:
    """A rectangle with round corners: a disc, if the radius is half its side."""
    mask = np.zeros((height, width), np.uint8)
    mask[radius : height - radius] = mask[:, radius : width - radius] = 255
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            cv2.circle(mask, (x, y), radius, 255, -1)
    return mask
