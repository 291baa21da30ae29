"""Notices whether the deck in play has ranks or pictures, and names the cards of one that has pictures."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from vision.cards.appearance import Appearance
from vision.cards.classifier import logit
from vision.cards.gallery import Gallery, Picture
from vision.cards.probs import PictureProbs
from vision.cards.reading import SURE, Reading
from vision.frame import Image

# In logits of being a picture card. Each of the last few cards counts towards the next, but none for more than _VOTE.
_NOTICED, _VOTE, _VOTERS = 1.0, 4.0, 3
_SURELY_A_CARD = 0.8  # the probability of being a top card from which a view may add a picture
_MAYBE_A_CARD = 0.1


class PictureReader:
    """Matches cards with a `gallery`: every card if `always`, and otherwise those of what seems a picture deck."""

    def __init__(self, gallery: Gallery | None = None, *, always: bool = False) -> None:
        self.gallery, self.always = gallery or Gallery(), always
        self._votes: deque[float] = deque(maxlen=_VOTERS)
        self._backs = Gallery()

    @property
    def in_use(self) -> bool:
        """Whether the deck is known to have pictures."""
        return self.always or sum(self._votes) > 0

    def note_played(self, reading: Reading) -> None:
        """Counts a card that was laid on the table towards what kind of deck this is."""
        self._votes.append(float(np.clip(logit(reading.picture_prob), -_VOTE, _VOTE)))

    def note_backs(self, image: Image, readings: Sequence[Reading]) -> None:
        """Takes the cards that lie there before play. A picture that tops several heaps is the deck's back."""
        if self.gallery.named:
            return
        views = [Appearance.of(image, each) for each in readings if self._is_picture(each)]
        for one, other in combinations(views, 2):
            if max(Gallery([Picture([one])]).identify(other, learn=False).values(), default=0) >= SURE:
                self._backs = Gallery([Picture([one, other])])

    def match(self, image: Image, reading: Reading) -> tuple[Reading, PictureProbs | None]:
        """Which picture a card shows, or None if it is to be read by its rank. A back is no top card."""
        if not self._is_picture(reading):
            return reading, None
        view = Appearance.of(image, reading)
        if reading.top_prob < _MAYBE_A_CARD:
            return reading, PictureProbs({}, view)
        if view.is_plain or max(self._backs.identify(view, learn=False).values(), default=0) >= SURE:
            return replace(reading, top=False, top_prob=0.0), PictureProbs({}, view)
        return reading, PictureProbs(self.gallery.identify(view, learn=reading.top_prob >= _SURELY_A_CARD), view)

    def named(self, image: Image, reading: Reading) -> Reading:
        """The reading of a card in a photograph, with the name of its picture in place of its rank."""
        reading, probs = self.match(image, reading)
        if probs is None:
            return reading
        name, p = next(iter(self.gallery.names(probs.match, SURE if reading.top else 2).items()), (None, 0.0))
        return replace(reading, card=name if p >= SURE else None, confidence=p)

    def _is_picture(self, reading: Reading) -> bool:
        return self.always or logit(reading.picture_prob) + sum(self._votes) > _NOTICED
