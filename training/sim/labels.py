"""What is true of the hands at a pile in any frame of a film."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.table import PicturePoint
from training.drawn.paint import Floats
from training.drawn.pen import CARD_MM
from training.sim.film import Film
from training.sim.stage import Contact, Limb
from vision.frame import Image

AT_PILE_MM = 130.0
"""From the top card's middle to the fingertips of a hand that counts as being at the pile."""
ON_PILE_MM = 100.0
"""And to the place of a contact with the pile. A slap that misses lands further off."""
FOREARM_MM = 70.0
"""From the wrist to the point that gives a forearm's direction."""
WAITS_WITHIN_MM, WAITS_BELOW_MM_S = 90.0, 130.0
_APPROACH_S = np.linspace(-0.12, 0, 7)
_ON_CARD = [complex(x, y) for x in (-24, -8, 8, 24) for y in (-24, -8, 8, 24)]


@dataclass(frozen=True)
class HandLabel:
    player: int
    forearm: PicturePoint
    waiting: bool
    contact: Contact | None
    """Its latest with the pile, or one that is about to be made."""


def hands_at(film: Film, t: float, pile: complex, ahead_s: float = 0.0) -> list[HandLabel]:
    """The hands at a pile. Contacts count from `ahead_s` before they are made."""
    labels = []
    for player, body in enumerate(film.bodies):
        for side, limb in enumerate(body.limbs):
            tips = limb.track.at(t).at
            if abs(tips - pile) > AT_PILE_MM:
                continue
            arm = body.at(t).arms[side]
            way = arm.elbow - arm.wrist
            forearm = _pictured(film, arm.wrist + way * FOREARM_MM / np.linalg.norm(way))
            still = abs(tips - limb.track.at(t - 0.1).at) < 0.1 * WAITS_BELOW_MM_S
            made = (
                each for each in reversed(film.script.stage.contacts) if each.limb is limb and each.t <= t + ahead_s
            )
            contact = next((each for each in made if abs(each.at - pile) <= ON_PILE_MM), None)
            labels.append(HandLabel(player, forearm, still and abs(tips - pile) < WAITS_WITHIN_MM, contact))
    return labels


def arrival_speed(limb: Limb, t: float) -> float:
    """The top speed just before a contact, downwards as well as along the table, in card widths a second."""
    places = [limb.track.at(t + each) for each in _APPROACH_S]
    steps = (np.hypot(abs(a.at - b.at), a.z - b.z) for a, b in pairwise(places))
    return float(max(steps) / (_APPROACH_S[1] - _APPROACH_S[0]) / CARD_MM[0])


def cover(film: Film, owners: Image, pile: complex) -> float:
    """The share of a pile's top card that people hide, in a frame whose `owners` are from `Film.labelled`."""
    x, y, depth = (
        film.camera.plane() @ np.array([(pile.real + each.real, pile.imag + each.imag, 1) for each in _ON_CARD]).T
    )
    rows, columns = (
        (part / depth * side).astype(int).clip(0, side - 1) for part, side in zip((y, x), owners.shape, strict=True)
    )
    return float((owners[rows, columns] > 0).mean())


def _pictured(film: Film, point: Floats) -> PicturePoint:
    return film.camera.to_picture(complex(point[0], point[1]), float(point[2]))
