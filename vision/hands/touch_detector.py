"""Reports each hand that arrives on the centre pile: when, from where, how fast, and how much it hides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import dist

import cv2
import numpy as np

from vision import rounding
from vision.evidence import Hovering, TablePoint, Touch
from vision.geometry import Footprint, Outline, centre_of
from vision.hands.arrival_time import USUAL_REST, time_arrival
from vision.hands.hovering import HoverTimer
from vision.hands.polar_profile import PolarProfiler, turn_between
from vision.hands.verification import HandVerifier
from vision.scene.scene_frame import SceneFrame

# These were set on simulated slaps and on real clips of ordinary reaches.
_SAME_ARM = 0.35  # radians that an arm turns between frames; less than half the gap between eight seats
_ON_PILE = 0.5  # card widths from the middle that fingertips reach
_OFF_PILE = 0.9  # and from which they have left it
_THRUST = 0.8  # card widths that a hand already at the pile's edge goes on to slap it
_THRUST_S = 0.15
_PAST_THE_PILE = -2.7  # a hand that goes this far is reaching for something else
_STOPPED = 3.0  # card widths a second: 0.2 m/s
_SETTLE_S = 0.045  # after the expected impact, until a frame shows the hand at rest and sharp
_EARLY_S = 0.12  # before it is due to be measured, the soonest that a hand can have landed
_LONGEST_ARRIVAL_S = 0.3
_PATH_S = 0.17  # how much of the way in is measured
_FINGER_GAP = 0.3  # card widths between spread fingers, which still cover a card
_BLUR_ALLOWANCE = 1.15  # blurred fingertips are seen early, so they seem slower
_REPEAT = 0.05  # of the motion that follows it, which compression leaves in a repeated frame
_FASTEST = 80.0  # card widths a second: no hand does 5 m/s
_WHOLE_PATH = 2.5  # card widths: a slap from 10 cm away; a shorter path shows less of any speed
_GONE_S = 0.12  # for which an arm may go unseen


@dataclass
class _Reach:
    angle: float
    seen: float
    fronts: list[tuple[float, float]] = field(default_factory=list)
    """The time and the place of its fingertips in the last frames."""
    on_pile: bool = False
    arriving: float | None = None
    """The last frame before it came onto the pile, until that touch has been reported."""
    entry: TablePoint = field(default=TablePoint(0.0, 0.0))
    """Traced as it comes onto the pile, before a neighbour's arm can run into it."""
    due: float = 0.0
    reported: float = -np.inf
    hover: HoverTimer = field(default_factory=HoverTimer)


