"""Small helpers shared by the drawings."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Colour = tuple[float, float, float]
"""Blue, green and red, from 0 to 255."""

SUBPIXEL_BITS = 4


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float32)


def to_bytes(values: ArrayLike) -> NDArray[np.uint8]:
    return np.asarray(np.clip(floats(values), 0, 255), np.uint8)


def fixed_point(points: ArrayLike) -> NDArray[np.int32]:
    """Points as OpenCV's drawing functions take them with `shift=SUBPIXEL_BITS`."""
    return np.asarray(np.round(floats(points) * 2**SUBPIXEL_BITS), np.int32)


def blur(field: ArrayLike, sigma: float) -> Floats:
    return floats(cv2.GaussianBlur(floats(field), (0, 0), max(sigma, 0.3)))


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], across: float, down: float | None = None) -> Floats:
    """Noise of about unit strength whose blotches are `across` pixels wide and `down` pixels high."""
    height, width = shape[:2]
    coarse = rng.standard_normal((int(height / (down or across)) + 2, int(width / across) + 2), np.float32)
    return floats(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC))


def mix(under: Floats, colour: ArrayLike, amount: ArrayLike) -> Floats:
    """Lays a colour, or a picture, over another by a per-pixel amount from 0 to 1."""
    return floats(under + (floats(colour) - under) * floats(amount)[..., None])


def any_colour(rng: np.random.Generator) -> Colour:
    """A colour that cloth might have, from black and white to vivid."""
    hsv = to_bytes([[[rng.uniform(0, 179), 255 * rng.uniform() ** 1.3, rng.uniform(30, 240)]]])
    blue, green, red = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0]
    return float(blue), float(green), float(red)
