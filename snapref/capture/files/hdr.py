"""Turns high-dynamic-range pictures into ordinary ones. Phones record in HDR by default, which looks grey as it is."""

from functools import cache

import cv2
import numpy as np

from vision.frame import Image

_PQ, _HLG = 16, 18
"""The transfer functions' codes in ITU-T H.273, as FFmpeg reports them."""
_BT2020_TO_BT709 = np.array([[1.119, -0.101, -0.018], [-0.008, 1.133, -0.125], [-0.073, -0.588, 1.661]])
"""For linear light, in blue-green-red order. Applied after gamma it is near enough, and several times as fast."""
_KNEE = 0.8
"""The share of paper white above which highlights are squeezed rather than clipped."""


def tone_mapped(image: Image, transfer: int) -> Image:
    """The picture in ordinary brightness and colour. One whose transfer function is not HDR is returned as it is."""
    if transfer not in (_PQ, _HLG):
        return image
    return np.asarray(cv2.transform(cv2.LUT(image, _tone_curve(transfer)), _BT2020_TO_BT709), np.uint8)


@cache
def _tone_curve(transfer: int) -> Image:
    """The curves are those of ITU-R BT.2100."""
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
