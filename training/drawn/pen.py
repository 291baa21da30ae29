"""Drawing on a card, in millimetres from its middle."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from training.drawn.glyphs import LETTERS, SUIT_SIGNS
from training.drawn.paint import SUBPIXEL_BITS, Colour, fixed_point, floats

CARD_MM = (63.0, 88.0)
PX_PER_MM = 6.0


class Pen:
    def __init__(self, paper: Colour) -> None:
        self.image = np.full((int(CARD_MM[1] * PX_PER_MM), int(CARD_MM[0] * PX_PER_MM), 3), paper, np.uint8)

    def fill(self, points: ArrayLike, colour: Colour, edge: Colour | None = None) -> None:
        cv2.fillPoly(self.image, [self._pixels(points)], colour, cv2.LINE_AA, SUBPIXEL_BITS)
        if edge is not None:
            self.line(points, edge, closed=True)

    def line(self, points: ArrayLike, colour: Colour, width_mm: float = 0.3, closed: bool = False) -> None:
        thickness = max(1, round(width_mm * PX_PER_MM) - 1)
        cv2.polylines(self.image, [self._pixels(points)], closed, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def suit(self, suit: str, at: ArrayLike, height_mm: float, colour: Colour, upside_down: bool = False) -> None:
        scale = floats((0.44, -0.5 if upside_down else 0.5)) * height_mm
        for shape in SUIT_SIGNS[suit]:
            self.fill(shape * scale + floats(at), colour)

    def letter(self, letter: str, at: ArrayLike, height_mm: float, colour: Colour, boldness: float = 0.15) -> None:
        for stroke in LETTERS[letter]:
            self.line(stroke * floats((0.28, 0.5)) * height_mm + floats(at), colour, boldness * height_mm)

    def double_head(self) -> None:
        """Makes the lower half the upper one turned round."""
        half = len(self.image) // 2
        self.image[half:] = self.image[:half][::-1, ::-1]

    @staticmethod
    def _pixels(points: ArrayLike) -> NDArray[np.int32]:
        return fixed_point((floats(points) + floats(CARD_MM) / 2) * PX_PER_MM - 0.5)
