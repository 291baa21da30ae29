"""Small drawing tools shared by the scene makers."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from vision.cards.reading import Floats
from vision.frame import Image

Random = np.random.Generator
Colour = tuple[float, float, float]
T = TypeVar("T")


def pick(rng: Random, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def u8(picture: NDArray[Any]) -> Image:
    return np.asarray(picture if picture.dtype == np.uint8 else np.clip(picture, 0, 255), np.uint8)


def any_colour(rng: Random, low: float = 0, high: float = 255) -> Colour:
    colour = rng.uniform(low, high, 3)
    blue, green, red = colour + (colour.mean() - colour) * rng.random() ** 2
    return float(blue), float(green), float(red)


def filled(width: int, height: int, colour: Colour) -> Image:
    return u8(cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1))


def resized(picture: Image, width: float, height: float) -> Image:
    how = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_LINEAR
    return u8(cv2.resize(picture, (max(1, round(width)), max(1, round(height))), interpolation=how))


def clouds(rng: Random, width: int, height: int, cells: int) -> Floats:
    """Smooth noise of about unit spread."""
    coarse = rng.standard_normal((cells, cells), np.float32)
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)


@cache
def glyph(font: Path, text: str, stroke: int = 0) -> Image:
    """A tight mask of the text."""
    mask = Pillow.new("L", (80 * len(text) + 40, 130))
    ImageDraw.Draw(mask).text((15, 15), text, 255, ImageFont.truetype(font, 64), stroke_width=stroke)
    return np.array(mask.crop(mask.getbbox()))


def stamp(picture: Image, mask: Image, x: float, y: float, colour: Colour) -> None:
    """Inks the mask with its centre at (x, y)."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    mask = mask[max(0, -top) : max(0, picture.shape[0] - top), max(0, -left) : max(0, picture.shape[1] - left)]
    area = picture[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
    if mask.size:
        blend(area, filled(mask.shape[1], mask.shape[0], colour), mask.astype(np.float32) / 255)


def blend(area: Image, over: Image, alpha: cv2.typing.MatLike) -> None:
    area[:] = cv2.blendLinear(over, area, alpha, 1 - alpha)


def recoloured(rng: Random, picture: Image) -> Image:
    """Other hues, with white left white."""
    mix = np.eye(3)[rng.permutation(3)] * 0.8 + rng.dirichlet(np.ones(3), 3) * 0.2
    return u8(cv2.transform(picture, mix))


def bright_colour(rng: Random) -> Colour:
    """A printer's colour: any hue, seldom dull."""
    hsv = np.array([[(rng.uniform(0, 179), rng.uniform(70, 255), rng.uniform(130, 255))]], np.uint8)
    blue, green, red = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].tolist()
    return float(blue), float(green), float(red)


def paste(picture: Image, sprite: Image, x: float, y: float, size: float) -> None:
    """Lays a picture with alpha with its centre at (x, y) and its longer side `size` pixels long."""
    scale = size / max(sprite.shape[:2])
    sprite = resized(np.ascontiguousarray(sprite), sprite.shape[1] * scale, sprite.shape[0] * scale)
    left, top = round(x - sprite.shape[1] / 2), round(y - sprite.shape[0] / 2)
    sprite = sprite[max(0, -top) : max(0, len(picture) - top), max(0, -left) : max(0, picture.shape[1] - left)]
    area = picture[max(0, top) :, max(0, left) :][: sprite.shape[0], : sprite.shape[1]]
    if sprite.size:
        blend(area, np.ascontiguousarray(sprite[..., :3]), sprite[..., 3].astype(np.float32) / 255)
