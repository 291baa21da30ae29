"""The flattened view of a card that the reader net sees, in training and in play."""

import cv2
import numpy as np

from vision.cards.reading import Floats, FoundCard
from vision.frame import Image

PATCH_WIDTH, PATCH_HEIGHT = 112, 144
CARD_WIDTH = 88
# The margin shows whether a neighbour lies over the card's edge or under it.
CARD_CORNERS = np.array([(12, 10), (100, 10), (100, 134), (12, 134)], np.float32) - 0.5
PAPER_LEVEL = 225


def to_patch(corners: Floats) -> cv2.typing.MatLike:
    """The perspective transform from a card with these corners to its flattened view."""
    return cv2.getPerspectiveTransform(np.ascontiguousarray(corners, np.float32), CARD_CORNERS)


def flatten(image: Image, corners: Floats) -> Image:
    """The card seen square on, its paper made white. Corners given anticlockwise mirror it."""
    oversample = min(6, int(FoundCard(corners, 1).width / CARD_WIDTH + 0.7)) or 1
    enlarge = np.array([(oversample, 0, (oversample - 1) / 2), (0, oversample, (oversample - 1) / 2), (0, 0, 1)])
    size = (PATCH_WIDTH * oversample, PATCH_HEIGHT * oversample)
    patch = cv2.warpPerspective(image, enlarge @ to_patch(corners), size, borderMode=cv2.BORDER_REPLICATE)
    if oversample > 1:
        patch = cv2.resize(patch, (PATCH_WIDTH, PATCH_HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.transform(patch, np.diag(PAPER_LEVEL / paper_colour(np.asarray(patch, np.uint8)))), np.uint8)


def paper_colour(patch: Image) -> Floats:
    """The level of each channel that a sixth of the card exceeds."""
    samples = np.sort(patch[14:130:6, 16:96:6].reshape(-1, 3), axis=0)
    return np.asarray(np.maximum(samples[len(samples) * 5 // 6], 12), np.float32)
