"""Invented decks: indices set in many fonts and languages, round pips and courts borrowed from real artwork."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import FACE_SIZE
from training.scenes.paint import (
    Colour,
    Random,
    any_colour,
    clouds,
    filled,
    glyph,
    pick,
    recoloured,
    resized,
    stamp,
    u8,
)
from vision.frame import Image

WIDTH, HEIGHT = FACE_SIZE
PAPER = (255.0, 255.0, 255.0)
# Ace, jack, queen and king in English, French, German, Dutch, Swedish, Danish and Polish.
LETTERS = ["A J Q K"] * 8 + ["1 V D R", "A V D R", "1 V D R", "A B D K", "A B V H", "A B V H", "E Kn D K", "1 B D K"]
LETTERS += ["A W D K", "1 J Q K", "A B V H", "A B V H", "1 V D R"]
# Pips of the upper half and the middle row, as (column, row) from -1 to 1; the lower half repeats the upper.
CORNER_PIPS = [(-1.0, -1.0), (1.0, -1.0)]
SIDE_PIPS = [(-1.0, 0.0), (1.0, 0.0)]
INNER_PIPS = [(-1.0, -1 / 3), (1.0, -1 / 3)]
PIPS: dict[str, tuple[list[tuple[float, float]], list[tuple[float, float]]]] = {
    "2": ([(0, -1)], []),
    "3": ([(0, -1)], [(0, 0)]),
    "4": (CORNER_PIPS, []),
    "5": (CORNER_PIPS, [(0, 0)]),
    "6": (CORNER_PIPS, SIDE_PIPS),
    "7": (CORNER_PIPS, [*SIDE_PIPS, (0, -0.5)]),
    "8": ([*CORNER_PIPS, (0, -0.5)], SIDE_PIPS),
    "9": (CORNER_PIPS + INNER_PIPS, [(0, 0)]),
    "10": ([*CORNER_PIPS, *INNER_PIPS, (0, -2 / 3)], []),
}
EIGHT_IN_ROWS = (CORNER_PIPS + INNER_PIPS, CORNER_PIPS[:0])
SEVEN_WITH_CENTRE = (CORNER_PIPS, [*SIDE_PIPS, (0.0, 0.0)])


@dataclass(frozen=True)
class Parts:
    """What invented decks are put together from."""

    fonts: Sequence[Path]
    pips: Sequence[Mapping[str, Image]]
    courts: Sequence[Mapping[str, Image]]
    photographs: Sequence[Image]
    emblems: Sequence[Image]
    """Masks of animals, flowers and ornaments."""


class InventedDeck:
    def __init__(self, rng: Random, parts: Parts) -> None:
        self._rng, self._parts = rng, parts
        self._font, self._stroke = pick(rng, parts.fonts), pick(rng, [0, 0, 1, 1, 2])
        self._pips, self._courts = pick(rng, parts.pips), pick(rng, parts.courts)
        self._letters = dict(zip("AJQK", pick(rng, LETTERS).split(), strict=True))
        jumbo = rng.random() < 0.2
        self._index_height = rng.uniform(33, 52) if jumbo else rng.uniform(15, 30)
        self._index_width = self._index_height * rng.uniform(0.52, 0.72 if jumbo else 0.85)
        self._index_x = rng.uniform(4, 10) + self._index_width / 2
        self._index_y = rng.uniform(6, 15) + self._index_height / 2
        self._four_indices = rng.random() < (0.25 if self._letters["Q"] == "Q" else 0.7)
        self._wide_courts = rng.random() < 0.35
        self._inset = self._index_x + self._index_width / 2 + rng.uniform(0, 4)
        self._pip_px = (WIDTH - 2 * self._inset) * rng.uniform(0.23, 0.33)
        self._top = rng.uniform(35, 55) if jumbo else rng.uniform(14, 30)
        self._framed = rng.random() < (0.6 if jumbo else 0.08)
        self._black = any_colour(rng, 0, 50)
        self._red = (rng.uniform(10, 70), rng.uniform(10, 65), rng.uniform(160, 245))
        self._picture_aces = rng.random() < 0.3
        self._wear = rng.uniform(0.1, 0.3) if rng.random() < 0.25 else 0

    def face(self, card: str) -> Image:
        rank, suit = card[:-1], card[-1]
        ink = self._red if suit in "HD" else self._black
        face = filled(WIDTH, HEIGHT, PAPER)
        if rank in "JQK":
            self._draw_court(face, rank, suit)
        elif rank == "A":
            self._draw_ace(face, suit, ink)
        else:
            self._draw_pips(face, rank, suit, ink)
        if self._framed or ((rank in "JQK" or (rank == "A" and self._picture_aces)) and self._rng.random() < 0.6):
            x, y = round(self._inset), round(self._top)
            x, y = (5, 5) if self._wide_courts and not self._framed else (x, y)
            cv2.rectangle(face, (x, y), (WIDTH - x, HEIGHT - y), any_colour(self._rng, 0, 160))
        for _ in range(2):
            self._draw_indices(face, rank, suit, ink)
            face = u8(cv2.flip(face, -1))
        if self._wear:
            faded = np.clip(clouds(self._rng, WIDTH, HEIGHT, 24) * self._wear, 0, 0.7)[..., None]
            stains = 1 - np.abs(clouds(self._rng, WIDTH, HEIGHT, 7))[..., None] * self._wear * [0.4, 0.3, 0.2]
            face = u8((face + (255 - face) * faded) * stains)
        return face

    def _pip(self, suit: str, width: float) -> Image:
        return resized(self._pips[suit], width, width * 1.12)

    def _draw_indices(self, face: Image, rank: str, suit: str, ink: Colour) -> None:
        text = self._letters.get(rank, rank)
        mask = glyph(self._font, text, self._stroke)
        width = self._index_width * (1.2 if len(text) == 2 else {"1": 0.55, "J": 0.8}.get(text, 1))
        if text == "10" and self._rng.random() < 0.5:
            zero = glyph(self._font, "0", self._stroke)
            mask = np.pad(zero, ((0, 0), (zero.shape[1] * 2 // 3, 0)))
            mask[:, : zero.shape[1] // 3] = 255
        pip = self._pip(suit, self._index_width * self._rng.uniform(0.75, 1.05))
        for x in [self._index_x, WIDTH - self._index_x][: 1 + self._four_indices]:
            stamp(face, resized(mask, width, self._index_height), x, self._index_y, ink)
            stamp(face, pip, x, self._index_y + (self._index_height + pip.shape[0]) / 2 + 3, ink)

    def _draw_pips(self, face: Image, rank: str, suit: str, ink: Colour) -> None:
        repeated, single = PIPS[rank]
        if self._rng.random() < 0.25:
            repeated, single = {"8": EIGHT_IN_ROWS, "7": SEVEN_WITH_CENTRE}.get(rank, (repeated, single))
        pip = self._pip(suit, self._pip_px)
        reach_x = WIDTH / 2 - self._inset - self._pip_px * 0.6
        reach_y = HEIGHT / 2 - self._top - self._pip_px * 0.65
        for x, y in repeated + single:
            stamp(face, pip, WIDTH / 2 + x * reach_x, HEIGHT / 2 + y * reach_y, ink)
        for x, y in repeated:
            stamp(face, pip[::-1], WIDTH / 2 - x * reach_x, HEIGHT / 2 - y * reach_y, ink)

    def _draw_court(self, face: Image, rank: str, suit: str) -> None:
        # Another rank's figure now and then teaches that the index decides. V is a French jack but a Dutch queen.
        swap = self._letters[rank] != "V" and self._rng.random() < 0.35
        figure = self._courts[(pick(self._rng, "JQK") if swap else rank) + suit][20:-20, 30:-30]
        if self._rng.random() < 0.3:
            figure = figure[:, ::-1]
        if self._rng.random() < 0.5:
            figure = figure.copy()
            figure[40:-40] = recoloured(self._rng, figure[40:-40])
        self._fill_frame(face, figure)
        self._widen(face)

    def _widen(self, face: Image) -> None:
        """In Continental decks the picture's waist fills the card between the indices."""
        if self._wide_courts:
            x, y = round(self._inset), round(self._index_y + self._index_height / 2 + self._index_width * 1.2 + 6)
            if y < HEIGHT / 2 - 4:
                face[y:-y, 10:-10] = resized(face[y:-y, x:-x], WIDTH - 20, HEIGHT - 2 * y)

    def _draw_ace(self, face: Image, suit: str, ink: Colour) -> None:
        rng = self._rng
        if self._picture_aces:
            view = resized(pick(rng, self._parts.photographs), 100, 90)
            view = u8(cv2.addWeighted(view, 0.7, view, 0, rng.uniform(0, 110)))
            for _ in range(5):
                emblem = resized(pick(rng, self._parts.emblems), *rng.uniform(20, 60, 2))
                stamp(view, emblem, rng.uniform(10, 90), rng.uniform(10, 80), any_colour(rng, 0, 200))
            picture = np.vstack([view, view[::-1, ::-1]])
            if rng.random() < 0.5:
                sky = np.clip(clouds(rng, 100, 180, 9) + np.abs(np.linspace(-3, 3, 180))[:, None] - 1.5, 0, 1)
                picture = u8(picture + (255 - picture) * sky[..., None])
            self._fill_frame(face, picture)
            self._widen(face)
            if rng.random() < 0.5:
                cv2.circle(face, (WIDTH // 2, HEIGHT // 2), 24, PAPER, -1)
                stamp(face, self._pip(suit, 28), WIDTH / 2, HEIGHT / 2, ink)
        elif rng.random() < (0.85 if suit == "S" else 0.3):
            size = (WIDTH - 2 * self._inset) * rng.uniform(0.55, 1.15)
            if rng.random() < 0.5:
                stamp(face, resized(pick(rng, self._parts.emblems), size, size * 1.3), WIDTH / 2, HEIGHT / 2, ink)
                size *= rng.uniform(0.4, 0.9)
            stamp(face, self._pip(suit, size), WIDTH / 2, HEIGHT / 2 - 5, ink)
            stamp(face, resized(pick(rng, self._parts.emblems), size * 0.65, size * 0.65), WIDTH / 2, HEIGHT / 2, PAPER)
            for line in range(rng.integers(4)):
                words = resized(glyph(self._font, "PLAYING CARD CO"), rng.uniform(45, 85), 6)
                stamp(face, words, WIDTH / 2, HEIGHT / 2 + size * 0.6 + 9 * line, ink)
        else:
            stamp(face, self._pip(suit, self._pip_px * rng.uniform(0.7, 2)), WIDTH / 2, HEIGHT / 2, ink)

    def _fill_frame(self, face: Image, picture: Image) -> None:
        x, y = round(self._inset), round(self._top)
        face[y:-y, x:-x] = resized(picture, WIDTH - 2 * x, HEIGHT - 2 * y)


def picture_card(rng: Random, parts: Parts) -> Image:
    """A face with no rank: a Joker, or a card of a children's picture deck."""
    face = filled(WIDTH, HEIGHT, PAPER if rng.random() < 0.7 else any_colour(rng, 190))
    for shrink in (1, rng.uniform(0.5, 1)):
        emblem = resized(pick(rng, parts.emblems), rng.uniform(80, 125) * shrink, rng.uniform(90, 160) * shrink)
        stamp(face, emblem, WIDTH / 2, HEIGHT / 2, any_colour(rng, 0, 220))
    font, ink = pick(rng, parts.fonts), any_colour(rng, 0, 150)
    if rng.random() < 0.5:
        word = pick(rng, ["SNAP", "Lion", "Rules", "Tiger", "DUCK"])
        stamp(face, resized(glyph(font, word), 75, 18), WIDTH / 2, pick(rng, [22, HEIGHT - 22]), ink)
        return face
    step = rng.uniform(11, 18)
    for _ in range(2):
        for row, letter in enumerate("JOKER"):
            stamp(face, resized(glyph(font, letter), step * 0.8, step - 2), 14, 16 + row * step, ink)
        face = u8(cv2.flip(face, -1))
    return face