class TouchDetector:
    """Follows each arm that points at the pile from frame to frame. The newest of `history` is now."""

    def __init__(self, history: Sequence[SceneFrame], verifier: HandVerifier) -> None:
        self._history, self._verifier = history, verifier
        self._profiler: PolarProfiler | None = None
        self._reaches: list[_Reach] = []

    @property
    def until(self) -> float:
        """No touch before this is still to be reported."""
        soonest = (max(each.arriving, each.due - _EARLY_S) for each in self._reaches if each.arriving is not None)
        return min([self._history[-1].t, *soonest])

    def update(self, pile: Outline, card_width: float, has_card: bool = True) -> list[Touch | Hovering]:
        """Takes in the newest frame of the history, with the top card's outline or where one is expected."""
        now = self._history[-1]
        profiler = self._profiler_round(pile, card_width)
        for angle in profiler.angles(now):
            self._follow(self._reach_at(angle), profiler)
        self._reaches = [each for each in self._reaches if now.t - each.seen <= _GONE_S or each.arriving is not None]
        found: list[Touch | Hovering] = []
        for reach in self._reaches:
            if reach.arriving is not None and self._has_arrived(reach):
                found += self._measure(reach, reach.arriving, profiler, pile)
                reach.arriving, reach.reported = None, now.t
            if reach.seen == now.t and reach.fronts and reach.hover.update(now.t, reach.fronts[-1][1]) and has_card:
                entry, hand = profiler.entry(now, reach.angle), self._verifier.waiting(now, pile)
                found.append(Hovering(rounding.seconds(now.t), rounding.point(entry), rounding.probability(hand)))
        return found

    def _profiler_round(self, pile: Outline, card_width: float) -> PolarProfiler:
        profiler, centre = self._profiler, centre_of(pile)
        stale = not profiler or dist(profiler.centre, centre) + abs(profiler.card_width - card_width) > 0.1 * card_width
        if not profiler or (stale and not any(reach.arriving is not None for reach in self._reaches)):
            profiler = self._profiler = PolarProfiler(centre, card_width, self._history[-1].arm_mask.shape)
            for reach in self._reaches:
                reach.fronts.clear()
        return profiler

    def _reach_at(self, angle: float) -> _Reach:
        now = self._history[-1].t
        unclaimed = [reach for reach in self._reaches if reach.seen < now]
        reach = min(unclaimed, key=lambda reach: turn_between(reach.angle, angle), default=None)
        if reach is None or turn_between(reach.angle, angle) > _SAME_ARM:
            reach = _Reach(angle, now)
            self._reaches.append(reach)
        reach.angle, reach.seen = angle, now
        return reach

    def _follow(self, reach: _Reach, profiler: PolarProfiler) -> None:
        now = self._history[-1]
        front = profiler.front(now, reach.angle)
        recent = [(t, place) for t, place in reach.fronts if now.t - t <= _THRUST_S and t >= reach.reported]
        thrust = len(self._reaches) == 1 and any(place - front >= _THRUST for _, place in recent)
        if front <= _ON_PILE and reach.arriving is None and (not reach.on_pile or thrust):
            reach.arriving = self._history[max(-2, -len(self._history))].t
            reach.entry = profiler.entry(now, reach.angle)
            reach.due = self._expected(reach, now.t) + _SETTLE_S
        reach.on_pile = front <= (_OFF_PILE if reach.on_pile else _ON_PILE)
        reach.fronts = [*reach.fronts[-8:], (now.t, front)]

    @staticmethod
    def _expected(reach: _Reach, now: float) -> float:
        """When a hand that is lost among others will stop, at the speed that it had."""
        if len(reach.fronts) < 2:
            return now + 2 * _SETTLE_S
        (earlier, further), (last, place) = reach.fronts[-2:]
        speed = max((further - place) / (last - earlier), _STOPPED)
        return last + min((place - USUAL_REST) / speed, _LONGEST_ARRIVAL_S / 2)

    def _has_arrived(self, reach: _Reach) -> bool:
        now = self._history[-1].t
        if reach.seen < now or len(reach.fronts) < 2:
            return now >= reach.due
        if any(other.on_pile for other in self._reaches if other is not reach):
            return now >= reach.due
        stopped = [was - place < _STOPPED * (t - before) for (before, was), (t, place) in pairwise(reach.fronts[-3:])]
        # One frame is not enough: some cameras send a frame twice, and a card in the hand can pass for fingers.
        return (len(stopped) == 2 and all(stopped)) or now - (reach.arriving or now) >= _LONGEST_ARRIVAL_S

    def _measure(self, reach: _Reach, since: float, profiler: PolarProfiler, pile: Outline) -> list[Touch]:
        now = self._history[-1]
        others = [other.angle for other in self._reaches if other is not reach and other.on_pile]
        start = min(since - _PATH_S / 2, now.t - _PATH_S)
        path = [scene for scene in self._history if scene.t >= start]
        path = _without_repeats(path if len(path) >= 4 else list(self._history)[-4:])
        profiles = [profiler.profile(scene, reach.angle, others) for scene in path]
        if reach.seen < now.t - _GONE_S or profiles[-1].front < _PAST_THE_PILE:
            return []
        arrival = time_arrival([scene.t for scene in path], profiles)
        fronts = [profiler.front(each, reach.angle) for each in path] if others else [each.front for each in profiles]
        speed = min(arrival.speed, _seen_speed(path, fronts))
        fingers = np.ones((round(_FINGER_GAP * profiler.card_width) | 1,) * 2, np.uint8)
        hand = np.asarray(cv2.morphologyEx(now.arm_mask, cv2.MORPH_CLOSE, fingers), np.uint8)
        cover = Footprint(pile, hand.shape).share(hand)
        touch = Touch(
            t=rounding.seconds(arrival.t),
            sigma_s=rounding.seconds(arrival.sigma_s),
            at=rounding.point(profiler.centre),
            arm=rounding.point(reach.entry),
            speed=round(max(0.0, float(speed)), 1),
            cover=rounding.probability(cover),
            on_hands=bool(others),
            hand=rounding.probability(self._verifier.touching(now, pile)),
        )
        return [touch]


def _without_repeats(path: list[SceneFrame]) -> list[SceneFrame]:
    """Some cameras and files give each frame twice: one that stands still between two that move is such a repeat."""
    motion = [cv2.countNonZero(scene.moving) for scene in path]
    later = [max(motion[index + 1 : index + 3], default=0) for index in range(len(path))]
    return [scene for scene, own, next_ in zip(path, motion, later, strict=True) if own >= _REPEAT * next_]


def _seen_speed(path: Sequence[SceneFrame], fronts: Sequence[float]) -> float:
    """The most that the fingertips bear out for two frames running: one jump may be the mask's and not the hand's."""
    speeds = -np.diff(fronts) / np.maximum(np.diff([scene.t for scene in path]), 1e-3)
    possible = ((first, second) for first, second in pairwise(speeds) if first <= _FASTEST)
    speed = max((min((first + second) / 2, 2 * min(first, second)) for first, second in possible), default=0)
    return _BLUR_ALLOWANCE * float(speed) * min(1.0, (max(fronts) - min(fronts)) / _WHOLE_PATH)
