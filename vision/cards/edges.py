"""Fits an outline to the edges in the picture, and says how much of it they bear out.

Only the top card of a pile has an edge all the way round. The nets see that too, but on piles of borderless, square
or round picture cards they often take in a strip of the card below.
"""

from functools import cache

import cv2
import numpy as np

from vision.cards.reading import Floats, FoundCard
from vision.frame import Image

_CARD_PX, _REACH = 56, 7  # the card is flattened to this width, and an edge is sought so many pixels each way
_ALONG = 20  # places on each side of a card; a round one has four times as many
EDGE_STEP = 9.0  # the step in levels, across one pixel, that counts as half an edge
_MOVE_COST = 0.012  # the share of an edge that it must gain for each pixel that it moves
_MARGIN = _REACH + 3
_SHIFTS = np.arange(-_REACH, _REACH + 1)


def snapped(image: Image, corners: Floats, is_round: bool) -> tuple[Floats, float]:
    """The outline moved onto the nearest edges, and from 0 to 1 how well its weakest stretch lies on one."""
    side = np.array([_CARD_PX, _CARD_PX], np.float32)
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * side + _MARGIN
    onto, size = cv2.getPerspectiveTransform(np.ascontiguousarray(corners), frame), _CARD_PX + 2 * _MARGIN + 1
    over = max(1, min(3, round(FoundCard(corners, 1).width / _CARD_PX)))
    enlarge = np.array([(over, 0, (over - 1) / 2), (0, over, (over - 1) / 2), (0, 0, 1)])
    flat = cv2.warpPerspective(image, enlarge @ onto, (size * over,) * 2, borderMode=cv2.BORDER_REPLICATE)
    flat = cv2.resize(flat, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32)
    fitted, support = _fit_circle(flat, frame) if is_round else _fit_sides(flat)
    back = cv2.perspectiveTransform(np.asarray(fitted, np.float32)[None], cv2.invert(onto)[1])[0]
    return np.asarray(back, np.float32), support


def _edge_strength(profiles: np.ndarray) -> np.ndarray:
    """From 0 to 1 at each shift, for profiles that run outwards. An edge that crosses the outline does not count."""
    across = np.abs(profiles[2:] - profiles[:-2]).max(axis=-1) / 2
    along = np.abs(np.gradient(profiles[1:-1], axis=-2)).max(axis=-1)
    step = np.maximum(across - 0.5 * along, 0) ** 2
    return np.asarray(step / (step + EDGE_STEP**2))


def _fit_sides(flat: np.ndarray) -> tuple[np.ndarray, float]:
    places, lines, costs = _lines()
    middle, found, supports = _MARGIN + _CARD_PX / 2, [], []
    for turn in range(4):
        profiles = np.rot90(flat, turn)[_MARGIN + _REACH + 1 : _MARGIN - _REACH - 2 : -1, places]
        strength = _edge_strength(profiles)[lines[1], np.arange(_ALONG)]
        best = int((strength.mean(axis=1) - costs).argmax())
        supports += [strength[best, : _ALONG // 2].mean(), strength[best, _ALONG // 2 :].mean()]
        ends = (np.array([-1, 1]) * _CARD_PX / 2 - 1j * (_CARD_PX / 2 + lines[0][best])) * 1j**turn
        found.append(np.cross(*np.column_stack([ends.real + middle, ends.imag + middle, np.ones(2)])))
    crossings = np.cross(np.roll(found, 1, axis=0), found)
    return crossings[:, :2] / crossings[:, 2:], _weakest(np.array(supports))


def _fit_circle(flat: np.ndarray, frame: Floats) -> tuple[np.ndarray, float]:
    places, (moves, rows), costs = _circles()
    strength = _edge_strength(cv2.remap(flat.astype(np.float32), places, None, cv2.INTER_LINEAR))
    strength = strength[rows, np.arange(4 * _ALONG)]
    best = int((strength.mean(axis=1) - costs).argmax())
    x, y, grown = moves[best]
    middle = frame.mean(axis=0)
    return middle + (x, y) + (frame - middle) * (1 + 2 * grown / _CARD_PX), _weakest(
        strength[best].reshape(8, -1).mean(1)
    )


def _weakest(stretches: np.ndarray) -> float:
    return float(np.sort(stretches)[:4].mean())


@cache
def _lines() -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray], np.ndarray]:
    """The columns that are sampled; each line's shift at its two ends and its row in each column; its cost."""
    along = np.linspace(0.08, 0.92, _ALONG)
    ends = np.array([(a, b) for a in _SHIFTS for b in _SHIFTS if abs(a - b) <= _REACH])
    rows = np.rint(ends[:, :1] * (1 - along) + ends[:, 1:] * along).astype(int) + _REACH
    return np.rint(_MARGIN + along * _CARD_PX).astype(int), (ends, rows), _MOVE_COST * 2 * np.abs(ends).mean(axis=1)


@cache
def _circles() -> tuple[Floats, tuple[np.ndarray, np.ndarray], np.ndarray]:
    """Where the profiles are sampled; each circle's move and growth and its row at each angle; its cost."""
    ways = np.exp(2j * np.pi * np.arange(4 * _ALONG) / (4 * _ALONG))
    places = (_CARD_PX / 2 + np.arange(-_REACH - 1, _REACH + 2))[:, None] * ways
    moves = np.array(
        [(x, y, r) for x in _SHIFTS for y in _SHIFTS for r in _SHIFTS if np.hypot(x, y) + abs(r) <= _REACH]
    )
    rows = np.rint(moves[:, :1] * ways.real + moves[:, 1:2] * ways.imag + moves[:, 2:]).astype(int) + _REACH
    points = np.stack([places.real, places.imag], axis=-1) + _MARGIN + _CARD_PX / 2
    return points.astype(np.float32), (moves, rows), _MOVE_COST * np.linalg.norm(moves, axis=1)
