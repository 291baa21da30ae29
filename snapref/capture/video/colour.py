"""From a video's YUV planes to ordinary blue-green-red, whatever its colour standard."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.frame import Image

# Codes of ITU-T H.273, as FFmpeg reports them.
_BT709, _BT2020 = 1, 9
_PQ, _HLG = 16, 18
_BT601_WEIGHTS = (0.299, 0.114)
_RED_AND_BLUE_WEIGHTS = {_BT709: (0.2126, 0.0722), _BT2020: (0.2627, 0.0593)}
_BT2020_TO_BT709 = np.array([[1.119, -0.101, -0.018], [-0.008, 1.133, -0.125], [-0.073, -0.588, 1.661]])
"""For linear light, in blue-green-red order. Applied after gamma it is near enough, and several times as fast."""
_KNEE = 0.8
"""The share of paper white above which HDR highlights are squeezed rather than clipped."""


class Colours:
    def __init__(self, matrix: int, transfer: int, *, full_range: bool) -> None:
        weights = _RED_AND_BLUE_WEIGHTS.get(matrix, _BT601_WEIGHTS)
        self._to_bgr = _yuv_to_bgr(*weights, full_range)
        self._tone_curve = _tone_curve(transfer) if transfer in (_PQ, _HLG) else None
        self._opencv_knows = weights == _BT601_WEIGHTS and not full_range and self._tone_curve is None

    def whole(self, planes: Sequence[Image]) -> Image:
        """Converts planes whose colour may be coarser than their brightness."""
        luma, *chroma = planes
        height, width = luma.shape
        if self._opencv_knows and chroma[0].shape == (height // 2, width // 2):
            return np.asarray(cv2.cvtColorTwoPlane(luma, cv2.merge(chroma), cv2.COLOR_YUV2BGR_NV12), np.uint8)
        return self.convert([luma, *(np.asarray(cv2.resize(plane, (width, height)), np.uint8) for plane in chroma)])

    def convert(self, planes: Sequence[Image]) -> Image:
        """Converts planes of one size."""
        image = cv2.transform(cv2.merge(planes), self._to_bgr)
        if self._tone_curve is not None:
            image = cv2.transform(cv2.LUT(image, self._tone_curve), _BT2020_TO_BT709)
        return np.asarray(image, np.uint8)


def _yuv_to_bgr(red: float, blue: float, full_range: bool) -> NDArray[np.float64]:
    green = 1 - red - blue
    u, v = 2 * (1 - blue), 2 * (1 - red)
    matrix = np.array([[1, u, 0], [1, -u * blue / green, -v * red / green], [1, 0, v]])
    if not full_range:
        matrix *= [255 / 219, 255 / 224, 255 / 224]
    return np.column_stack([matrix, -matrix @ [0 if full_range else 16, 128, 128]])


def _tone_curve(transfer: int) -> Image:
    """Phones film in HDR by default, which looks grey as it is. The curves are those of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 256)
    if transfer == _HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    else:
        root = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    light = nits / 203  # Paper white, by ITU-R BT.2408.
    light = np.where(light <= _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE)))
    return np.asarray(np.round(255 * light ** (1 / 2.4)), np.uint8)
