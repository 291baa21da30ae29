"""A pinhole camera. Points on the table are complex numbers: millimetres right and down from its middle."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.table import PicturePoint
from training.sim.options import Options

Matrix = NDArray[np.float64]

VIEW_MM = {2: 520, 3: 600, 4: 680, 5: 800, 6: 880, 7: 980, 8: 1080}
"""How much table the picture's height must take in, by the number of players."""
DISTANCE_IN_VIEWS = 1.4
"""For a webcam that sees 65 degrees across."""


class Camera:
    def __init__(self, options: Options) -> None:
        rng = options.rng("camera")
        self.view_mm = VIEW_MM[options.players] * rng.uniform(0.96, 1.04)
        self._aspect = options.width / options.height
        tilt = np.radians(rng.uniform(15, 30) if options.slant else rng.uniform(0, 3))
        axis = rng.choice((0, np.pi)) + rng.normal(0, 0.25)
        turn = np.array([tilt * np.cos(axis), tilt * np.sin(axis), rng.normal(0, 0.03)])
        lens = np.array([[DISTANCE_IN_VIEWS / self._aspect, 0, 0.5], [0, DISTANCE_IN_VIEWS, 0.5], [0, 0, 1]])
        self._rays = lens @ cv2.Rodrigues(turn)[0]
        self._middle = lens @ (0, 0, DISTANCE_IN_VIEWS * self.view_mm)

    def plane(self, z_mm: float = 0.0) -> Matrix:
        """From the level `z_mm` above the table to fractions of the picture."""
        matrix = np.array(self._rays, np.float64)
        matrix[:, 2] = self._middle - z_mm * self._rays[:, 2]
        return matrix

    def to_picture(self, at: complex, z_mm: float = 0.0) -> PicturePoint:
        x, y, w = self.plane(z_mm) @ (at.real, at.imag, 1)
        return PicturePoint(float(x / w), float(y / w))

    def to_table(self, point: tuple[float, float], z_mm: float = 0.0) -> complex:
        x, y, w = np.linalg.solve(self.plane(z_mm), (*point, 1))
        return complex(x / w, y / w)
