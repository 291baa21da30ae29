"""The live referee: takes observations as they come, and rules as soon as nothing can change the ruling (R11)."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import inf
from typing import NamedTuple

from snapref.rules.diff import news
from snapref.rules.game import Game
from snapref.rules.lookahead import TooSoonError, reach_ms
from snapref.rules.observations import Claim, Event, Id, Observation, Tick, to_ms
from snapref.rules.outputs import Notice, Output, Retract, Ruling, standing_rulings
from snapref.rules.position import LONG_AGO, Position
from snapref.rules.state import State
from snapref.rules.step import describe, end_input, next_deadline, step
from snapref.rules.timeline import Timeline

SNAPSHOT_EVERY = 16
"""Judging again starts at most this many observations before the change."""


@dataclass(frozen=True)
class Preview:
    """What `Referee.preview` found: the state, and what would be said beyond what has been said already."""

    state: State
    rulings: tuple[Ruling, ...]
    notices: tuple[Notice, ...]
    retracted: tuple[Ruling, ...]


class _Progress(NamedTuple):
    """The position once `judged` events have given `said` outputs. It is never changed, so it serves as a snapshot."""

    position: Position
    judged: int
    said: int


class Referee:
    """Judges a game live, from observations that may come late or out of order.

    The rulings that stand in the end are always those that `judge` gives for the same log.
    """

    def __init__(self, game: Game, observations: Iterable[Observation] = ()) -> None:
        """`observations` is the log of a game to resume; its rulings count as given."""
        self.game = game
        self._timeline = Timeline(game, observations)
        self._reach_ms = reach_ms(game)
        self._progress = _Progress(Position(game), 0, 0)
        self._stepped = self._progress
        """The same, but without what followed only because the input had ended."""
        self._snapshots = [self._progress]
        self._said: list[Output] = []
        self._state: State | None = None
        self._watermark: float = self._timeline.keys[-1][0] + self._reach_ms + 1 if self._timeline.keys else LONG_AGO
        self._judge_on()

    @property
    def state(self) -> State:
        """The state after all that has been judged so far."""
        self._state = self._state or describe(self._progress.position)
        return self._state

    @property
    def rulings(self) -> list[Ruling]:
        """The rulings that stand, in order of time."""
        return standing_rulings(self._said)

    @property
    def observations(self) -> tuple[Observation, ...]:
        """Every observation as it was given, in the order of arrival."""
        return tuple(self._timeline.log)

    def observe(self, *observations: Observation) -> list[Output]:
        """Takes observations as one change, and returns what there is to say once all of them are judged.

        One that is late, or corrects the past, is judged at its own time and may retract rulings.
        """
        changes = [self._timeline.add(observation) for observation in observations]
        start = self._start_for(min((ms for ms in changes if ms is not None), default=None))
        before = self._said[start.said :]
        del self._said[start.said :]
        del self._snapshots[bisect_right(self._snapshots, start.judged, key=lambda each: each.judged) :]
        self._move_to(start)
        self._judge_on()
        latest = max(observation.t for observation in observations)
        now = latest if self._watermark == inf else max(latest, self._watermark / 1000)
        return news(islice(self._said, start.said), before, self._said[start.said :], now)

    def advance(self, t: float) -> list[Tick | Output]:
        """Takes it that nothing earlier than `t` is still to come, and returns what can now be said.

        When time alone makes the referee speak, the answer holds the `Tick` that the log needs to say the same.
        """
        ms = to_ms(t)
        self._watermark = max(self._watermark, ms)
        lines: list[Tick | Output] = [*self._judge_on()]
        deadline = next_deadline(self._progress.position)
        if deadline is not None and deadline <= ms and self._progress.judged >= self._timeline.first_from(ms + 1):
            tick = Tick(ms / 1000)
            lines += [tick, *self.observe(tick)]
        return lines

    def finish(self) -> list[Output]:
        """Judges all that was waiting, as the input has ended. The players may still correct the game."""
        self._watermark = inf
        return self._judge_on()

    def preview(self, *extra: Observation, ended: bool = True) -> Preview:
        """Returns how things would stand with these observations too, and no more to wait for. Changes nothing.

        Unless the input has `ended`, an earned pile that can still be slapped stays on the table (T5).
        """
        if not extra and self._progress.judged == len(self._timeline.events) and not self.state.earned_by:
            return Preview(self.state, (), (), ())
        supposed = self._timeline.suppose(extra)
        start = self._start_for(supposed.earliest_ms)
        position, events = start.position.copy(), supposed.events_from(start.judged)
        said = [output for index in range(len(events)) for output in step(position, events, index)]
        said += end_input(position) if ended else ()
        told = news(islice(self._said, start.said), self._said[start.said :], said, position.t)
        notices = tuple(output for output in told if isinstance(output, Notice))
        # A recount may retract a ruling that only this preview gave; such a pair cancels out.
        rulings = standing_rulings(told)
        fleeting = Counter(output for output in told if isinstance(output, Ruling)) - Counter(rulings)
        retracted = Counter(output.ruling for output in told if isinstance(output, Retract)) - fleeting
        return Preview(describe(position), tuple(rulings), notices, tuple(retracted.elements()))

    def named(self, ids: Iterable[Id]) -> list[Event]:
        """Returns the observations that have these ids, as corrected, leaving out the cancelled."""
        return self._timeline.named(ids)

    def since(self, t: float) -> Iterator[Event]:
        """Yields the observations from `t` on, in order of time, as corrected."""
        events = self._timeline.events
        return filter(None, (events[index] for index in range(self._timeline.first_from(to_ms(t)), len(events))))

    def race(self, ruling: Ruling) -> list[Claim]:
        """Returns the calls or slaps of a ruling's race in order, with the slower ones that have come so far."""
        kinds = self.game.variant_rules.claim_types
        claimed = [event.ms for event in self.named(ruling.claims) if isinstance(event, kinds)]
        start = min(claimed, default=to_ms(ruling.t))
        end = start + self.game.longest_race_ms
        events = self._timeline.events[self._timeline.first_from(start) : self._timeline.first_from(end + 1)]
        return [event for event in events if isinstance(event, kinds)]

    def _start_for(self, changed_at: int | None) -> _Progress:
        """Returns the latest snapshot that a change at this time cannot affect."""
        if changed_at is None or changed_at > self._watermark:
            return self._stepped
        untouched = self._timeline.first_from(changed_at - self._reach_ms)
        if untouched >= self._stepped.judged:
            return self._stepped
        return self._snapshots[bisect_right(self._snapshots, untouched, key=lambda each: each.judged) - 1]

    def _move_to(self, progress: _Progress) -> None:
        if progress is not self._progress:
            self._progress, self._state = progress, None
        self._stepped = progress

    def _judge_on(self) -> list[Output]:
        keys, events, start = self._timeline.keys, self._timeline.events, len(self._said)
        while (index := self._progress.judged) < len(keys) and keys[index][0] <= self._watermark:
            position = self._progress.position.copy()
            try:
                self._said += step(position, events, index, self._watermark)
            except TooSoonError:
                break
            self._move_to(_Progress(position, index + 1, len(self._said)))
            if self._progress.judged % SNAPSHOT_EVERY == 0:
                self._snapshots.append(self._progress)
        if self._watermark == inf and self._progress.position.wait_ends_at is not None:
            position = self._progress.position.copy()
            self._said += end_input(position)
            self._progress, self._state = _Progress(position, len(keys), len(self._said)), None
        return self._said[start:]
