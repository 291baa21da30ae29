"""Who sits where, and where they keep their cards."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.seats import edge_beyond
from calibration.table import PicturePoint
from training.drawn.hands import Person, random_person
from training.drawn.paint import Floats
from training.sim.camera import Camera
from training.sim.motion import unit
from training.sim.options import Options

CHAIRS: dict[str, PicturePoint] = {
    "north": PicturePoint(0.5, 0.0),
    "northeast": PicturePoint(0.8, 0.0),
    "east": PicturePoint(1.0, 0.5),
    "southeast": PicturePoint(0.8, 1.0),
    "south": PicturePoint(0.5, 1.0),
    "southwest": PicturePoint(0.2, 1.0),
    "west": PicturePoint(0.0, 0.5),
    "northwest": PicturePoint(0.2, 0.0),
}
SHOULDER_BEYOND_EDGE_MM = 330.0
HANDS_INSIDE_RIM_MM = 110.0
CHEST_HEIGHT_MM = 120.0
CAMERA_SEAT = math.radians(50)
"""Nobody sits within this angle of a camera that stands on the table."""


@dataclass(frozen=True)
class TableShape:
    """From an ellipse, with a `squareness` of 2, to an oblong with round corners."""

    half_length_mm: float
    half_depth_mm: float
    squareness: float = 2.0
    in_view: bool = True
    """Otherwise the table fills the picture."""

    def rim(self, way: complex) -> complex:
        """The table's edge, in a direction from its middle."""
        x, y = abs(way.real) / self.half_length_mm, abs(way.imag) / self.half_depth_mm
        return complex(way / (x**self.squareness + y**self.squareness) ** (1 / self.squareness))

    def holds(self, x: Floats, y: Floats) -> NDArray[np.bool_]:
        across, down = np.abs(x) / self.half_length_mm, np.abs(y) / self.half_depth_mm
        return np.asarray(across**self.squareness + down**self.squareness <= 1)


def table_shape(options: Options, camera: Camera) -> TableShape:
    if options.close_seats or options.small_table or camera.is_low:
        rng = options.rng("table shape")
        return TableShape(camera.rim_mm * rng.uniform(1, 1.25), camera.rim_mm, float(rng.choice((2, 3, 6))))
    corners = [camera.to_table((x, y)) for x in (0, 1) for y in (0, 1)]
    return TableShape(max(abs(at.real) for at in corners), max(abs(at.imag) for at in corners), in_view=False)


@dataclass(frozen=True)
class Chair:
    name: str
    person: Person
    at: PicturePoint
    """Where the player is in the picture, or where their arms enter it."""
    edge: complex
    """Where the player's part of the table begins."""
    forward: complex
    strong_side: complex
    """Towards the side of the hand that flips."""
    left_handed: bool
    pile: complex
    deck: complex
    setback_mm: float = SHOULDER_BEYOND_EDGE_MM
    """From `edge` to the body."""
    holds_deck: bool = False

    @property
    def body(self) -> complex:
        return self.edge - self.forward * self.setback_mm

    @property
    def facing(self) -> float:
        """The angle of a card that is upright for this player."""
        return cmath.phase(self.forward * 1j)

    def shoulder(self, strong: bool = True) -> complex:
        return self.body + self.strong_side * (90 if strong else -130)


def seat_players(options: Options, camera: Camera) -> list[Chair]:
    """Clockwise. Up to four players each take a side of the table."""
    rng = options.rng("seating")
    if (shape := table_shape(options, camera)).in_view:
        return _close_chairs(shape, options, camera, rng)
    names = list(CHAIRS)[:: 2 if options.players <= 4 else 1]
    if options.players == 2 and rng.random() < 0.75:
        chosen = [int(side := rng.random() < 0.4), 2 + side]
    else:
        chosen = sorted(rng.choice(len(names), options.players, replace=False))
    return [_chair(names[n], options, camera, rng) for n in chosen]


def _close_chairs(shape: TableShape, options: Options, camera: Camera, rng: np.random.Generator) -> list[Chair]:
    """Evenly round the table, give or take. The chairs are named in order, wherever they stand."""
    count, chairs = options.players, []
    first, arc = rng.uniform(0, math.tau), math.tau
    if camera.is_low:
        first, arc = math.pi / 2 + CAMERA_SEAT, math.tau - 2 * CAMERA_SEAT
    for number, name in enumerate(list(CHAIRS)[:count]):
        way = cmath.rect(1, first + arc * (number + 0.5 + rng.uniform(-0.22, 0.22) * min(1, 4 / count)) / count)
        forward, left_handed = -way * cmath.rect(1, rng.normal(0, 0.1)), bool(rng.random() < 0.15)
        edge, side = shape.rim(way) - way * HANDS_INSIDE_RIM_MM, forward * (-1j if left_handed else 1j)
        pile = edge + forward * rng.uniform(70, 100) - side * rng.uniform(10, 40)
        deck = pile - forward * rng.uniform(40, 70) + side * rng.uniform(100, 115)
        if holds := options.decks_in_hand and rng.random() < 0.6:
            deck = edge - forward * 30 - side * 20
        setback = HANDS_INSIDE_RIM_MM + rng.uniform(*(-10, 100) if options.small_table else (110, 200))
        at = camera.to_picture(edge - forward * setback, CHEST_HEIGHT_MM)
        at = at if max(abs(part - 0.5) for part in at) < 0.5 else edge_beyond(at, camera.to_picture(0))
        at = PicturePoint(round(at.x, 3), round(at.y, 3))
        chairs.append(Chair(name, random_person(rng), at, edge, forward, side, left_handed, pile, deck, setback, holds))
    return chairs


def _chair(name: str, options: Options, camera: Camera, rng: np.random.Generator) -> Chair:
    x, y = CHAIRS[name]
    at_an_end = y == 0.5
    shift = rng.uniform(-1, 1) * (0.06 if options.players <= 4 else 0.02)
    at = (x, round(y + shift, 3)) if at_an_end else (round(x + shift, 3), y)
    edge = camera.to_table(at)
    opposite = camera.to_table((0.5, at[1]) if at_an_end else (at[0], 0.5))
    forward = unit(unit(opposite - edge) + 0.25 * unit(-edge))
    left_handed = bool(rng.random() < 0.15)
    side = forward * (-1j if left_handed else 1j)
    reach_mm = abs(opposite - edge) * rng.uniform(0.38, 0.46)
    pile = edge + forward * reach_mm - side * rng.uniform(0, 30)
    deck = pile - forward * rng.uniform(15, 40) + side * rng.uniform(100, 125)
    in_hand = rng.random() < 0.6
    if options.decks_in_hand and in_hand:
        deck = edge - forward * 95 + side * 40
    return Chair(name, random_person(rng), PicturePoint(*at), edge, forward, side, left_handed, pile, deck)
