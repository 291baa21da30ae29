"""Follows where the centre pile lies, so that hands are watched in the right place."""

from collections import deque
from collections.abc import Iterable
from math import dist

import numpy as np

from vision.evidence import Clearing, Evidence, Found, Landing, Resighting, TablePoint, TopCard

# In card widths, by judgement.
_BESIDE = 2.4  # from the pile to a card that has slid off it
_FIRST_CARD = 4.5  # from the expected place to the first card of a pile

_PLACES_KEPT = 7  # flips whose median place is where the next pile is expected


class CentrePile:
    """The place of the one pile that everybody flips onto. It follows flips, but not a pile that is dragged away."""

    def __init__(self, expected: TablePoint) -> None:
        self._expected = expected
        self._flips: deque[TablePoint] = deque(maxlen=_PLACES_KEPT)
        self._top: TopCard | None = None
        self._recent: deque[str] = deque(maxlen=_PLACES_KEPT)

    @property
    def at(self) -> TablePoint:
        """The middle of its top card, or with no card there the place where one is expected."""
        return self._top.at if self._top else self._home

    @property
    def track(self) -> int | None:
        """Of its top card."""
        return self._top.track if self._top else None

    def forget_top(self) -> None:
        """Its top card's track has ended without a word, as when the camera could not see."""
        self._top = None

    def follow(self, evidence: Iterable[Evidence], card_width: float) -> None:
        """Takes what has just been seen of the piles."""
        for each in evidence:
            own = self.track
            match each:
                case Clearing(track=track) if track == own:
                    self._top = None
                case Resighting(top=top) if top.track == own:
                    self._top = top if dist(top.at, self._home) <= _BESIDE * card_width else None
                case Found(top=top) if self._is_in_reach(top.at, card_width) and self._is_nearer(top.at):
                    self._top = top
                case Landing():
                    self._land(each, own in each.covers, card_width)

    @property
    def _home(self) -> TablePoint:
        x, y = np.median(self._flips, axis=0) if self._flips else self._expected
        return TablePoint(float(x), float(y))

    def _land(self, landing: Landing, on_top: bool, card_width: float) -> None:
        top = landing.top
        card = max(top.probs, key=top.probs.__getitem__, default="")
        flipped = card not in self._recent and min(landing.laid, landing.on_table) >= 0.5
        if flipped and (landing.covers or self._is_in_reach(top.at, card_width)):
            if not self._top or landing.covers or dist(top.at, self._top.at) <= _BESIDE * card_width:
                if dist(top.at, self._home) > _BESIDE * card_width and landing.covers:
                    self._flips.clear()
                self._top = top
                self._flips.append(top.at)
                self._recent.append(card)
        elif dist(top.at, self._home) <= _BESIDE * card_width and (on_top or self._is_nearer(top.at)):
            self._top = top
        elif on_top:
            self._top = None

    def _is_in_reach(self, at: TablePoint, card_width: float) -> bool:
        return dist(at, self.at) <= _BESIDE * card_width or dist(at, self._expected) <= _FIRST_CARD * card_width

    def _is_nearer(self, at: TablePoint) -> bool:
        return self._top is None or dist(at, self._home) < dist(self._top.at, self._home)
