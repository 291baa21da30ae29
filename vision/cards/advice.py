"""Says, in a parent's words, why cards cannot be read and what to do about it."""

from collections.abc import Sequence

import numpy as np

from vision.cards.reading import Reading
from vision.frame import Image
from vision.geometry import width_of

SMALL_CARD_PX, GOOD_CARD_PX = 40, 55
"""Card widths: reading fails quickly below the first, and gains little above the second."""
# The level, out of 255, of white card below which a webcam's noise and long exposure spoil reading.
DARK_LEVEL = 60
_LEAST_LIT = 0.5  # of the brightest part of the picture; a card that is darker than this is black, and not in the dark

TOO_DARK = "The table is too dark to read the cards well. Switch on a light."
TOO_SMALL = "The cards look too small to read well. Bring the camera nearer, or set it to a higher resolution."
NO_RANK = "This card shows no rank that can be read. If it is a Joker, take it out."
NO_RANKS = "This looks like a picture deck. Its cards have no ranks, so they can only be matched with one another."
NEAR_TWINS = (
    "Some of this deck's pictures are near twins, which differ only in a small part. "
    "I may often be unsure which is which, and then nobody loses a card."
)
UNSURE = 'This card is hard to read. Check the focus and move any lamp that shines on it, or try "Learn my deck".'


def advice(image: Image, readings: Sequence[Reading], *, pictures: bool = False) -> tuple[str, ...]:
    """What to change, given a picture and the cards read in it with no hand on them. Empty when all is well.

    With `pictures` the cards are matched by their looks, and need no rank.
    """
    tops = [reading for reading in readings if reading.top]
    faults = []
    if light_level(image, tops) < DARK_LEVEL:
        faults.append(TOO_DARK)
    if tops and np.median([width_of(reading.outline) for reading in tops]) < SMALL_CARD_PX:
        faults.append(TOO_SMALL)
    if not (faults or pictures) and tops and all(reading.card is None for reading in tops):
        no_rank = NO_RANKS if max(reading.picture_prob for reading in tops) > 0.5 else NO_RANK
        faults.append(no_rank if max(reading.no_rank_prob for reading in tops) > 0.5 else UNSURE)
    return tuple(faults)


def light_level(image: Image, readings: Sequence[Reading] = ()) -> float:
    """How bright the cards' paper is, from 0 to 255; with no cards, the brightest part of the picture."""
    levels = []
    for reading in readings:
        (left, top), (right, bottom) = np.sort(reading.outline, axis=0)[[0, -1]].clip(0).astype(int)
        if (card := image[top:bottom:2, left:right:2]).size:
            levels.append(np.percentile(card.max(axis=2), 85))
    brightest = np.percentile(image[::8, ::8].max(axis=2), 99.8)
    return float(max(np.median(levels), brightest * _LEAST_LIT) if levels else brightest)
