"""What the referee had on the table at each time, with hindsight, and where that lies in the picture."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import TypeVar

from snapref.diagnostics.case import Case
from snapref.rules import Flip, Referee, Slap
from snapref.rules.observations import Observation
from vision.evidence import (
    Clearing,
    Found,
    Landing,
    Occlusion,
    Resighting,
    Scale,
    TablePoint,
    TopCard,
    Touch,
    Visibility,
)
from vision.frame import Frame

_Item = TypeVar("_Item")
_SAME_FLIP_S, _SAME_SLAP_S = 0.3, 0.08  # between a piece of evidence and the observation that was made of it


@dataclass(frozen=True)
class Lying:
    """A top card as it was known from `since` on."""

    since: float
    top: TopCard
    owner: str | None
    """Who flipped it; None if it was moved or bared."""
    occluded: bool = False


class EvidenceIndex:
    """Looks up a game's evidence by the time at which things happened."""

    def __init__(self, case: Case) -> None:
        inputs = (item for run in case.runs for item in run.inputs)
        self._timed = sorted(((item.t, item) for item in inputs if hasattr(item, "t")), key=lambda each: each[0])
        self._times = [t for t, _ in self._timed]
        referee = Referee(case.game, [line for line in case.log if isinstance(line, Observation)])
        self._flips, self._slaps = ([e for e in referee.since(0) if isinstance(e, kind)] for kind in (Flip, Slap))
        self._maps, self._scales = case.picture_maps, self.between(-inf, inf, Scale)
        self._views = self.between(-inf, inf, Visibility)
        self._tables: list[tuple[float, dict[int, Lying]]] = [(-inf, {})]
        for t, item in self._timed:
            if (tops := self._after(item, self._tables[-1][1])) is not None:
                self._tables.append((t, tops))

    def between(self, start: float, end: float, kind: type[_Item]) -> list[_Item]:
        """The evidence of one kind after `start`, up to `end`."""
        span = self._timed[bisect_right(self._times, start) : bisect_right(self._times, end)]
        return [item for _, item in span if isinstance(item, kind)]

    def tops(self, t: float) -> list[Lying]:
        """The top cards that lay on the table at `t`."""
        return list(self._tables[bisect_right(self._tables, t, key=lambda each: each[0]) - 1][1].values())

    def slap_of(self, touch: Touch) -> Flip | Slap | None:
        """The slap that stands in the log for a touch, if it was taken for one."""
        slap = _nearest(self._slaps, touch.t, _SAME_SLAP_S)
        rivals = self.between(touch.t - 2 * _SAME_SLAP_S, touch.t + 2 * _SAME_SLAP_S, Touch)
        level = [each for each in self._slaps if slap and abs(each.t - touch.t) <= _SAME_SLAP_S]
        return level[rivals.index(touch)] if len(level) == len(rivals) > 1 else slap

    def fault(self, t: float) -> str | None:
        """Why the table could not be seen at `t`, if it could not."""
        return next((view.fault for view in reversed(self._views) if view.t <= t), None)

    def card_px(self, frame: Frame) -> float | None:
        """A card's width in this picture; None if the camera never reported."""
        scale = self._scale(frame.t)
        return scale.card_width * frame.width / scale.size[0] if scale else None

    def in_picture(self, points: Iterable[TablePoint], frame: Frame) -> list[tuple[float, float]]:
        """From the working frame to this picture's pixels."""
        if self._maps:
            shares: Iterable[tuple[float, float]]
            shares = self._maps[max(0, bisect_right(self._maps, frame.t, key=lambda each: each[0]) - 1)][1](points)
        else:
            width, height = scale.size if (scale := self._scale(frame.t)) else (frame.width, frame.height)
            shares = ((x / width, y / height) for x, y in points)
        return [(x * frame.width, y * frame.height) for x, y in shares]

    def _scale(self, t: float) -> Scale | None:
        """The last that was measured by then, or else the first that ever was."""
        scales = [scale for scale in self._scales if scale.measured] or self._scales
        return next((scale for scale in reversed(scales) if scale.t <= t), scales[0] if scales else None)

    def _after(self, item: object, tops: dict[int, Lying]) -> dict[int, Lying] | None:
        match item:
            case Found():
                return tops | {item.top.track: Lying(item.t, item.top, None)}
            case Landing():
                flip = _nearest(self._flips, item.t, _SAME_FLIP_S)
                left = {track: each for track, each in tops.items() if track not in item.covers}
                return left | {item.top.track: Lying(item.t, item.top, flip.player if flip else None)}
            case Occlusion() if item.track in tops:
                return tops | {item.track: replace(tops[item.track], since=item.t, occluded=True)}
            case Resighting() if item.top.track in tops:
                return tops | {item.top.track: Lying(item.t, item.top, tops[item.top.track].owner)}
            case Clearing():
                return {track: each for track, each in tops.items() if track != item.track}
            case Visibility() if item.fault:
                return {}
        return None


def _nearest(events: Sequence[Flip | Slap], t: float, within_s: float) -> Flip | Slap | None:
    after = bisect_right(events, t, key=lambda each: each.t)
    nearest = min(events[max(0, after - 1) : after + 1], key=lambda each: abs(each.t - t), default=None)
    return nearest if nearest and abs(nearest.t - t) <= within_s else None
