"""Puts slaps in order, from the hands' paths and the impacts that were heard, no further than the evidence goes."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from statistics import median

from vision.changes import Touch

_HEARD_WITHIN_S = 0.06  # of the moment in the picture, once the usual delay is taken out
_SOUND_SIGMA_S = 0.003
_ORDERED = 1.5  # standard deviations between two slaps before one is called first
_ORDERED_IF_HEARD = 0.7  # when two impacts were heard, as far apart as the picture has them
_DELAYS_KEPT = 9


@dataclass(frozen=True)
class Timed:
    touch: Touch
    t: float
    sigma_s: float
    bottom: bool = False


class SlapClock:
    """Sound refines a time. It never proves a slap, and never says whose it was."""

    def __init__(self) -> None:
        self._impacts: deque[float] = deque(maxlen=200)
        self._delays: deque[float] = deque([0.0], maxlen=_DELAYS_KEPT)

    def heard(self, t: float) -> None:
        self._impacts.append(t)

    def impacts_near(self, start: float, end: float) -> list[float]:
        """On the picture's clock."""
        times = (impact - median(self._delays) for impact in reversed(self._impacts))
        return sorted(t for t in times if start - _HEARD_WITHIN_S <= t <= end + _HEARD_WITHIN_S)

    def order(self, touches: Sequence[Touch]) -> list[Timed]:
        """Slaps that cannot be put in order get the same time. One that is known to be first is at the bottom."""
        first, *rest = touches = sorted(touches, key=lambda touch: touch.t)
        impacts = self.impacts_near(first.t, touches[-1].t)
        if not rest:
            return [self._alone(first, impacts)]
        second = rest[0]
        gap, sigma = second.t - first.t, hypot(first.sigma_s, second.sigma_s)
        heard_apart = len(impacts) == len(touches) and abs(impacts[1] - impacts[0] - gap) <= 2 * sigma
        if heard_apart and gap >= _ORDERED_IF_HEARD * sigma:
            return [Timed(each, t, _SOUND_SIGMA_S, each is first) for each, t in zip(touches, impacts, strict=True)]
        level = [touch for touch in rest if touch.t - first.t < _ORDERED * hypot(first.sigma_s, touch.sigma_s)]
        timed = [Timed(touch, first.t if touch in level else touch.t, touch.sigma_s) for touch in rest]
        return [Timed(first, first.t, first.sigma_s, bottom=not level), *timed]

    def _alone(self, touch: Touch, impacts: Sequence[float]) -> Timed:
        if not impacts:
            return Timed(touch, touch.t, touch.sigma_s)
        t = min(impacts, key=lambda impact: abs(impact - touch.t))
        self._delays.append(median(self._delays) + t - touch.t)
        return Timed(touch, t, _SOUND_SIGMA_S)
