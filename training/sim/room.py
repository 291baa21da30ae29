"""What never moves: the table, the things left on it, and the floor and walls beyond its edge."""

import cv2
import numpy as np

from training.drawn.paint import Floats, any_colour, floats, smooth_noise, to_bytes
from training.sim import raster
from training.sim.camera import Camera, Matrix
from training.sim.material import Material
from training.sim.seating import TableShape
from training.sim.sprites import Pixels, Sprite

FAR_MM = 1e5
BACKDROP = (180, 320)


class Room:
    def __init__(self, material: Material, camera: Camera, shape: TableShape) -> None:
        self._shape, self._options = shape, material.options
        size = 2 * round(shape.half_depth_mm) + 8, 2 * round(shape.half_length_mm) + 8
        pixels = np.asarray(cv2.cvtColor(material.table(size), cv2.COLOR_BGR2BGRA), np.uint8)
        self._top = Sprite(pixels, complex(size[1], size[0]) / 2, 1.0)
        self._camera = camera

    def paint(self, on_table: Matrix, size: tuple[int, int], px_per_mm: float) -> tuple[Pixels, Floats]:
        """The picture, and the depth of the table at each pixel that shows it."""
        top = self._top if px_per_mm >= 1 else self._top.shrunk(px_per_mm)
        fine = 2 if self._camera.is_low else 1
        enlarged = np.array([[fine, 0, (fine - 1) / 2], [0, fine, (fine - 1) / 2], [0, 0, 1]])
        matrix = enlarged @ on_table @ top.placed(0, 1, 1j)
        large = cv2.warpPerspective(top.pixels, matrix, (fine * size[0], fine * size[1]), borderMode=cv2.BORDER_REFLECT)
        picture = np.asarray(cv2.resize(large, size, interpolation=cv2.INTER_AREA), np.uint8)
        columns, rows = np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32)[:, None]
        x, y, nearness = (a * columns + b * rows + c for a, b, c in floats(np.linalg.inv(on_table)))
        depth = 1 / np.maximum(nearness, 1 / FAR_MM)
        if self._shape.in_view:
            beyond = ~self._shape.holds(x * depth, y * depth)
            picture[beyond], depth[beyond] = cv2.resize(self._backdrop(), size)[beyond], FAR_MM
        return picture, floats(depth)

    def _backdrop(self) -> Pixels:
        """A floor, or a room with furniture and a window, out of focus."""
        rng = self._options.rng("backdrop")
        picture = to_bytes(floats(any_colour(rng)) * (0.7 + 0.06 * smooth_noise(rng, BACKDROP, 60, 9))[..., None])
        for _ in range(rng.integers(12) if self._camera.is_low else 0):
            left, top, width, height = (int(each) for each in rng.uniform((-20, -40, 8, 20), (320, 60, 90, 110)))
            cv2.rectangle(picture, (left, top), (left + width, top + height), any_colour(rng), cv2.FILLED)
        return np.asarray(cv2.cvtColor(cv2.blur(picture, (3, 3)), cv2.COLOR_BGR2BGRA), np.uint8)


def clutter(places: list[complex], rng: np.random.Generator) -> Floats:
    """Capsules for a mug, a piece of fruit or a pen at each place."""
    rows = np.zeros((len(places), raster.COLUMNS), np.float32)
    for row, at in zip(rows, places, strict=True):
        radius, top, length = ((38, 75, 0), (32, 32, 0), (6, 6, 140), (17, 17, 120))[rng.integers(4)]
        end = at + length * np.exp(1j * rng.uniform(0, 7))
        row[: raster.COLOUR] = at.real, at.imag, min(radius, top / 2), end.real, end.imag, top, radius, radius
        row[raster.COLOUR : raster.OWNER] = *any_colour(rng), *any_colour(rng), rng.choice((0, 14)), 0.03, 1
    return rows
