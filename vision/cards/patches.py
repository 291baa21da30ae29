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
# Ratios of levels, by judgement: between the channels of white paper under a lamp, and of a highlight to shaded paper.
_STRONGEST_CAST, _BRIGHTER_THAN_PAPER = 1.6, 2.2
_BLACK_LEVEL = 110  # of the rim of a flattened card
SHOWN_CELL = 8
"""The side in pixels of a cell of the map that says where in the patch the card shows."""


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


def on_white_paper(patch: Image) -> Image | None:
    """A flattened black card with its lightness turned round and its hues kept. None if the card is not black."""
    rim = np.concatenate([patch[40:104:4, 15], patch[40:104:4, 96], patch[13, 36:76:4], patch[130, 36:76:4]])
    if np.median(rim.max(axis=1)) > _BLACK_LEVEL:
        return None
    most, least = patch.max(axis=2, keepdims=True), patch.min(axis=2, keepdims=True)
    paper, brightest = float(np.median(rim)), float(np.quantile(most[14:130:2, 16:96:2], 0.995))
    ink = (most.astype(np.float32) - paper) / max(brightest - paper, 30)
    hue = (patch - least) / np.maximum(most.astype(np.float32), 30)
    return np.asarray(np.clip(PAPER_LEVEL * (1 - np.clip(1.3 * ink, 0, 1) * (1 - hue)), 0, 255), np.uint8)


def paper_colour(patch: Image) -> Floats:
    """The level of each channel that a sixth of the card exceeds, as far as white paper could look like that.

    So a coloured card keeps most of its colour, and a black one stays dark beside its print and the table.
    """
    samples = np.sort(patch[14:130:6, 16:96:6].reshape(-1, 3), axis=0)
    levels = samples[len(samples) * 5 // 6]
    everywhere = np.sort(patch[2::6, 2::6], axis=None)
    least = max(12, levels.max() / _STRONGEST_CAST, everywhere[len(everywhere) * 49 // 50] / _BRIGHTER_THAN_PAPER)
    return np.asarray(np.maximum(levels, least), np.float32)
