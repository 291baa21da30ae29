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
from vision.cards.reading import GOOD_EDGE, LONGEST, SURE_TOP, Floats, Reading
from vision.cards.shape_search import CardShape, sought
from vision.frame import Image
from vision.geometry import overlap

# All of these were set on real picture decks.
# How edge support counts towards being on top, and the most that it can either way, in logits.
_EDGE_WEIGHT, _EDGE_LOGITS = 8.0, (-1.0, 2.8)
_WORTH_SNAPPING, _PLAIN_EDGE, _LEAST_EDGE = 0.5, 0.78, 0.45
_WORTH_MENDING = 0.15  # the probability of being a top card
# Lengths in card widths: the most of a square card, the least of one that is plainly oblong, and the usual one.
SQUARE, _OBLONG, _USUAL_LENGTH = 1.15, 1.33, 1.4
_SHAPES_KEPT, _SHAPES_NEEDED = 9, 3
_WORTH_SEEKING = 0.05  # the probability of being a top card
_WRONG_WIDTH = 2.3  # the greatest ratio of the widths of a card and of a wrong outline on it
_SAME_SHAPE = 0.09  # the share by which the sides of right outlines differ from the usual ones
# An outline of the wrong size may lie well on the edges of a panel or of the whole pile. So one of the right size may
# have less support: by this much for each unit of that share, up to the most.
_LEEWAY, _MOST_LEEWAY = 2.0, 0.3
_SMALLER = (0.92, 0.84, 0.77, 0.7)  # a round card's width, against that of an outline that takes in the cards below


def held_to_edges(image: Image, reading: Reading) -> Reading:
    """The reading with its outline on the picture's edges, and those having a say in whether it is on top."""
    outline, support = snapped(image, reading.outline, reading.is_round)
    top_prob = _with_edges(reading.top_prob, support)
    outline = outline if support > _WORTH_SNAPPING and is_card_shaped(outline) else reading.outline
    return replace(reading, outline=outline, top_prob=top_prob, top=top_prob >= SURE_TOP, edge_support=support)


def _with_edges(top_prob: float, support: float) -> float:
    return sigmoid(logit(top_prob) + float(np.clip(_EDGE_WEIGHT * (support - GOOD_EDGE), *_EDGE_LOGITS)))


class DeckShape:
    """Remembers the size and shape of the last picture cards.

    A square outline may be of the painting on an oblong card, and an oblong one of a square card and a strip of the
    card below. Each is read again the other way, unless the deck is known to have that shape. Where an outline is
    still unlike the deck's, or lies badly on the edges, a card like the deck's is sought there.
    """

    def __init__(self) -> None:
        self._shapes: deque[CardShape] = deque(maxlen=_SHAPES_KEPT)

    @property
    def known(self) -> bool:
        """Whether the last few cards were picture cards, with plain outlines."""
        return len(self._shapes) >= _SHAPES_NEEDED

    def note(self, reading: Reading) -> None:
        """Takes a top card."""
        if reading.card and self._shapes:
            self._shapes.popleft()
        elif (reading.edge_support or 0) > _PLAIN_EDGE:
            self._shapes.append(CardShape(reading.width, reading.length, reading.is_round))

    def _usual(self) -> CardShape:
        width, length, is_round = map(median, zip(*self._shapes, strict=True))
        return CardShape(width, 1 if is_round > 0.5 or length < SQUARE else min(length, LONGEST), is_round > 0.5)

    def found_again(self, image: Image, reading: Reading, look: Callable[[Floats], Reading]) -> Reading:
        """The reading, or one of a card like the deck's that the edges bear out. `look` keeps its outline."""
        support, usual = reading.edge_support, self._usual() if self._shapes else None
        if support is None or reading.top_prob < _WORTH_SEEKING or reading.card:
            return reading
        if usual and 1 / _WRONG_WIDTH < reading.width / usual.width < _WRONG_WIDTH:
            misfit = _misfit(reading, usual)
            if misfit < _SAME_SHAPE and support > (_PLAIN_EDGE if usual.is_round else GOOD_EDGE):
                return reading
            shapes, leeway = [usual], min(_LEEWAY * misfit, _MOST_LEEWAY) if self.known else 0
        elif reading.is_round and support < _PLAIN_EDGE:
            shapes, leeway = [CardShape(reading.width * share, 1, True) for share in _SMALLER], 0
        else:
            return reading
        is_round = shapes[0].is_round
        fits = (snapped(image, sought(image, reading.centre, shape), is_round) for shape in shapes)
        outline, fit = max(fits, key=lambda each: each[1])
        if fit < max(_LEAST_EDGE, support - leeway) or not is_card_shaped(outline):
            return reading
        seen = look(outline)
        if (top_prob := _with_edges(seen.top_prob, fit)) < SURE_TOP:
            return reading
        found = replace(reading, outline=outline, is_round=is_round, shown=seen.shown, edge_support=fit)
        return replace(found, top_prob=max(top_prob, reading.top_prob), top=True)

    def mended(self, image: Image, reading: Reading, read: Callable[[Floats], Reading]) -> Reading:
        """The reading, or a better one of the same card in the other shape. `read` reads within an outline."""
        support = reading.edge_support
        if support is None or reading.is_round or reading.top_prob < _WORTH_MENDING:
            return reading
        usual = self._usual().length if self.known else None
        if reading.length < _OBLONG and (usual is None or usual > SQUARE):
            least = _WORTH_SNAPPING if usual else GOOD_EDGE
            reading = _best_of(image, reading, lengthened(reading.outline), least, read) or reading
        elif reading.length > SQUARE and (support < _PLAIN_EDGE if usual is None else usual < SQUARE):
            least = _WORTH_SNAPPING if usual else max(support, GOOD_EDGE)
            reading = _best_of(image, reading, quarter_turns(reading.outline), least, read) or reading
        return reading


def _misfit(reading: Reading, usual: CardShape) -> float:
    """The share by which an outline's width or length is off, whichever is more."""
    wider = reading.width / usual.width
    return float(np.abs(np.log([wider, wider * reading.length / usual.length])).max())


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
