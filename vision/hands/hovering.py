"""Times how long a hand keeps still over the centre pile."""

from dataclasses import dataclass
from math import inf

# By judgement.
_HOVER_S = 1.5
_OVER_PILE = 1.0  # card widths from the pile's middle to the fingertips
_WOBBLE = 0.6  # card widths; fingertips that move further are flipping, tidying or taking cards


@dataclass
class HoverTimer:
    """The wait of one arm."""

    _since: float = inf
    _place: float = inf
    _reported: bool = False

    def update(self, t: float, front: float) -> bool:
        """Takes where the fingertips are, in card widths from the pile. True once in each stay, when it is too long."""
        if front > _OVER_PILE:
            self._since, self._place, self._reported = inf, inf, False
        elif abs(front - self._place) > _WOBBLE:
            self._since, self._place = t, front
        due = not self._reported and t - self._since >= _HOVER_S
        self._reported |= due
        return due
