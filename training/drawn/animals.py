"""A small picture deck of animals' faces, for the tests. No model is trained on it."""

import cv2
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 252, 352
_GROUNDS = [(235, 205, 140), (150, 225, 250), (170, 220, 160), (205, 185, 250), (240, 190, 200)]
_FURS = [(40, 130, 235), (120, 120, 125), (50, 85, 140), (60, 170, 70), (190, 150, 250), (40, 200, 245), (60, 55, 50)]
_INK, _WHITE = (35, 30, 30), (250, 250, 250)


def draw_animal(number: int) -> NDArray[np.uint8]:
    """The face of the card with this picture, upright. Each number has its own ears, markings and colours."""
    rng = np.random.default_rng(number)
    card = np.full((HEIGHT, WIDTH, 3), _WHITE, np.uint8)
    card[16:-16, 16:-16] = _GROUNDS[number % len(_GROUNDS)]
    fur, other = _FURS[number % len(_FURS)], _FURS[(number + 3) % len(_FURS)]
    x, y = WIDTH // 2 + int(rng.integers(-14, 15)), int(rng.integers(135, 185))
    wide, tall = rng.integers(55, 85, 2).tolist()

    def oval(dx: float, dy: float, axes: tuple[float, float], colour: tuple[int, int, int], turn: float = 0) -> None:
        size = (round(axes[0]), round(axes[1]))
        for side in (1, -1):
            cv2.ellipse(card, (round(x + side * dx), round(y + dy)), size, side * turn, 0, 360, colour, -1, cv2.LINE_AA)

    oval(0, tall + 35, (rng.uniform(35, 70), 55), other if number % 2 else fur)
    ears = (rng.uniform(13, 26), rng.uniform(22, 52))
    oval(wide * rng.uniform(0.5, 0.9), -tall * rng.uniform(0.5, 0.95), ears, other, rng.uniform(0, 60))
    oval(0, 0, (wide, tall), fur)
    oval(0, tall * 0.45, (wide * rng.uniform(0.3, 0.65), tall * 0.35), _WHITE if number % 3 else other)
    eyes = wide * rng.uniform(0.3, 0.55), -tall * rng.uniform(0.05, 0.4)
    oval(*eyes, (rng.uniform(11, 20),) * 2, _WHITE)
    oval(*eyes, (7, 7), _INK)
    oval(0, tall * 0.32, (rng.uniform(8, 20), 9), _INK)
    return card
