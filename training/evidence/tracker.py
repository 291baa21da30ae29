"""What the pile tracker would report. It knows a place only by the looks that it gets between hands."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from training.evidence import reading
from training.evidence.arms import traced
from training.evidence.layout import Layout
from training.evidence.options import Options
from training.evidence.record import Act, Change, Place, Record, Report, point
from vision.evidence import CardProbs, Clearing, Found, Landing, Obstruction, Occlusion, Resighting, TablePoint, TopCard

_TWO_VIEWS_S = 0.06  # how long a card must lie in view to be reported
_LANDS_EARLY_S = 0.03  # a card seems in place a little before it touches down
_LANDING_SIGMA_S = (0.022, 0.05)  # usually, and with elbows out
_STIR_NOTICED = 0.97
_TIMED_IN_HINDSIGHT = 0.6  # of cards that landed under a hand; the others get the time at which it left
_TAKEN_FOR_NUDGED = 0.9  # of cards that read just as the one that lay there before
_MENDED = 0.15  # of new looks at a card that was read with middling confidence
# What becomes of the card under one that goes unseen; otherwise it just stays occluded.
_OBSTRUCTED, _STILL_SEEMS_THERE = 0.6, 0.05


@dataclass
class _Track:
    top: TopCard
    change: Change
    seen: float
    occluded: Act | None = None


@dataclass
class _Watch:
    """All that the tracker, and the simulator, remember of one place."""

    place: Place
    track: _Track | None = None
    unseen: dict[Change, float] = field(default_factory=dict)
    """The flips that will never be reported, each with a random number that decides what is."""
    obstructed: Change | None = None
    landed: Change | None = None


class Tracker:
    """Turns the record of each place into landings, occlusions, resightings and clearings."""

    def __init__(self, options: Options, layout: Layout, record: Record) -> None:
        self._faults, self._layout, self._record = options.faults, layout, record
        self._dice, self._numbers = options.dice("tracker"), count(1)
        self.reports: list[Report] = []
        self.untracked: list[tuple[float, float, complex]] = []
        """From when, until when and where a card lay face up with no track."""
        moments = [moment for place in record.places for moment in self._moments(self._watch(place))]
        for t, watch, stirred_by, change, hidden in sorted(moments, key=lambda moment: moment[0]):
            if stirred_by:
                self._stir(t, watch, stirred_by)
            elif change:
                self._look(t, watch, change, hidden)

    def _watch(self, place: Place) -> _Watch:
        watch = _Watch(place)
        for change in place.changes:
            if change.act.kind == "flip" and self._dice.chance(self._faults.unseen_flip):
                watch.unseen[change] = self._dice.random()
        return watch

    def _moments(self, watch: _Watch) -> Iterator[tuple[float, _Watch, Act | None, Change | None, bool]]:
        """Each time that something stirs over a place, and each clear look at it, with what it then shows."""
        dice, changes, covers = self._dice, watch.place.changes, watch.place.covers
        times, hidden = [change.t for change in changes], _merged([(c.start, c.end) for c in covers if c.hides])
        starts = [start for start, _ in hidden]

        def hidden_during(start: float, end: float) -> bool:
            return (n := bisect_right(starts, end)) > 0 and hidden[n - 1][1] > start

        for cover in covers:
            yield cover.start, watch, cover.act, None, False
        looks = [t + _TWO_VIEWS_S + dice.about(0.04, 0.6) for t in times]
        looks += [cover.end + (_TWO_VIEWS_S if cover.hides else 0) + dice.about(0.04, 0.4) for cover in covers]
        for t in looks:
            n = bisect_right(times, t) - 1
            if n >= 0 and times[n] <= t - _TWO_VIEWS_S and not hidden_during(t - _TWO_VIEWS_S, t):
                yield t, watch, None, changes[n], hidden_during(times[n], t)
        for cover in covers:
            if cover.act.kind == "slap" and dice.chance(self._faults.phantom_landing):
                seen = changes[bisect_right(times, cover.start) - 1]
                phantom = seen._replace(t=cover.start + 0.08, act=Act("phantom", round(cover.start + 0.08, 3)))
                yield cover.start + 0.8 * (cover.end - cover.start), watch, None, phantom, True

    def _stir(self, t: float, watch: _Watch, act: Act) -> None:
        if watch.track and not watch.track.occluded and self._dice.chance(_STIR_NOTICED):
            watch.track.occluded = act
            self.reports.append(Report(t, Occlusion(round(t, 3), watch.track.top.track), act))

    def _look(self, t: float, watch: _Watch, change: Change, was_hidden: bool) -> None:
        track = watch.track
        if change in watch.unseen:
            self._overlook(t, watch, change)
        elif change.card is None:
            if track:
                self._clear(t, track, change)
                watch.track = None
        elif track and track.change is change:
            self._resight(t, track, self._better_view(track))
        elif track and self._seems_nudged(track, change):
            track.change, track.occluded = change, change.act
            self._resight(t, track, self._top(track.top.track, change, track.top.probs))
        else:
            self._land(t, watch, change, was_hidden)

    def _seems_nudged(self, track: _Track, change: Change) -> bool:
        """The same pile has been tidied, or the new card is the twin of the old one."""
        same = change.card == reading.likeliest(track.top.probs) and change.act.kind != "phantom"
        return same and self._dice.chance(_TAKEN_FOR_NUDGED)

    def _better_view(self, track: _Track) -> TopCard:
        unsure = max(track.top.probs.values()) < 0.9 and track.change.act.kind != "phantom"
        if track.occluded and track.change.card and unsure and self._dice.chance(_MENDED):
            return TopCard(track.top.track, track.top.outline, {track.change.card: reading.SURE})
        return track.top

    def _resight(self, t: float, track: _Track, top: TopCard) -> None:
        if track.occluded:
            self.reports.append(Report(t, Resighting(round(t, 3), top), track.occluded))
        track.top, track.seen, track.occluded = top, t, None

    def _overlook(self, t: float, watch: _Watch, change: Change) -> None:
        track, luck = watch.track, watch.unseen[change]
        if watch.obstructed is change:
            return
        if track is None:
            later = watch.place.changes[watch.place.changes.index(change) + 1 :]
            self.untracked.append((change.t, later[0].t if later else self._record.duration, change.at))
            watch.obstructed = change
        elif luck < _STILL_SEEMS_THERE:
            self._resight(t, track, track.top)
        elif luck < _STILL_SEEMS_THERE + _OBSTRUCTED and track.occluded:
            watch.obstructed, t = change, t + self._dice.uniform(0.2, 0.4)
            later = watch.place.changes[watch.place.changes.index(change) + 1 :]
            if not later or later[0].t > t:
                self.reports.append(Report(t, Obstruction(round(t, 3), track.top.track), change.act))

    def _clear(self, t: float, track: _Track, change: Change) -> None:
        left = round(min(t, change.t + self._dice.gauss(0.05, 0.08)), 3)
        clearing = Clearing(left, track.top.track, self._arm(change))
        self.reports.append(Report(t + min(0.25, self._dice.about(0.08, 0.5)), clearing, change.act))

    def _land(self, t: float, watch: _Watch, change: Change, was_hidden: bool) -> None:
        assert change.card
        dice, old, act = self._dice, watch.track, change.act
        if change is watch.landed:  # it shows again after a phantom
            act = Act("bare", round(t - _TWO_VIEWS_S, 3), card=change.card)
        elif act.kind != "phantom":
            watch.landed = change
        if act.kind == "phantom":
            probs = reading.glimpse(change.card, dice)
        elif self._record.count("misread", dice.chance(self._faults.misread)):
            probs = reading.misread(change.card, dice)
        elif dice.chance(self._faults.unsure_reading):
            probs = reading.read_unsurely(change.card, dice)
        else:
            probs = {change.card: reading.SURE}
        watch.track = _Track(top := self._top(next(self._numbers), change, probs), change, t)
        if act.kind == "deal":
            self.reports.append(Report(0.0, Found(0.0, top), act))
            return
        guessed = was_hidden and act.kind != "phantom" and not dice.chance(_TIMED_IN_HINDSIGHT)
        landed = min(
            t - _TWO_VIEWS_S,
            (t - 0.1 if guessed else max(change.t, act.t))
            + dice.gauss(-_LANDS_EARLY_S, _LANDING_SIGMA_S[self._layout.elbows_out]),
        )
        hidden_since = min(landed, old.seen if old else change.t - dice.uniform(0.12, 0.3))
        landing = Landing(
            round(landed, 3),
            top,
            round(hidden_since, 3),
            (old.top.track,) if old else (),
            self._arm(change),
            laid=round(reading.laid(act.kind == "bare", was_hidden, dice), 3),
            on_table=round(reading.on_table(probs, act.kind == "phantom", watch.place.in_hand, dice), 3),
        )
        self.reports.append(Report(t, landing, act, awaited=not was_hidden))

    def _top(self, number: int, change: Change, probs: CardProbs) -> TopCard:
        return TopCard(number, tuple(map(point, self._layout.outline(change.at, change.angle))), probs)

    def _arm(self, change: Change) -> TablePoint | None:
        lost = self._dice.chance(self._faults.lost_arm)
        if change.arm is None or (lost and self._dice.chance(0.5)):
            return None
        return traced(change.arm, lost, self._dice)


def _merged(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
