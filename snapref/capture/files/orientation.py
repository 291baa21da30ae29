"""Turns and mirrors a stored picture as its file's display matrix says."""

from dataclasses import dataclass

import av
import cv2
import numpy as np

from vision.frame import Image

_FLIP_CODES = {(True, False): 1, (False, True): 0, (True, True): -1}


@dataclass(frozen=True)
class Orientation:
    """One of the eight ways to show a picture: rows and columns may be swapped, and then either may be reversed."""

    swap: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @staticmethod
    def of(frame: av.VideoFrame) -> "Orientation":
        """The way that is nearest to the frame's display matrix."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return Orientation()
        # The matrix shows the stored point (x, y) at (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        swap = abs(b) + abs(c) > abs(a) + abs(d)
        return Orientation(swap, c < 0, b < 0) if swap else Orientation(swap, a < 0, d < 0)

    def apply(self, image: Image) -> Image:
        """The picture as it should be shown."""
        shown = cv2.transpose(image) if self.swap else image
        code = _FLIP_CODES.get((self.flip_x, self.flip_y))
        return np.asarray(shown if code is None else cv2.flip(shown, code), np.uint8)
