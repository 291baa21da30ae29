"""Seeks a card of a known size and shape on a pile, by its edges alone."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.cards.edges import EDGE_STEP
from vision.cards.reading import Floats
from vision.frame import Image

_CARD_CELLS, _CELL_PX = 28, 2  # edges are found at the size of the two together, and the card is tried at each cell
_REACH = 15  # cells by which the card's middle may lie from the place given
_DIRECTIONS, _STRETCHES, _ALONG = 24, 8, 5  # in half a turn; round an outline; points in each stretch
_ASKEW = 2  # directions by which an edge may differ from the outline
_HALF_CELLS = _REACH + _CARD_CELLS


class CardShape(NamedTuple):
    """A card's size and shape in a picture."""

    width: float
    """In pixels."""
    length: float
    """In widths."""
    is_round: bool


def sought(image: Image, centre: Floats, shape: CardShape) -> Floats:
    """The outline of this shape, near a place, that lies best on edges all the way round."""
    corners, (direction, y, x) = _outlines(round(shape.length, 1), shape.is_round)
    cell = shape.width / _CARD_CELLS
    windows = sliding_window_view(_edges(image, centre, cell), (2 * _REACH + 1,) * 2, axis=(1, 2))
    stretches = windows[direction, y, x].sum(axis=2, dtype=np.uint16)
    weaker = np.minimum(stretches[:, : _STRETCHES // 2], stretches[:, _STRETCHES // 2 :])  # of two opposite stretches
    fits = weaker.sum(axis=1, dtype=np.uint16) + 2 * weaker.min(axis=1)
    turn, down, across = np.unravel_index(fits.argmax(), fits.shape)
    return np.asarray(centre + cell * (corners[turn] + (across - _REACH, down - _REACH)), np.float32)


def _edges(image: Image, centre: Floats, cell: float) -> Image:
    """From 0 to 255, for each direction and each cell round a place, the strongest edge that runs about that way."""
    cells = 2 * _HALF_CELLS + 1
    side = cells * _CELL_PX
    crop = cv2.getRectSubPix(image, (round(cells * cell),) * 2, (float(centre[0]), float(centre[1])))
    crop = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA if len(crop) > 1.5 * side else cv2.INTER_LINEAR)
    edges, row = np.zeros(_DIRECTIONS * cells**2, np.uint8), np.arange(side) // _CELL_PX
    for channel in cv2.split(crop):
        across, down = (cv2.Sobel(channel, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
        step, angle = cv2.cartToPolar(across, down)
        direction = (angle * (_DIRECTIONS / np.pi) + 0.5).astype(np.int32) % _DIRECTIONS
        strength = (255 * step**2 / (step**2 + EDGE_STEP**2)).astype(np.uint8)
        np.maximum.at(edges, ((direction * cells + row[:, None]) * cells + row).ravel(), strength.ravel())
    wrapped = edges.reshape(_DIRECTIONS, -1)[np.arange(-_ASKEW, _DIRECTIONS + _ASKEW) % _DIRECTIONS]
    spread = cv2.dilate(wrapped, np.ones((2 * _ASKEW + 1, 1), np.uint8))[_ASKEW:-_ASKEW]
    return np.asarray(spread, np.uint8).reshape(_DIRECTIONS, cells, cells)


@cache
def _outlines(length: float, is_round: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each way that the card can lie: its corners, and the direction, row and column of each point round it."""
    corners = np.array([-1 - 1j * length, 1 - 1j * length, 1 + 1j * length, -1 + 1j * length]) * _CARD_CELLS / 2
    if is_round:
        normals = np.exp(2j * np.pi * np.arange(_STRETCHES * _ALONG) / (_STRETCHES * _ALONG))
        points, turns = normals * _CARD_CELLS / 2, np.ones(1)
    else:
        sides, along = np.roll(corners, -1) - corners, np.linspace(0.08, 0.92, 2 * _ALONG)
        points, normals = (corners[:, None] + sides[:, None] * along).ravel(), np.repeat(sides * 1j, len(along))
        turns = np.exp(1j * np.pi * np.arange(_DIRECTIONS // (2 if length == 1 else 1)) / _DIRECTIONS)
    points, normals, corners = (np.outer(turns, each) for each in (points, normals, corners))
    places = np.rint([np.angle(normals) * _DIRECTIONS / np.pi, points.imag + _CARD_CELLS, points.real + _CARD_CELLS])
    places[0] %= _DIRECTIONS
    return np.stack([corners.real, corners.imag], axis=-1), places.astype(int).reshape(3, -1, _STRETCHES, _ALONG)
