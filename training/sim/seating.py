"""Who sits where, and where they keep their cards."""

import cmath
from dataclasses import dataclass

import numpy as np

from calibration.table import PicturePoint
from training.drawn.hands import Person, random_person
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


@dataclass(frozen=True)
class Chair:
    name: str
    person: Person
    at: PicturePoint
    """Where the arms enter the picture."""
    edge: complex
    """The same place, on the table."""
    forward: complex
    strong_side: complex
    """Towards the side of the hand that flips."""
    left_handed: bool
    pile: complex
    deck: complex

    @property
    def facing(self) -> float:
        """The angle of a card that is upright for this player."""
        return cmath.phase(self.forward * 1j)

    def shoulder(self, strong: bool = True) -> complex:
        return self.edge - self.forward * SHOULDER_BEYOND_EDGE_MM + self.strong_side * (90 if strong else -130)


def seat_players(options: Options, camera: Camera) -> list[Chair]:
    """Clockwise. Up to four players each take a side of the table."""
    rng = options.rng("seating")
    names = list(CHAIRS)[:: 2 if options.players <= 4 else 1]
    if options.players == 2 and rng.random() < 0.75:
        chosen = [int(side := rng.random() < 0.4), 2 + side]
    else:
        chosen = sorted(rng.choice(len(names), options.players, replace=False))
    return [_chair(names[n], options, camera, rng) for n in chosen]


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
