"""Mends the outlines of picture cards, which have no layout by which the nets could know a whole card from a part."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from vision.cards.classifier import logit, sigmoid
from vision.cards.edges import snapped
from vision.cards.finder import is_card_shaped, quarter_turns
from vision.cards.reading import GOOD_EDGE, SURE_TOP, Floats, Reading
from vision.frame import Image
from vision.geometry import overlap

# All of these were set on real picture decks.
# How edge support counts towards being on top, and the most that it can either way, in logits.
_EDGE_WEIGHT, _EDGE_LOGITS = 8.0, (-1.0, 2.8)
_WORTH_SNAPPING, _PLAIN_EDGE = 0.5, 0.78
_WORTH_MENDING = 0.15  # the probability of being a top card
# Lengths in card widths: the most of a square card, the least of one that is plainly oblong, and the usual one.
SQUARE, _OBLONG, _USUAL_LENGTH = 1.15, 1.33, 1.4
_LENGTHS_KEPT, _LENGTHS_NEEDED = 9, 3


def held_to_edges(image: Image, reading: Reading) -> Reading:
    """The reading with its outline on the picture's edges, and those having a say in whether it is on top."""
    outline, support = snapped(image, reading.outline, reading.is_round)
    top_prob = sigmoid(logit(reading.top_prob) + float(np.clip(_EDGE_WEIGHT * (support - GOOD_EDGE), *_EDGE_LOGITS)))
    outline = outline if support > _WORTH_SNAPPING and is_card_shaped(outline) else reading.outline
    return replace(reading, outline=outline, top_prob=top_prob, top=top_prob >= SURE_TOP, edge_support=support)


class DeckShape:
    """Remembers whether the last picture cards were oblong or square.

    A square outline may be of the painting on an oblong card, and an oblong one of a square card and a strip of the
    card below. Each is read again the other way, unless the deck is known to have that shape.
    """

    def __init__(self) -> None:
        self._lengths: deque[float] = deque(maxlen=_LENGTHS_KEPT)

    @property
    def known(self) -> bool:
        """Whether the last few cards were picture cards, with plain outlines."""
        return len(self._lengths) >= _LENGTHS_NEEDED

    def note(self, reading: Reading) -> None:
        """Takes a top card."""
        if reading.card and self._lengths:
            self._lengths.popleft()
        elif (reading.edge_support or 0) > _PLAIN_EDGE and not reading.is_round:
            self._lengths.append(reading.length)

    def mended(self, image: Image, reading: Reading, read: Callable[[Floats], Reading]) -> Reading:
        """The reading, or a better one of the same card in the other shape. `read` reads within an outline."""
        support = reading.edge_support
        if support is None or reading.is_round or reading.top_prob < _WORTH_MENDING:
            return reading
        usual = median(self._lengths) if self.known else None
        if reading.length < _OBLONG and (usual is None or usual > SQUARE):
            least = _WORTH_SNAPPING if usual else GOOD_EDGE
            reading = _best_of(image, reading, lengthened(reading.outline), least, read) or reading
        elif reading.length > SQUARE and (support < _PLAIN_EDGE if usual is None else usual < SQUARE):
            least = _WORTH_SNAPPING if usual else max(support, GOOD_EDGE)
            reading = _best_of(image, reading, quarter_turns(reading.outline), least, read) or reading
        return reading


def _best_of(
    image: Image, reading: Reading, others: list[Floats], least: float, read: Callable[[Floats], Reading]
) -> Reading | None:
    """The reading of the other outline that lies best on edges, if it has this much support and is a top card."""
    fits = sorted((snapped(image, each, is_round=False) for each in others), key=lambda each: -each[1])
    for other in (read(outline) for outline, fit in fits[:2] if fit > least and is_card_shaped(outline)):
        smaller, larger = sorted(cv2.contourArea(each.outline) for each in (reading, other))
        differs = overlap(other.outline, reading.outline) > 0.8 and larger > 1.2 * smaller
        if differs and (other.edge_support or 0) > least and other.top_prob > _WORTH_MENDING:
            top_prob = max(other.top_prob, reading.top_prob)
            return replace(other, top_prob=top_prob, top=top_prob >= SURE_TOP)
    return None


def lengthened(corners: Floats) -> list[Floats]:
    """The oblong cards that have three of this outline's sides."""
    cards = []
    for turns in range(4):
        near, far = np.roll(corners, turns, axis=0)[:2], np.roll(corners, turns, axis=0)[:1:-1]
        stretch = _USUAL_LENGTH * np.linalg.norm(near[1] - near[0]) / np.linalg.norm(far - near, axis=1).mean()
        cards.append(np.concatenate([near, (near + stretch * (far - near))[::-1]]).astype(np.float32))
    return cards
