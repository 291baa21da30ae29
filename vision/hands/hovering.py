"""Times how long a hand keeps still over the centre pile."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from vision.hands.hand_model import SeenHand

# By judgement.
_HOVER_S = 1.3  # the hand model calls a hand still once it has been so for a tenth of a second
_WOBBLE_S = 0.15  # a hand that moves for longer is flipping, tidying or taking cards
_LIKELY = 0.5


@dataclass
class HoverTimer:
    """The wait of whichever hand is over the pile."""

    _since: float = inf
    _seen: float = -inf
    _reported: bool = False

    def update(self, t: float, hands: Sequence[SeenHand]) -> SeenHand | None:
        """Takes the hands in each frame. Returns one of them once in each stay, when that has lasted too long."""
        if t - self._seen > _WOBBLE_S:
            self._since, self._reported = t, self._reported and bool(hands)
        waiting = max(hands, key=lambda hand: hand.hand * hand.waiting, default=None)
        if waiting is None or min(waiting.hand, waiting.waiting) < _LIKELY:
            return None
        self._seen = t
        if self._reported or t - self._since < _HOVER_S:
            return None
        self._reported = True
        return waiting
