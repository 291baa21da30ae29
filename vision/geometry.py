"""Points and card outlines on the plan: the small, steadied picture in which motion is watched."""

import cv2
import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Outline = NDArray[np.float32]
"""Four corners, in order round the card."""
Mask = NDArray[np.uint8]
"""0 or 255 for each pixel."""
Window = tuple[slice, slice]


def centre_of(outline: Outline) -> Point:
    x, y = outline.mean(axis=0)
    return float(x), float(y)


def width_of(outline: Outline) -> float:
    sides = np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1)
    return float(min(sides[0] + sides[2], sides[1] + sides[3]) / 2)


def upright_card(centre: Point, width: float) -> Outline:
    return np.asarray(np.array([[-0.5, -0.7], [0.5, -0.7], [0.5, 0.7], [-0.5, 0.7]]) * width + centre, np.float32)


def overlap(first: Outline, second: Outline) -> float:
    """The share of the smaller outline that lies in the other."""
    hulls = [cv2.convexHull(outline) for outline in (first, second)]
    common, _ = cv2.intersectConvexConvex(hulls[0], hulls[1])
    return float(common / max(min(map(cv2.contourArea, hulls)), 1e-6))


def displacement(first: Outline, second: Outline) -> float:
    """How far a card's corners moved, on average and in card widths, whichever corner each outline starts at."""
    distances = np.linalg.norm(first[:, None] - second[None], axis=2)
    return float(distances.min(axis=1).mean() / width_of(first))


def window_round(point: Point, radius: float, shape: tuple[int, ...]) -> Window:
    """The square round a point, cut to the picture and never empty."""

    def span(middle: float, length: int) -> slice:
        start = min(max(round(middle - radius), 0), length - 1)
        return slice(start, max(min(round(middle + radius) + 1, length), start + 1))

    return span(point[1], shape[0]), span(point[0], shape[1])


class Footprint:
    """The pixels of the plan that an outline covers, perhaps grown about its centre."""

    def __init__(self, outline: Outline, shape: tuple[int, ...], grown: float = 1.0) -> None:
        centre = centre_of(outline)
        corners = (outline - centre) * grown + centre
        self.window = window_round(centre, float(np.abs(corners - centre).max()), shape)
        rows, columns = self.window
        filled = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
        cv2.fillConvexPoly(filled, np.rint(corners - (columns.start, rows.start)).astype(np.int32), (1,))
        self.inside = filled.astype(bool)

    def pixels(self, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.asarray(picture[self.window][self.inside])

    def share(self, mask: Mask) -> float:
        """How much of the footprint the mask holds."""
        pixels = self.pixels(mask)
        return int(np.count_nonzero(pixels)) / max(len(pixels), 1)
