"""Where the camera would say that an arm enters the picture."""

import cmath

from training.evidence.dice import Dice
from training.evidence.layout import MIDDLE, edge_towards
from training.evidence.record import point
from vision.evidence import TablePoint

_SIGMA = 0.035  # radians about the middle of the picture, on top of the arm's own wandering
_STRAYED = 0.7  # radians, when the tracing runs into a neighbour's arm or a shadow


def traced(arm: complex, strayed: bool, dice: Dice) -> TablePoint:
    """The true place with the error of tracing it, which is large if the tracing has `strayed`."""
    turn = dice.gauss(0, _STRAYED if strayed else _SIGMA)
    return point(edge_towards(MIDDLE, (arm - MIDDLE) * cmath.rect(1, turn)))


def anywhere(dice: Dice) -> TablePoint:
    """For something that is no arm."""
    return point(edge_towards(MIDDLE, cmath.rect(1, dice.uniform(0, cmath.tau))))
