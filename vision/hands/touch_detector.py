"""Reports each hand that arrives on the centre pile: when, from where, how fast, and how much it hides."""

from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise
from math import dist

import cv2
import numpy as np

from vision import rounding
from vision.evidence import Hovering, TablePoint, Touch
from vision.geometry import Footprint, Outline, centre_of
from vision.hands.arm_path import seen_speed, without_flecks, without_repeats
from vision.hands.arrival_time import USUAL_REST, time_arrival
from vision.hands.hovering import HoverTimer
from vision.hands.polar_profile import PolarProfiler, turn_between
from vision.hands.verification import HandVerifier
from vision.scene.scene_frame import SceneFrame

# These were set on simulated slaps and on real clips of ordinary reaches.
_SAME_ARM = 0.35  # radians that an arm turns between frames; less than half the gap between eight seats
_SWUNG = (
    1.1  # radians; an arm that vanishes as another appears this near has swung round, as it does close to the camera
)
_GRAZE, _NEAR_MISS = 0.1, 10.0  # share of the card and card widths a second, below both of which a hand only passed by
_STAYED = 0.4  # share of the card; a slap whose arm is lost from the mask still hides more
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
_HISTORY_S = 0.6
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
    """Follows each arm that points at the pile from frame to frame."""

    def __init__(self, verifier: HandVerifier) -> None:
        self._verifier = verifier
        self._history: deque[SceneFrame] = deque()
        self._profiler: PolarProfiler | None = None
        self._reaches: list[_Reach] = []

    @property
    def until(self) -> float:
        """No touch before this is still to be reported."""
        soonest = (max(each.arriving, each.due - _EARLY_S) for each in self._reaches if each.arriving is not None)
        return min([self._history[-1].t, *soonest])

    def update(
        self, scene: SceneFrame, pile: Outline, card_width: float, has_card: bool = True
    ) -> list[Touch | Hovering]:
        """Takes the next frame, with the top card's outline or where one is expected."""
        now = without_flecks(scene, card_width)
        self._history.append(now)
        while self._history[0].t < now.t - _HISTORY_S:
            self._history.popleft()
        profiler = self._profiler_round(pile, card_width)
        for reach in self._match(profiler.angles(now)):
            self._follow(reach, profiler)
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

    def _match(self, angles: list[float]) -> list[_Reach]:
        """The reach of each arm in the newest frame: the nearest that is free, or else a new one."""
        now, free = self._history[-1].t, list(self._reaches)
        previous = self._history[max(-2, -len(self._history))].t
        matched: dict[float, _Reach] = {}
        for turn, angle, index in sorted(
            (turn_between(reach.angle, angle), angle, index) for index, reach in enumerate(free) for angle in angles
        ):
            reach = free[index]
            near = turn <= _SAME_ARM or (turn <= _SWUNG and reach.seen == previous)
            if near and angle not in matched and reach.seen < now:
                matched[angle], reach.angle, reach.seen = reach, angle, now
        new = [_Reach(angle, now) for angle in angles if angle not in matched]
        self._reaches += new
        return [*matched.values(), *new]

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
        path = without_repeats(path if len(path) >= 4 else list(self._history)[-4:])
        profiles = [profiler.profile(scene, reach.angle, others) for scene in path]
        if reach.seen < now.t - _GONE_S or profiles[-1].front < _PAST_THE_PILE:
            return []
        arrival = time_arrival([scene.t for scene in path], profiles)
        fronts = [profiler.front(each, reach.angle) for each in path] if others else [each.front for each in profiles]
        speed = min(arrival.speed, seen_speed(path, fronts))
        fingers = np.ones((round(_FINGER_GAP * profiler.card_width) | 1,) * 2, np.uint8)
        hand = np.asarray(cv2.morphologyEx(now.arm_mask, cv2.MORPH_CLOSE, fingers), np.uint8)
        cover = Footprint(pile, hand.shape).share(hand)
        gone = not reach.on_pile or reach.seen < now.t
        if (gone and cover < _STAYED) or (speed < _NEAR_MISS and (gone or cover < _GRAZE)):
            return []
        touch = Touch(
            t=rounding.seconds(arrival.t),
            sigma_s=rounding.seconds(arrival.sigma_s),
            at=rounding.point(profiler.centre),
            arm=rounding.point(reach.entry),
            speed=round(speed, 1),
            cover=rounding.probability(cover),
            on_hands=bool(others),
            hand=rounding.probability(self._verifier.touching(now, pile)),
        )
        return [touch]
