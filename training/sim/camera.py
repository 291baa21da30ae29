"""A pinhole camera. Points on the table are complex numbers: millimetres right and down from its middle."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.table import PicturePoint
from training.sim.options import Options

Matrix = NDArray[np.float64]

VIEW_MM = {2: 520, 3: 600, 4: 680, 5: 800, 6: 880, 7: 980, 8: 1080}
"""How much table the picture's height must take in from above, by the number of players."""
FOCAL_HEIGHTS = 1.4
"""The focal length in heights of the picture, for a webcam that sees 65 degrees across."""
STANDS_ON_TABLE = 45.0
"""Degrees off the vertical from which the camera stands at an empty seat, and does not hang over the table."""
NEAREST_MM = 60.0
SMALLER_TABLE_MM, LEAST_RIM_MM = 90.0, 300.0


class Camera:
    """`tilt` is in degrees off the vertical. `projection` takes x, y, height and 1 to fractions times depth."""

    def __init__(self, options: Options) -> None:
        rng, stand = options.rng("camera"), options.rng("stand")
        self.view_mm = VIEW_MM[options.players] * rng.uniform(0.96, 1.04)
        self.rim_mm = self.view_mm / 2 + stand.uniform(80, 150)
        """From the middle to the nearest edge of the table, where that is in the picture."""
        if options.small_table:
            self.rim_mm = max(self.rim_mm - SMALLER_TABLE_MM, LEAST_RIM_MM)
        self.tilt = rng.uniform(15, 30) if options.slant else rng.uniform(0, 3)
        self.tilt = stand.uniform(55, 70) if options.low else self.tilt
        self.tilt = self.tilt if options.tilt is None else options.tilt
        self.is_low = self.tilt >= STANDS_ON_TABLE
        tilt, axis = math.radians(self.tilt), rng.choice((0, np.pi)) + rng.normal(0, 0.25)
        self.focal, self.distance_mm = FOCAL_HEIGHTS, FOCAL_HEIGHTS * self.view_mm
        turn = cv2.Rodrigues(np.array([tilt * np.cos(axis), tilt * np.sin(axis), rng.normal(0, 0.03)]))[0]
        aim = np.eye(3)
        if self.is_low:
            self.focal = stand.uniform(1.1, 1.5)
            self.distance_mm = self.rim_mm * stand.uniform(1.05, 1.4) / math.sin(tilt)
            turn = cv2.Rodrigues(np.array([-tilt, 0, 0]))[0]
            aim = np.asarray(cv2.Rodrigues(stand.normal(0, (0.05, 0.06, 0.025)))[0], np.float64)
        self.pose: Matrix = aim @ np.column_stack([turn * (1, 1, -1), (0, 0, self.distance_mm)])
        """From x, y, height and 1 to millimetres right of, below and ahead of the lens."""
        lens = np.array([[self.focal * options.height / options.width, 0, 0.5], [0, self.focal, 0.5], [0, 0, 1]])
        self.projection: Matrix = lens @ self.pose

    def plane(self, z_mm: float = 0.0) -> Matrix:
        """From the level `z_mm` above the table to fractions of the picture."""
        return np.asarray(self.projection @ np.array([[1, 0, 0], [0, 1, 0], [0, 0, z_mm], [0, 0, 1]]), np.float64)

    def to_picture(self, at: complex, z_mm: float = 0.0) -> PicturePoint:
        """A place beside or behind the lens is put far outside the picture, on its own side."""
        x, y, depth = self.projection @ (at.real, at.imag, z_mm, 1)
        ahead = max(depth, NEAREST_MM)
        return PicturePoint(float(0.5 + (x - depth / 2) / ahead), float(0.5 + (y - depth / 2) / ahead))

    def to_table(self, point: tuple[float, float], z_mm: float = 0.0) -> complex:
        x, y, w = np.linalg.solve(self.plane(z_mm), (*point, 1))
        return complex(x / w, y / w)
