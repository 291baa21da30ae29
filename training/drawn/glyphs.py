"""The deck's lettering and suit signs, as points in a box from -1 to 1, so that no font is needed."""

import numpy as np
from numpy.typing import ArrayLike

from training.drawn.paint import Floats, floats


def arc(x: float, y: float, across: float, down: float, start: float = 0, end: float = 360) -> Floats:
    """Part of an ellipse; angles are in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 24))
    return floats(np.stack([x + across * np.cos(angles), y + down * np.sin(angles)], axis=1))


def curve(*controls: tuple[float, float]) -> Floats:
    """A Bezier curve."""
    along = np.linspace(0, 1, 16)[:, None, None]
    points = floats(controls)[None]
    while points.shape[1] > 1:
        points = floats(points[:, :-1] * (1 - along) + points[:, 1:] * along)
    return points[:, 0]


def path(*parts: ArrayLike) -> Floats:
    return floats(np.vstack([floats(part) for part in parts]))


def _serif(x: float, y: float) -> Floats:
    return path((x - 0.32, y), (x + 0.32, y))


def _oblong(x: float, half: float) -> Floats:
    return path(arc(x, -0.55, half, 0.45, 180, 360), arc(x, 0.55, half, 0.45, 0, 180), (x - half, -0.55))


_SIX = (path(arc(0, -0.52, 0.85, 0.48, 325, 180), (-0.85, 0.4)), arc(0, 0.38, 0.85, 0.62))
LETTERS: dict[str, tuple[Floats, ...]] = {
    "A": (path((-0.8, 1), (0, -1), (0.8, 1)), path((-0.55, 0.45), (0.55, 0.45)), _serif(-0.8, 1), _serif(0.8, 1)),
    "2": (
        path(
            arc(0, -0.5, 0.82, 0.5, 180, 385),
            curve((0.7, -0.25), (0.3, 0.1), (-0.85, 0.4), (-0.85, 1)),
            (0.85, 1),
            (0.85, 0.7),
        ),
    ),
    "3": (path((-0.75, -0.75), (-0.75, -1), (0.8, -1), (-0.15, -0.2), arc(0, 0.39, 0.87, 0.61, 265, 515)),),
    "4": (path((0.45, 1), (0.45, -1), (-0.95, 0.45), (0.95, 0.45)), _serif(0.45, 1)),
    "5": (path((0.75, -1), (-0.7, -1), (-0.75, -0.08), arc(0, 0.36, 0.87, 0.64, 225, 512)),),
    "6": _SIX,
    "7": (path((-0.85, -0.68), (-0.85, -1), curve((0.85, -1), (0.2, -0.3), (-0.15, 0.3), (-0.15, 1))),),
    "8": (arc(0, -0.56, 0.72, 0.44), arc(0, 0.44, 0.87, 0.56)),
    "9": tuple(-stroke for stroke in _SIX),
    "10": (path((-1.15, -1), (-1.15, 1)), _oblong(0.5, 0.7)),
    "J": (path((0.5, -1), arc(-0.15, 0.55, 0.65, 0.45, 0, 185)), path((-0.05, -1), (1, -1))),
    "Q": (_oblong(0, 0.8), curve((-0.5, 0.4), (0.4, 0.2), (0.3, 1.2), (1.1, 1.08))),
    "K": (
        path((-0.7, -1), (-0.7, 1)),
        path((0.7, -1), (-0.7, 0.25)),
        path((-0.15, -0.2), (0.75, 1)),
        *(_serif(x, y) for x in (-0.7, 0.72) for y in (-1, 1)),
    ),
    "O": (_oblong(0, 0.8),),
    "E": (path((0.8, -1), (-0.7, -1), (-0.7, 1), (0.8, 1)), path((-0.7, 0), (0.4, 0))),
    "R": (path((-0.7, 1), (-0.7, -1), arc(0, -0.48, 0.8, 0.52, 270, 450), (-0.7, 0.04)), path((0, 0.04), (0.8, 1))),
}


def _symmetric(right_half: Floats) -> Floats:
    return path(right_half, right_half[::-1] * (-1, 1))


_HEART = _symmetric(
    path(curve((0, -0.5), (0.15, -1.2), (1, -1.15), (1, -0.4)), curve((1, -0.4), (1, 0.1), (0.3, 0.4), (0, 1)))
)
_STEM = _symmetric(path((0, 0), curve((0.06, 0), (0.06, 0.6), (0.15, 0.9), (0.4, 1))))
SUIT_SIGNS: dict[str, tuple[Floats, ...]] = {
    "H": (_HEART,),
    "D": (_symmetric(path(curve((0, -1.05), (0.38, -0.45), (0.9, 0)), curve((0.9, 0), (0.38, 0.45), (0, 1.05)))),),
    "S": (floats(_HEART * (0.95, -0.85) - (0, 0.17)), _STEM),
    "C": (
        arc(0, -0.57, 0.47, 0.44),
        arc(-0.55, 0.17, 0.47, 0.44),
        arc(0.55, 0.17, 0.47, 0.44),
        arc(0, 0, 0.25, 0.25),
        _STEM,
    ),
}
