"""Finds the table's plane from the shapes of the cards on it, so that the camera may stand at any angle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import acos, atan2, cos, degrees, radians

import numpy as np
from numpy.typing import NDArray

from vision.geometry import card_axes, width_of

CARD_WIDTH_MM = 63.0
LEAST_TILT = radians(38)
"""A camera that leans less counts as overhead. The card finder is trained on such views, and a narrow deck alone looks
like 25 degrees."""
FOCAL = 0.785
"""The focal length over the picture's long side, for a webcam that sees 65 degrees across. A different lens changes
little near the cards that the plane was found from."""
_MOST_TILT = radians(80)  # nothing can be read beyond, and the horizon is near
_MOST_ROLL = radians(30)  # a camera that stands on something is nearly upright

Vector = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class TablePlane:
    """How a table lies in a picture of this `size`. Points are in that picture's pixels."""

    size: tuple[int, int]
    card_width: float
    """In pixels, of a card amid those that were measured, if it were turned to face the camera."""
    normal: Vector | None = None
    """The direction that is up, in the camera's right, down and ahead. None for a camera that counts as overhead."""
    height_mm: float = 0.0
    """Of the lens above the table; unknown for a camera that counts as overhead."""
    foreshortening: float = 1.0
    """How long those cards look along the line of sight, as a share of their true length."""

    @staticmethod
    def of(outlines: Sequence[NDArray[np.float32]], size: tuple[int, int]) -> "TablePlane":
        """The plane that most of these cards lie in. Each outline starts along a short side."""
        overhead = TablePlane(size, float(np.median([width_of(each) for each in outlines])))
        slants, normals, heights = zip(*(overhead._pose(each) for each in outlines), strict=True)
        if (slant := float(np.median(slants))) < LEAST_TILT:
            return overhead
        leaning = np.array(slants) >= LEAST_TILT
        normal = np.median(np.array(normals)[leaning], axis=0)
        height_mm = float(np.median(np.array(heights)[leaning]))
        return TablePlane(size, overhead.card_width, normal / np.linalg.norm(normal), height_mm, cos(slant))

    @property
    def tilt(self) -> float:
        """Radians between the camera's aim and the vertical; 0 for one that counts as overhead."""
        return 0.0 if self.normal is None else acos(-self.normal[2])

    @property
    def tilt_degrees(self) -> int:
        """The same, for people to read."""
        return round(degrees(self.tilt))

    def width_at(self, point: tuple[float, float]) -> float:
        """The width in pixels of a card that lies at a point, across the line of sight."""
        return self.card_width if self.normal is None else float(self._local(point)[1][0] * CARD_WIDTH_MM)

    def facing(self, point: tuple[float, float]) -> Vector:
        """The 2 by 2 stretch that shows the table round a point as if from above."""
        if self.normal is None:
            return np.eye(2)
        axes, scales = self._local(point)
        return np.asarray(axes @ np.diag(scales[0] / scales) @ axes.T)

    def millimetres(self, first: tuple[float, float], second: tuple[float, float]) -> float:
        """The distance between two places on the table."""
        if self.normal is None:
            return float(np.hypot(*np.subtract(first, second))) * CARD_WIDTH_MM / self.card_width
        return float(np.linalg.norm(self._on_table(first) - self._on_table(second)))

    @cached_property
    def _focal_px(self) -> float:
        return FOCAL * max(self.size)

    def _ray(self, point: tuple[float, float] | Vector) -> Vector:
        ray = np.array([point[0] - self.size[0] / 2, point[1] - self.size[1] / 2, self._focal_px])
        return np.asarray(ray / np.linalg.norm(ray))

    def _pose(self, outline: NDArray[np.float32]) -> tuple[float, Vector, float]:
        """The angle at which one card is seen, which way is up if its far side is the higher, and the lens's height."""
        ray = self._ray(outline.mean(axis=0))
        right = np.cross((0, 1, 0), ray) / np.hypot(ray[0], ray[2])
        across_sight = np.array([right, np.cross(ray, right)])
        angles = np.array([across_sight @ self._ray(corner) for corner in outline], np.float32)
        axes, scales, _ = np.linalg.svd(card_axes(angles))
        squashed = axes[:, 1] * -np.sign(axes[1, 1])
        slant = acos(scales[1] / scales[0]) if scales[0] > 0 else 0.0
        upright = abs(atan2(squashed[0], -squashed[1])) <= _MOST_ROLL
        normal = np.sin(slant) * (squashed @ across_sight) - np.cos(slant) * ray
        return slant * upright, normal, CARD_WIDTH_MM * np.cos(slant) / max(scales[0], 1e-6)

    def _on_table(self, point: tuple[float, float]) -> Vector:
        """In millimetres from the lens. A point near or above the horizon is put as far off as cards can be."""
        assert self.normal is not None
        ray = self._ray(point)
        return ray * self.height_mm / max(-float(ray @ self.normal), np.cos(_MOST_TILT))

    def _local(self, point: tuple[float, float]) -> tuple[Vector, Vector]:
        """The directions in which the table is least and most foreshortened, and the pixels to a millimetre of each."""
        assert self.normal is not None
        x, y, z = self._on_table(point)
        to_pixels = np.array([[1, 0, -x / z], [0, 1, -y / z]]) * self._focal_px / z
        axes, scales, _ = np.linalg.svd(to_pixels @ (np.eye(3) - np.outer(self.normal, self.normal)))
        return axes[:, :2], np.maximum(scales, scales[0] * np.cos(_MOST_TILT))
