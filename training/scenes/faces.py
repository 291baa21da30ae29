"""Invented decks: indices set in many fonts and languages, round pips and courts borrowed from real artwork."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import FACE_SIZE
from training.scenes.packs import Face, Pack, weighted
from training.scenes.paint import (
    Colour,
    Random,
    any_colour,
    clouds,
    filled,
    glyph,
    paste,
    pick,
    recoloured,
    resized,
    stamp,
    u8,
)
from vision.cards.reading import CARDS, RANKS, SUITS
from vision.frame import Image

WIDTH, HEIGHT = FACE_SIZE
PAPER = (255.0, 255.0, 255.0)
# Ace, jack, queen and king in English, French, German, Dutch, Swedish, Danish and Polish.
LETTERS = ["A J Q K"] * 11 + ["1 V D R", "A V D R", "1 V D R", "A B D K", "A B V H", "A B V H", "E Kn D K", "1 B D K"]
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
MISPRINTS = 2
"""Cards in a deck whose pips show another rank than their index, from which the reader learns to count."""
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
    subjects: Sequence[Image]
    """Drawings with alpha, which take the place of the courts in a children's deck."""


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
        english = self._letters["Q"] == "Q"
        self._continental = not english and not jumbo and rng.random() < 0.6
        self._wide_courts |= self._continental and rng.random() < 0.5
        # A small suit sign beside the index, or in the free corner, is no pip.
        self._extra_sign = pick(rng, [None] * 5 + ["beside", "beside", "corner"]) if english else None
        self._one_index = english and rng.random() < 0.15
        self._loose_pips = english and rng.random() < 0.15
        self._novelty = pick(rng, [""] * 10 + ["JQK", "JQK", "".join(RANKS)]) if english else ""
        self._flat_three = rng.random() < 0.4

    def pack(self) -> Pack:
        faces = [Face(card, self.face(card), self._letters.get(card[:-1], card[:-1])) for card in CARDS]
        for _ in range(0 if "2" in self._novelty else MISPRINTS):
            rank, pips = self._rng.choice(list(PIPS), 2, replace=False).tolist()
            card = rank + pick(self._rng, SUITS)
            faces.append(Face(card, self.face(card, pips), rank, pips))
        return Pack(weighted(faces))

    def face(self, card: str, pips: str | None = None) -> Image:
        rank, suit = card[:-1], card[-1]
        ink = self._red if suit in "HD" else self._black
        face = filled(WIDTH, HEIGHT, PAPER)
        if rank in self._novelty:
            size = (WIDTH - self._inset) * self._rng.uniform(0.65, 0.9)
            paste(face, pick(self._rng, self._parts.subjects), WIDTH / 2, HEIGHT / 2 + 8, size)
        elif rank in "JQK":
            self._draw_court(face, rank, suit)
        elif rank == "A":
            self._draw_ace(face, suit, ink)
        else:
            self._draw_pips(face, pips or rank, suit, ink)
        if self._framed or ((rank in "JQK" or (rank == "A" and self._picture_aces)) and self._rng.random() < 0.6):
            x, y = round(self._inset), round(self._top)
            x, y = (5, 5) if self._wide_courts and not self._framed else (x, y)
            cv2.rectangle(face, (x, y), (WIDTH - x, HEIGHT - y), any_colour(self._rng, 0, 160))
        for _ in range(1 if self._one_index else 2):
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
        mask = self._flat_topped_three() if text == "3" and self._flat_three else glyph(self._font, text, self._stroke)
        width = self._index_width * (1.2 if len(text) == 2 else {"1": 0.55, "J": 0.8}.get(text, 1))
        if text == "10" and self._rng.random() < 0.5:
            zero = glyph(self._font, "0", self._stroke)
            mask = np.pad(zero, ((0, 0), (zero.shape[1] * 2 // 3, 0)))
            mask[:, : zero.shape[1] // 3] = 255
        pip = self._pip(suit, self._index_width * self._rng.uniform(0.75, 1.05))
        court = rank in "JQK" and self._continental
        inward = 6 * court * self._wide_courts
        for x in [self._index_x + inward, WIDTH - self._index_x - inward][: 1 + self._four_indices]:
            stamp(face, resized(mask, width, self._index_height), x, self._index_y + inward, ink)
            stamp(face, pip, x, self._index_y + inward + (self._index_height + pip.shape[0]) / 2 + 3, ink)
        if court:
            x = self._inset + inward + 15
            stamp(face, self._pip(suit, 26), pick(self._rng, [x, x, WIDTH - x]), self._index_y + 18, ink)
        if self._extra_sign and not (self._four_indices and self._extra_sign == "corner"):
            sign = self._pip(suit, max(self._index_width * 1.15, self._pip_px * 0.7))
            x = self._index_x + width / 2 + sign.shape[1] * 0.9 if self._extra_sign == "beside" else WIDTH - 20
            stamp(face, sign, x, self._index_y, ink)

    def _flat_topped_three(self) -> Image:
        """Many printed decks have one, and few fonts. It is the top of a 7 on the bowl of a 3."""
        three = glyph(self._font, "3", self._stroke)
        height, width = three.shape
        waist, seven = round(0.42 * height), glyph(self._font, "7", self._stroke)
        top = resized(seven[: round(0.62 * len(seven))], 0.92 * width, waist)
        three[:waist] = 0
        three[:waist, : top.shape[1]] = top
        return three

    def _draw_pips(self, face: Image, rank: str, suit: str, ink: Colour) -> None:
        if self._loose_pips:
            self._scatter_pips(face, int(rank), suit, ink)
            return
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

    def _scatter_pips(self, face: Image, count: int, suit: str, ink: Colour) -> None:
        """All one way up, in no usual pattern."""
        size, low = self._pip_px * self._rng.uniform(1, 1.25), np.array([28, 30])
        places = np.empty((0, 2))
        for _ in range(count):
            tries = self._rng.uniform(low, np.array([WIDTH, HEIGHT]) - low, (14, 2))
            tries = tries[(tries[:, 0] > self._inset + 45) | (tries[:, 1] > self._index_height * 2 + 35)]
            room = np.linalg.norm(tries[:, None] - places, axis=2).min(axis=1, initial=size * 1.5)
            places = np.vstack([places, tries[room.argmax()]])
        for x, y in places:
            stamp(face, self._pip(suit, size), x, y, ink)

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
            if self._continental:  # the figure widens from its head to its waist
                for row in range(y - 16, HEIGHT // 2, 4):
                    margin = round(np.interp(row, (y - 16, y + 12), (x, 8)))
                    for rows in (
                        slice(row, min(row + 4, HEIGHT // 2)),
                        slice(max(HEIGHT - row - 4, HEIGHT // 2), HEIGHT - row),
                    ):
                        face[rows, margin:-margin] = resized(
                            face[rows, x:-x], WIDTH - 2 * margin, rows.stop - rows.start
                        )
            elif y < HEIGHT / 2 - 4:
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


class GiantIndexDeck:
    """A casino's or a low-vision deck: the rank is written large, and there is no pattern of pips."""

    def __init__(self, rng: Random, parts: Parts) -> None:
        self._rng, self._parts = rng, parts
        self._font, self._stroke, self._pips = pick(rng, parts.fonts), pick(rng, [0, 1, 2, 3]), pick(rng, parts.pips)
        self._layout = pick(rng, ["beside", "beside", "below", "below", "middle"])
        self._height = rng.uniform(52, 78) if self._layout != "middle" else rng.uniform(75, 125)
        self._width = min(self._height * rng.uniform(0.6, 0.95), 66 if self._layout != "middle" else 110)
        self._margin = rng.uniform(6, 15)
        self._filler = pick(rng, ["none", "none", "bars", "emblem", "sign"])
        self._inks = any_colour(rng, 0, 50), (rng.uniform(10, 70), rng.uniform(10, 65), rng.uniform(150, 245))

    def pack(self) -> Pack:
        return Pack([Face(rank + suit, self._face(rank, suit), rank) for rank in RANKS for suit in SUITS])

    def _face(self, rank: str, suit: str) -> Image:
        face, ink = filled(WIDTH, HEIGHT, PAPER), self._inks[suit in "HD"]
        text = glyph(self._font, rank, self._stroke)
        index = resized(text, self._width * {"10": 1.2, "J": 0.75}.get(rank, 1), self._height)
        sign = resized(self._pips[suit], min(self._width, 58), min(self._width, 58) * 1.12)
        x, y = self._margin + index.shape[1] / 2, self._margin + self._height / 2
        if self._layout == "middle":
            stamp(face, index, WIDTH / 2, HEIGHT / 2 - 22, ink)
            stamp(face, sign, WIDTH / 2, HEIGHT / 2 + self._height / 2 + 14, ink)
            index, sign, x, y = resized(text, 16, 24), resized(sign, 15, 17), 15, 20
        else:
            self._fill_middle(face, suit, ink)
        for _ in range(2):
            stamp(face, index, x, y, ink)
            if self._layout == "beside":
                stamp(face, sign, WIDTH - self._margin - sign.shape[1] / 2, y, ink)
            else:
                stamp(face, sign, x, y + (len(index) + len(sign)) / 2 + 5, ink)
            face = u8(cv2.flip(face, -1))
        return face

    def _fill_middle(self, face: Image, suit: str, ink: Colour) -> None:
        rng, size = self._rng, 46 if self._layout == "beside" else 22
        if self._filler == "bars":
            bars = u8(rng.integers(0, 2, pick(rng, [(1, 24), (9, 9)])) * 255)
            stamp(face, resized(bars, size, size), WIDTH / 2, HEIGHT / 2, self._inks[0])
        elif self._filler != "none":
            mask = self._pips[suit] if self._filler == "sign" else pick(rng, self._parts.emblems)
            stamp(face, resized(mask, size, size), WIDTH / 2, HEIGHT / 2, ink)


def joker(rng: Random, parts: Parts) -> Image:
    face = filled(WIDTH, HEIGHT, PAPER)
    if rng.random() < 0.4:
        paste(face, pick(rng, parts.subjects), WIDTH / 2, HEIGHT / 2, rng.uniform(80, 120))
    else:
        for shrink in (1, rng.uniform(0.5, 1)):
            emblem = resized(pick(rng, parts.emblems), rng.uniform(80, 115) * shrink, rng.uniform(90, 160) * shrink)
            stamp(face, emblem, WIDTH / 2, HEIGHT / 2, any_colour(rng, 0, 220))
    font, ink, step = pick(rng, parts.fonts), any_colour(rng, 0, 150), rng.uniform(11, 18)
    for _ in range(2):
        for row, letter in enumerate("JOKER"):
            stamp(face, resized(glyph(font, letter), step * 0.8, step - 2), 14, 16 + row * step, ink)
        face = u8(cv2.flip(face, -1))
    return face
