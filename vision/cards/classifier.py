"""One pass of the reader net over one outline."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.finder import is_card_shaped
from vision.cards.patches import CARD_CORNERS, CARD_WIDTH, flatten, to_patch
from vision.cards.reading import Floats
from vision.frame import Image
from vision.nets import shipped

MIRROR_ORDER = [1, 0, 3, 2]


@dataclass(frozen=True, eq=False)
class Classification:
    """What the reader net makes of one outline. All scores are logits."""

    rank: Floats
    """RANKS, then "no rank"."""
    suit: Floats
    mirrored: float
    top: float
    corners: Floats
    """The outline, as the net corrected it."""
    moved: float
    """How far the correction moved a corner on average, in card widths."""
    whole_features: Floats
    index_features: Floats
    """One row for each of the two index corners."""


def classify(image: Image, corners: Floats, mirrored: bool = False) -> Classification:
    """Runs the reader net on the card within four corners.

    With `mirrored` the card is turned the right way round first; what is reported is still of the picture.
    """
    order = MIRROR_ORDER if mirrored else [0, 1, 2, 3]
    outputs = shipped("reader")(flatten(image, corners[order])[None])
    rank, suit, backwards, top, error, whole, indices = (output[0] for output in outputs)
    in_patch = CARD_CORNERS + error.reshape(4, 2) * (CARD_WIDTH / 10)
    to_picture = cv2.invert(to_patch(corners[order]))[1]
    corrected = np.asarray(cv2.perspectiveTransform(in_patch[None], to_picture)[0][order], np.float32)
    return Classification(
        rank=rank,
        suit=suit,
        mirrored=float(-backwards[0] if mirrored else backwards[0]),
        top=float(top[0]),
        corners=corrected if is_card_shaped(corrected) else corners,
        moved=float(np.linalg.norm(error.reshape(4, 2), axis=1).mean() / 10),
        whole_features=whole,
        index_features=indices,
    )


def softmax(logits: Floats) -> Floats:
    """Probabilities from logits, along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


def sigmoid(logit: float) -> float:
    """A probability from a logit."""
    return float(0.5 + 0.5 * np.tanh(logit / 2))
