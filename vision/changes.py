"""What the camera reports. Points are on the plan; times are when it happened, not when it was recognised."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.cards import RANKS, SUITS
from vision.geometry import Outline, Point, centre_of, width_of

CardProbs = NDArray[np.float32]
"""The probability of each card: a row for each of RANKS, a column for each of SUITS."""


def likeliest(chances: CardProbs) -> str:
    rank, suit = divmod(int(chances.argmax()), len(SUITS))
    return RANKS[rank] + SUITS[suit]


@dataclass(frozen=True, eq=False)
class Top:
    """A card that lies uncovered on the table. It keeps its id while it is only nudged."""

    id: int
    outline: Outline
    chances: CardProbs

    @property
    def at(self) -> Point:
        return centre_of(self.outline)

    @property
    def width(self) -> float:
        return width_of(self.outline)


@dataclass(frozen=True)
class Landing:
    """A card has come to rest, or to light: flipped, moved with its pile, or bared."""

    t: float
    top: Top
    hidden_since: float
    """A hand may have hidden it from this time on."""
    covers: tuple[int, ...] = ()
    """The tops that it has replaced."""
    arm: Point | None = None
    """Where the arm that brought it enters the picture."""
    bared: bool = False
    """It lies just where it lay before other cards covered it."""
    at_start: bool = False
    """It was already there in the first frame."""


@dataclass(frozen=True)
class Rereading:
    """A better view has changed what a card seems to be."""

    t: float
    top: Top


@dataclass(frozen=True)
class Clearing:
    """A top card has gone, and no other has taken its place."""

    t: float
    top: Top
    arm: Point | None
    """Where the arm that took it enters the picture."""


@dataclass(frozen=True)
class Touch:
    """A hand has arrived on the centre pile."""

    t: float
    sigma_s: float
    arm: Point
    speed: float
    """As it arrived, in card widths a second."""
    cover: float
    """How much of the top card was hidden just afterwards, from 0 to 1."""
    on_hands: bool
    """Another hand was on the pile just afterwards too."""


@dataclass(frozen=True)
class Hover:
    """A hand has stayed over the centre pile."""

    t: float
    arm: Point


Evidence = Landing | Rereading | Clearing | Touch | Hover
