"""Keeps a card with giant indices, as casino and low-vision decks have, from being named a 4.

Its two indices and two suit signs fill the corners as four pips do, and the reader net was not trained on such cards.
"""

import cv2
import numpy as np

from vision.cards.patches import flatten
from vision.cards.reading import RANKS, Floats
from vision.frame import Image

# A probability and a correlation. Of 20 photographed 4s, all reached the first and 19 the second; no giant index did.
_PLAINLY_A_FOUR, _MIRRORED_PIPS = 0.99, 0.7
_ROWS, _LEFT_PIPS = slice(16, 128), slice(22, 52)  # pixels of the flattened card
_SHIFTS = (-3, 0, 3)  # pixels by which the outline may be off


def is_false_four(image: Image, corners: Floats, rank_probs: Floats) -> bool:
    """Whether a card seems a 4, but not plainly, and its left half does not mirror its right as pips do."""
    if RANKS[rank_probs.argmax()] != "4" or rank_probs.max() >= _PLAINLY_A_FOUR:
        return False
    ink = cv2.GaussianBlur(flatten(image, corners)[_ROWS].min(axis=2).astype(np.float32), (0, 0), 1)
    left = ink[:, _LEFT_PIPS]
    mirrored = (np.roll(ink[:, ::-1], shift, axis=1)[:, _LEFT_PIPS] for shift in _SHIFTS)
    return all(cv2.matchTemplate(left, right, cv2.TM_CCOEFF_NORMED)[0, 0] < _MIRRORED_PIPS for right in mirrored)
