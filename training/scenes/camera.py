"""What light, a cheap lens and compression do to a picture."""

import cv2
import numpy as np

from training.scenes.canvas import streak
from training.scenes.paint import Random, blend, clouds, filled, pick, u8
from vision.cards.reading import Floats
from vision.frame import Image


def add_glare(picture: Image, at: Floats, radius: float, strength: float) -> Floats:
    """A lamp's reflection; above a strength of 1 its middle hides the print altogether. Returns its alpha."""
    height, width = picture.shape[:2]
    across, down = (np.exp(-(((np.arange(n) - c) / radius) ** 2)) for n, c in zip((width, height), at, strict=True))
    alpha = np.minimum(np.outer(down, across) * strength, 1).astype(np.float32)
    blend(picture, filled(width, height, (255, 255, 255)), alpha)
    return np.asarray(alpha, np.float32)


def photograph(rng: Random, picture: Image, card_px: float, harshness: float = 1) -> bytes:
    """A JPEG of the scene. `harshness` scales blur, noise and compression."""
    height, width = picture.shape[:2]
    exposure = pick(
        rng, [rng.uniform(0.65, 1.05), rng.uniform(0.7, 1.05), rng.uniform(0.2, 0.7), rng.uniform(0.85, 1.17)]
    )
    cast = np.exp(rng.normal(0, 0.09) * np.array([-1.2, 0, 1]) + rng.normal(0, 0.03, 3))
    light = u8(cv2.convertScaleAbs(clouds(rng, width, height, 3), alpha=rng.uniform(0, 18), beta=128))
    picture = u8(cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=exposure / 128))
    saturation, haze = rng.uniform(0.55, 1.2), rng.random() ** 3 * 0.35
    colour = (np.eye(3) * saturation + (1 - saturation) / 3) * cast[:, None] * (1 - haze)
    picture = u8(cv2.transform(picture, np.column_stack([colour, cast * haze * 230 * min(exposure, 1)])))
    picture = u8(cv2.LUT(picture, u8(255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2)))))
    picture = u8(cv2.GaussianBlur(picture, (0, 0), 0.25 + rng.random() ** 2 * harshness * card_px / 60))
    if rng.random() < 0.12 * harshness:
        picture = u8(cv2.filter2D(picture, -1, streak(rng, rng.uniform(0.02, 0.07) * card_px)))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.2)
        picture = u8(cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (5, 5), 0), -amount, 0))
    grain = rng.integers(0, 256, picture.shape, np.uint8)
    noise = rng.random() ** 2 * harshness * 0.09
    picture = u8(cv2.addWeighted(picture, 1, grain, noise, -128 * noise))
    quality = int(95 - rng.random() ** 1.5 * 65 * min(harshness, 1.2))
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
