"""Pictures from a low camera, stretched until their cards look as they would from above."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.cards import Reading
from vision.cards.reading import Floats
from vision.frame import Image
from vision.geometry import transformed

GUESSED_STRETCH = np.diag([1.0, 2.5])
"""For a camera 66 degrees off the vertical. The card finder allows for the rest from 55 to 75."""
_SHARP_CARD_PX = 110  # the card reader gains nothing from more


def read_stretched(image: Image, stretch: float, read: Callable[[Image], list[Reading]]) -> list[Reading]:
    """Reads a whole picture once it is `stretch` times as tall. The outlines are given in the picture as it was."""
    if stretch == 1:
        return read(image)
    taller = np.asarray(cv2.resize(image, None, None, 1, stretch), np.uint8)
    back = np.array([[1, 0, 0], [0, 1 / stretch, (1 / stretch - 1) / 2]])
    return [each.moved_by(back) for each in read(taller)]


class FacingCrop:
    """A square of `widths` card widths round `centre`, where cards are `card_px` wide, after a 2 by 2 `stretch`."""

    def __init__(self, image: Image, centre: Floats, card_px: float, stretch: np.ndarray, widths: float) -> None:
        self.card_px = min(card_px, _SHARP_CARD_PX)
        side, linear = round(widths * self.card_px), np.linalg.inv(stretch) * card_px / self.card_px
        self.centre = (side / 2, side / 2)
        self._to_picture = np.column_stack([linear, centre - linear @ self.centre])
        flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        warped = cv2.warpAffine(image, self._to_picture, (side, side), flags=flags, borderMode=border)
        self.image = np.asarray(warped, np.uint8)

    def to_picture(self, corners: Floats) -> Floats:
        """The same points in the whole picture."""
        return transformed(corners, self._to_picture)

    def in_picture(self, reading: Reading) -> Reading:
        """A reading of the crop, as one of the whole picture."""
        return reading.moved_by(self._to_picture)
