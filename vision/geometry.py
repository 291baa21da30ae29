"""Outlines and masks in the working frame: the small, stabilised picture in which the table is watched.

Places in the working frame are `TablePoint` and `Outline`. Those in the camera's whole picture are `PicturePixels`.
Only a `Registration` turns one into the other.
"""

from dataclasses import dataclass
from math import hypot
from typing import NewType

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.evidence import TablePoint

Outline = NewType("Outline", NDArray[np.float32])
"""A card's four corners in the working frame, in order round it."""
PicturePixels = NewType("PicturePixels", NDArray[np.float32])
"""Rows of x and y in the camera's whole picture."""
Affine = NDArray[np.float64]
"""A 2 by 3 matrix."""
Mask = NDArray[np.uint8]
"""0 or 255 for each pixel."""
Window = tuple[slice, slice]
"""Rows and columns."""

CARD_LENGTH = 1.4
"""In card widths."""
_SLANTED = 0.8  # the foreshortening at 37 degrees; less than that may be only a deck of another shape


@dataclass(frozen=True, eq=False)
class Registration:
    """Where the working frame lies in one whole picture."""

    matrix: Affine

    def to_picture(self, points: Outline | list[TablePoint]) -> PicturePixels:
        """The same places in the whole picture."""
        return PicturePixels(transformed(points, self.matrix))

    def to_outline(self, corners: PicturePixels) -> Outline:
        """The same corners in the working frame."""
        return Outline(transformed(corners, np.asarray(cv2.invertAffineTransform(self.matrix), np.float64)))

    def to_point(self, pixels: PicturePixels) -> TablePoint:
        """The middle of these pixels in the working frame."""
        return centre_of(self.to_outline(pixels))


def transformed(points: ArrayLike, matrix: Affine) -> NDArray[np.float32]:
    """Rows of x and y after an affine map."""
    return np.asarray(np.reshape(points, (-1, 2)) @ matrix[:, :2].T + matrix[:, 2], np.float32)


def centre_of(outline: Outline) -> TablePoint:
    """The mean of the corners."""
    x, y = outline.mean(axis=0)
    return TablePoint(float(x), float(y))


def card_axes(outline: NDArray[np.float32]) -> NDArray[np.float64]:
    """A matrix whose columns are one card width across a card and along it. The outline starts along a short side."""
    across, along = outline[1] - outline[0] + outline[2] - outline[3], outline[3] - outline[0] + outline[2] - outline[1]
    return np.column_stack([across / 2, along / 2 / CARD_LENGTH]).astype(np.float64)


def width_of(outline: NDArray[np.float32]) -> float:
    """The mean of the two short sides; or for a card that is seen at a slant, what that would be if it were not."""
    sides = np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1)
    short = float(min(sides[0] + sides[2], sides[1] + sides[3]) / 2)
    axes = card_axes(outline)
    (a, b), (c, d) = axes.tolist()
    turned, mirrored = hypot(a + d, b - c) / 2, hypot(a - d, b + c) / 2
    most, least = turned + mirrored, abs(turned - mirrored)  # the singular values
    return most if least < _SLANTED * most else short


def upright_card(centre: TablePoint, width: float) -> Outline:
    """The outline of a card of the usual shape whose long sides run down the picture."""
    return Outline(
        np.asarray(np.array([[-0.5, -0.7], [0.5, -0.7], [0.5, 0.7], [-0.5, 0.7]]) * width + centre, np.float32)
    )


def overlap(first: NDArray[np.float32], second: NDArray[np.float32]) -> float:
    """The share of the smaller of two convex outlines that lies in the other, in any one system of coordinates."""
    common, _ = cv2.intersectConvexConvex(first, second)
    return float(common / max(1.0, min(cv2.contourArea(first), cv2.contourArea(second))))


def displacement(first: Outline, second: Outline) -> float:
    """How far a card's corners moved, on average and in card widths, whichever corner each outline starts at."""
    distances = np.linalg.norm(first[:, None] - second[None], axis=2)
    return float(distances.min(axis=1).mean() / width_of(first))


def window_round(point: tuple[float, float], radius: float, shape: tuple[int, ...]) -> Window:
    """The square round a point, cut to the picture and never empty."""

    def span(middle: float, length: int) -> slice:
        start = min(max(round(middle - radius), 0), length - 1)
        return slice(start, max(min(round(middle + radius) + 1, length), start + 1))

    return span(point[1], shape[0]), span(point[0], shape[1])


def filled(outline: Outline, window: Window, grown: float = 1.0) -> NDArray[np.bool_]:
    """Which pixels of a window an outline covers, once it is scaled about its centre by `grown`."""
    centre, (rows, columns) = centre_of(outline), window
    corners = (outline - centre) * grown + centre - (columns.start, rows.start)
    inside = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
    cv2.fillConvexPoly(inside, np.rint(corners).astype(np.int32), (1,))
    return inside.astype(bool)


class Footprint:
    """The pixels of the working frame that an outline covers, once it is scaled about its centre by `grown`."""

    def __init__(self, outline: Outline, shape: tuple[int, ...], grown: float = 1.0) -> None:
        centre = centre_of(outline)
        self.window = window_round(centre, grown * float(np.abs(outline - centre).max()), shape)
        self.inside = filled(outline, self.window, grown)

    def pixels(self, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The picture's values inside the footprint, one row for each pixel."""
        return np.asarray(picture[self.window][self.inside])

    def share(self, mask: Mask) -> float:
        """How much of the footprint the mask holds, from 0 to 1."""
        pixels = self.pixels(mask)
        return int(np.count_nonzero(pixels)) / max(len(pixels), 1)
