"""Checks the cards that were shown for learning a deck, so that a slip cannot spoil it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.cards.adaptation import Example, Shown
from vision.cards.appearance import Appearance
from vision.cards.likeness import Comparer
from vision.cards.reader import CardReader
from vision.cards.reading import RANKS, SUITS, Reading

PLAINLY = 0.9
"""The probability from which a rank or a suit is plainly read."""
# Two views of one card differ less than this in their worst spot. Two cards differ more, if only in their index.
_SAME_CARD_SPOT, _SAME_CARD_PRINT = 0.15, 0.95
_IN_PLAY = 0.7  # the size, against that at which it was shown, at which a card must still be read


def plainly_another(reading: Reading, card: str) -> str | None:
    """What a card plainly reads as, such as "JH" or "J?", if that is not the given card."""
    other_rank = reading.confidence >= PLAINLY and RANKS[reading.rank_probs.argmax()] != card[:-1]
    other_suit = reading.suit_probs.max() >= PLAINLY and SUITS[reading.suit_probs.argmax()] != card[-1]
    return reading.card if other_rank or other_suit else None


def shown_before(new: Shown, earlier: Sequence[Shown]) -> Shown | None:
    """The earlier card of which this is only another view, if there is one."""
    view = _appearance(new)
    comparer, (angles, glances) = Comparer(view), view.turned_glances
    for old, other in ((each, _appearance(each)) for each in earlier):
        for turn in np.argsort(-glances @ other.glance)[:2]:
            likeness = comparer.compare(other, float(angles[turn]))
            if likeness.print > _SAME_CARD_PRINT and likeness.spot_mismatch < _SAME_CARD_SPOT:
                return old
    return None


def misread_after_learning(shown: Sequence[Shown], mirrored: bool) -> list[str]:
    """The cards that a reader which has learned from them all does not read as they were shown, near and far."""
    reader = CardReader([Example.of(each, mirrored) for each in shown], mirrored)
    ranks = (
        (each.card, (reader.name(view.image, view.outline).card or "")[:-1])
        for each in shown
        for view in (each, _farther(each))
    )
    return list(dict.fromkeys(card for card, rank in ranks if rank != card[:-1]))


def _farther(shown: Shown) -> Shown:
    """The card smaller, and from its other end."""
    small = np.asarray(cv2.resize(shown.image, None, None, _IN_PLAY, _IN_PLAY, cv2.INTER_AREA), np.uint8)
    return replace(shown, image=small, outline=np.roll(shown.outline, 2, axis=0) * np.float32(_IN_PLAY))


def _appearance(shown: Shown) -> Appearance:
    return Appearance.within(shown.image, shown.outline)
