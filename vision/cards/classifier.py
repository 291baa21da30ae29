"""One pass of the reader net over one outline."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.finder import is_card_shaped
from vision.cards.patches import CARD_CORNERS, CARD_WIDTH, SHOWN_CELL, flatten, on_white_paper, to_patch
from vision.cards.reading import Floats, ShownMap
from vision.frame import Image
from vision.nets import shipped

MIRROR_ORDER = [1, 0, 3, 2]
_INDEX_RANK = 7  # its place among the net's outputs
_TO_CELLS = np.array([(1, 0, 0.5 - SHOWN_CELL / 2), (0, 1, 0.5 - SHOWN_CELL / 2), (0, 0, SHOWN_CELL)])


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
    index_rank: Floats
    """The part of `rank` that the indices alone gave. The rest is from the card as a whole, and so from its pips."""
    letter: Floats
    """In the order of LETTERS."""
    picture: float
    round: float
    shown: ShownMap


def classify(image: Image, corners: Floats, mirrored: bool = False) -> Classification:
    """Runs the reader net on the card within four corners.

    With `mirrored` the card is turned the right way round first; what is reported is still of the picture.
    """
    order = MIRROR_ORDER if mirrored else [0, 1, 2, 3]
    patch = flatten(image, corners[order])
    outputs = shipped("reader")(patch[None])
    rank, suit, backwards, top, error, whole, indices, index_rank, letter, kind, shown = (each[0] for each in outputs)
    if kind[0] < 0 < top[0] and (whitened := on_white_paper(patch)) is not None:
        # The net has seen far more indices on white than on black, so those are read a second time.
        again = shipped("reader")(whitened[None])[_INDEX_RANK][0]
        rank, index_rank = rank + again - index_rank / 2, again + index_rank / 2
    in_patch = CARD_CORNERS + error.reshape(4, 2) * (CARD_WIDTH / 10)
    flattening = to_patch(corners[order])
    to_picture = cv2.invert(flattening)[1]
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
        index_rank=index_rank,
        letter=letter,
        picture=float(kind[0]),
        round=float(kind[1]),
        shown=ShownMap(0.5 + 0.5 * np.tanh(shown / 2), _TO_CELLS @ flattening),
    )


def softmax(logits: Floats) -> Floats:
    """Probabilities from logits, along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


def logit(p: float) -> float:
    """The log odds of a probability."""
    return float(np.log((p + 1e-7) / (1 - p + 1e-7)))


def sigmoid(log_odds: float) -> float:
    """A probability from a logit."""
    return float(0.5 + 0.5 * np.tanh(log_odds / 2))
