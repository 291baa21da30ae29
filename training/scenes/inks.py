"""Prints an ordinary deck in other inks and on other paper: black cards, four-colour suits and tinted stock."""

from dataclasses import replace

import cv2
import numpy as np

from training.scenes.art import FACE_SIZE
from training.scenes.packs import Face, Pack
from training.scenes.paint import Colour, Random, any_colour, clouds, pick, u8
from vision.frame import Image

GREEN, BLUE, ORANGE = (50.0, 140.0, 20.0), (200.0, 85.0, 25.0), (20.0, 150.0, 235.0)
# The usual four-colour decks, and the German tournament's.
FOUR_COLOURS: list[dict[str, Colour]] = [{"D": BLUE, "C": GREEN}] * 3 + [
    {"D": BLUE},
    {"D": ORANGE, "C": BLUE},
    {"D": ORANGE, "S": GREEN},
]


def reprinted(rng: Random, pack: Pack) -> Pack:
    ways: list[type[_Black | _FourColours | _Tinted]] = [_Black, _Black, _FourColours, _FourColours, _Tinted]
    how = pick(rng, ways)(rng)
    printed = {face: replace(face, image=how.print(face)) for face in dict.fromkeys(pack.faces)}
    return replace(pack, faces=[printed[face] for face in pack.faces])


def _middle(face: Face) -> tuple[slice, slice]:
    """A court's figure, which may keep its colours; of any other card, nothing."""
    return np.s_[22:-22, 32:-32] if face.name[0] in "JQK" else np.s_[:0, :0]


class _Black:
    def __init__(self, rng: Random) -> None:
        self._paper = np.array(any_colour(rng, 8, pick(rng, [35, 35, 70])))
        self._ink = np.array(pick(rng, [(245, 245, 245), (245, 245, 245), (190, 190, 190), (90, 190, 225)]))
        self._keeps_figures, self._red = rng.random() < 0.4, rng.uniform(0.5, 1.05)

    def print(self, face: Face) -> Image:
        """Turns lightness round and keeps hue, so that red stays red."""
        blue, green, red = cv2.split(face.image)
        most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
        hue = cv2.subtract(face.image, cv2.merge([least] * 3))
        grey = cv2.transform(255 - most, np.column_stack([(self._ink - self._paper) / 255, self._paper]))
        image = u8(cv2.addWeighted(grey, 1, hue, self._red, 0))
        if self._keeps_figures:
            image[_middle(face)] = face.image[_middle(face)]
        return image


class _FourColours:
    def __init__(self, rng: Random) -> None:
        inks = pick(rng, FOUR_COLOURS)
        self._inks = {suit: np.clip(np.array(ink) + rng.normal(0, 22, 3), 0, 240) for suit, ink in inks.items()}
        self._keeps_figures = rng.random() < 0.5

    def print(self, face: Face) -> Image:
        if (ink := self._inks.get(face.name[-1])) is None:
            return face.image
        image = u8(cv2.transform(face.image[..., 1].copy(), np.column_stack([1 - ink / 255, ink])))
        if self._keeps_figures:
            image[_middle(face)] = face.image[_middle(face)]
        return image


class _Tinted:
    def __init__(self, rng: Random) -> None:
        cream, gold = (rng.uniform(170, 225), 238.0, 245.0), (110.0, 200.0, 235.0)
        weave = 1 + clouds(rng, *FACE_SIZE, 70)[..., None] * rng.uniform(0, 0.06)
        self._paper = u8(weave * pick(rng, [cream, cream, gold, any_colour(rng, 170)]))
        if rng.random() < 0.4:
            cv2.rectangle(self._paper, (0, 0), (FACE_SIZE[0] - 1, FACE_SIZE[1] - 1), any_colour(rng, 0, 120), 5)

    def print(self, face: Face) -> Image:
        return u8(cv2.multiply(face.image, self._paper, scale=1 / 255))
