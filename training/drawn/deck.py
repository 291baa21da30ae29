"""The project's own deck. No model is trained on it, so that films made with it show a deck that is new to them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from training.drawn.animals import draw_animal
from training.drawn.courts import BLUE, GOLD, INK, draw_figure
from training.drawn.glyphs import arc, path
from training.drawn.paint import Colour, floats, to_bytes
from training.drawn.pen import CARD_MM, PX_PER_MM, Pen
from vision.cards.reading import RANKS

SUITS = "SHDC"
BACK, JOKER = "back", "joker"
CORNER_MM = 3.5

_FOUR = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_SIX = (*_FOUR, (-1, 0), (1, 0))
_EIGHT_IN_COLUMNS = (*_FOUR, (-1, -1 / 3), (1, -1 / 3), (-1, 1 / 3), (1, 1 / 3))
PIP_PLACES: dict[str, tuple[tuple[float, float], ...]] = {
    "A": ((0, 0),),
    "2": ((0, -1), (0, 1)),
    "3": ((0, -1), (0, 0), (0, 1)),
    "4": _FOUR,
    "5": (*_FOUR, (0, 0)),
    "6": _SIX,
    "7": (*_SIX, (0, -0.5)),
    "8": (*_SIX, (0, -0.5), (0, 0.5)),
    "9": (*_EIGHT_IN_COLUMNS, (0, 0)),
    "10": (*_EIGHT_IN_COLUMNS, (0, -2 / 3), (0, 2 / 3)),
}


@dataclass(frozen=True)
class Brand:
    """How one maker's deck looks."""

    paper: Colour = (238, 243, 245)
    red: Colour = (42, 32, 205)
    black: Colour = (30, 26, 26)
    back: Colour = (140, 62, 30)
    index_mm: float = 8.0
    boldness: float = 0.15
    four_corners: bool = False
    pip_mm: float = 15.5
    seed: int = 0


def random_brand(rng: np.random.Generator) -> Brand:
    yellowing = rng.uniform(0, 16)
    return Brand(
        paper=(244 - yellowing, 245 - yellowing / 3, 245),
        red=(rng.uniform(25, 65), rng.uniform(20, 50), rng.uniform(175, 225)),
        back=((140, 62, 30), (44, 36, 180), (60, 110, 30), (50, 44, 44))[rng.integers(4)],
        index_mm=rng.uniform(6.8, 9),
        boldness=rng.uniform(0.13, 0.18),
        four_corners=bool(rng.random() < 0.3),
        pip_mm=rng.uniform(13.5, 16.5),
        seed=int(rng.integers(2**31)),
    )


def draw_card(name: str, brand: Brand) -> NDArray[np.uint8]:
    """A card such as "10H", a picture such as "P3", BACK or JOKER, upright, as blue, green, red and alpha."""
    if name.startswith("P"):
        return cut_card(draw_animal(int(name[1:])))
    pen = Pen(brand.paper)
    if name == BACK:
        _back(pen, brand)
    elif name == JOKER:
        _joker(pen, brand)
    else:
        _face(pen, name[:-1], name[-1], brand)
    return cut_card(pen.image)


def cut_card(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Gives a picture a card's size, round corners and slightly darker cut edge."""
    width, height = (int(side * PX_PER_MM) for side in CARD_MM)
    x, y = (np.abs(np.arange(n) + 0.5 - n / 2) - n / 2 + CORNER_MM * PX_PER_MM for n in (width, height))
    inside = CORNER_MM * PX_PER_MM - np.hypot(np.maximum(x, 0)[None, :], np.maximum(y, 0)[:, None])
    edge = floats(np.clip(0.72 + inside / 9, 0, 1))
    colour = cv2.resize(picture, (width, height), interpolation=cv2.INTER_CUBIC) * edge[..., None]
    return np.dstack([to_bytes(colour), to_bytes(255 * (inside + 0.5))])


def _face(pen: Pen, rank: str, suit: str, brand: Brand) -> None:
    ink = brand.red if suit in "HD" else brand.black
    for x in (-26.3, 26.3) if brand.four_corners else (-26.3,):
        pen.letter(rank, (x, -39.5 + brand.index_mm / 2), brand.index_mm, ink, brand.boldness)
        pen.suit(suit, (x, -37.6 + brand.index_mm * 1.4), brand.index_mm * 0.8, ink)
    if rank not in PIP_PLACES:
        rng = np.random.default_rng([brand.seed, RANKS.index(rank), SUITS.index(suit)])
        draw_figure(pen, rank, brand.red, brand.paper, rng)
        pen.line(path((-20.5, 1), (-20.5, -36.5), (20.5, -36.5), (20.5, 1)), BLUE)
        pen.suit(suit, (-14.6, -29), 11.5, ink)
    pen.double_head()
    size = {"AS": 34.0, "AH": 19.0, "AD": 19.0, "AC": 19.0}.get(rank + suit, brand.pip_mm)
    for x, y in PIP_PLACES.get(rank, ()):
        pen.suit(suit, (13 * x, 26.5 * y), size, ink, upside_down=y > 0)
    if rank + suit == "AS":
        pen.suit(suit, (0, -1), 23, brand.paper)
        pen.suit(suit, (0, -1), 19, ink)


def _back(pen: Pen, brand: Brand) -> None:
    pen.fill(path((-27.5, -40), (27.5, -40), (27.5, 40), (-27.5, 40)), brand.back)
    pen.line(path((-25.5, -38), (25.5, -38), (25.5, 38), (-25.5, 38)), brand.paper, closed=True)
    for x in np.linspace(-21, 21, 8):
        for y in np.linspace(-33, 33, 12):
            pen.line(path((x - 3, y), (x, y - 3), (x + 3, y), (x, y + 3)), brand.paper, 0.2, closed=True)
    for y in (-17, 17):
        pen.fill(arc(0, y, 11, 11), brand.back, brand.paper)
        for petal_x, petal_y in arc(0, y, 4.5, 4.5)[:-1:3]:
            pen.line(arc(petal_x, petal_y, 4.5, 4.5), brand.paper, 0.2)


def _joker(pen: Pen, brand: Brand) -> None:
    for n, letter in enumerate("JOKER"):
        pen.letter(letter, (-26.5, -37 + 6.2 * n), 4.4, brand.red, 0.18)
    pen.double_head()
    for x, colour in ((-15, brand.red), (0, GOLD), (15, BLUE)):
        tip = (x, -30 + abs(x) * 0.5)
        pen.fill(path((x / 3 - 4, -10), tip, (x / 3 + 4, -10)), colour, INK)
        pen.fill(arc(*tip, 1.8, 1.8), GOLD, INK)
        pen.fill(path((x / 3 - 5, 5), (x, 26 - abs(x) * 0.5), (x / 3 + 5, 5)), colour, INK)
    pen.fill(arc(0, -2, 8.5, 10), brand.paper, INK)
    pen.line(arc(0, -1, 5, 5, 20, 160), brand.red, 0.7)
    for x in (-3, 3):
        pen.fill(arc(x, -5, 0.9, 0.9), INK)
