"""Table tops, and the heads that lean over them."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from training.drawn.paint import Colour, Floats, any_colour, floats, mix, smooth_noise, to_bytes

Size = tuple[int, int]
"""Rows and columns, at one pixel to the millimetre."""

HAIR_COLOURS = ((24, 24, 30), (34, 52, 82), (84, 140, 178), (40, 76, 150), (160, 162, 168))
HEAD_MM = (230, 170)


def _plain(size: Size, colour: Colour) -> Floats:
    return floats(np.broadcast_to(floats(colour), (*size, 3)))


def _wood(rng: np.random.Generator, size: Size, colour: Colour) -> Floats:
    rows = np.arange(size[0])[:, None]
    plank = rows // 135
    rings = np.sin(rows / 2.6 + 5 * smooth_noise(rng, size, 420, 38) + 40 * plank) ** 3
    shade = 1 + 0.04 * rings + 0.035 * smooth_noise(rng, size, 70, 1.6) + 0.035 * smooth_noise(rng, size, 300, 30)
    shade *= rng.uniform(0.92, 1.06, int(plank.max()) + 1)[plank] * np.where(rows % 135 == 0, 0.72, 1)
    return floats(_plain(size, colour) * shade[..., None] ** floats((1.35, 1.1, 0.85)))


def _woven(rng: np.random.Generator, cloth: Floats) -> Floats:
    threads = smooth_noise(rng, cloth.shape, 14, 1.2) + smooth_noise(rng, cloth.shape, 1.2, 14)
    return floats(cloth * (1 + 0.018 * threads + 0.02 * smooth_noise(rng, cloth.shape, 170))[..., None])


def _gingham(rng: np.random.Generator, size: Size) -> Floats:
    check = rng.uniform(14, 40)
    stripes = (np.arange(size[0])[:, None] // check % 2 + np.arange(size[1]) // check % 2) / 2
    return _woven(rng, mix(_plain(size, (222, 226, 228)), any_colour(rng), stripes))


def _flowered(rng: np.random.Generator, size: Size) -> Floats:
    cloth = np.full((*size, 3), any_colour(rng), np.uint8)
    colours = [any_colour(rng) for _ in range(3)]
    for n in range(size[0] * size[1] // 7000):
        x, y, petal = int(rng.integers(size[1])), int(rng.integers(size[0])), int(rng.uniform(9, 22))
        for angle in range(n, n + 180, 60):
            cv2.ellipse(cloth, (x, y), (petal, petal // 3), angle, 0, 360, colours[n % 3], -1, cv2.LINE_AA)
        cv2.circle(cloth, (x, y), petal // 4, colours[n % 3 - 1], -1, cv2.LINE_AA)
    return _woven(rng, floats(cloth))


def _marble(rng: np.random.Generator, size: Size) -> Floats:
    swirl = smooth_noise(rng, size, 260) + 0.25 * smooth_noise(rng, size, 60) + 0.05 * smooth_noise(rng, size, 9)
    return mix(_plain(size, (224, 226, 226)), (140, 140, 146), 0.55 * np.exp(-14 * np.abs(swirl)))


TOPS: dict[str, Callable[[np.random.Generator, Size], Floats]] = {
    "oak": lambda rng, size: _wood(rng, size, (84, 134, 180)),
    "pine": lambda rng, size: _wood(rng, size, (136, 184, 218)),
    "walnut": lambda rng, size: _wood(rng, size, (46, 68, 104)),
    "baize": lambda rng, size: _woven(rng, _plain(size, (72, 112, 34))),
    "cloth": lambda rng, size: _woven(rng, _plain(size, any_colour(rng))),
    "white": lambda rng, size: _woven(rng, _plain(size, (226, 229, 230))),
    "gingham": _gingham,
    "flowered": _flowered,
    "marble": _marble,
}


def draw_table(top: str, size: Size, rng: np.random.Generator) -> NDArray[np.uint8]:
    return to_bytes(TOPS[top](rng, size))


def draw_head(shirt: Colour, rng: np.random.Generator) -> NDArray[np.uint8]:
    """The crown of a head above its shoulders, facing up, with alpha, at one pixel to the millimetre."""
    size = (700, 400)
    y, x = np.ogrid[: size[0], : size[1]]
    across, down = (x - 200) / (HEAD_MM[1] / 2), (y - HEAD_MM[0] / 2 - 5) / (HEAD_MM[0] / 2)
    angle = np.arctan2(down - 0.3, across) + 0.35 * np.hypot(across, down)
    strands = rng.standard_normal(400)[(angle * 400 / (2 * np.pi)).astype(int) % 400]
    out = np.hypot(across, down) * (1 + 0.012 * strands)
    sheen = 1.1 - 0.45 * out**2 + 0.12 * strands + 0.3 * np.exp(-(((out - 0.5) / 0.15) ** 2))
    hair = floats(HAIR_COLOURS[rng.integers(len(HAIR_COLOURS))]) * sheen[..., None]
    body = np.hypot((x - 200) / 190, np.minimum(y - 330, 0) / 130)
    cloth = _woven(rng, _plain(size, shirt)) * (1 - 0.4 * body**2)[..., None]
    cover = np.clip((1 - out) * 30, 0, 1)
    return to_bytes(np.dstack([mix(floats(cloth), hair, cover), 255 * np.maximum(cover, (1 - body) * 60)]))
