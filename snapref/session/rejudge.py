"""Refereeing a recording afresh: what is kept of the first time, and where the second differs."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from calibration.table import Table
from snapref.arbiter.inputs import Buzz, Input
from snapref.engine import GameEngine
from snapref.engine.camera import VIEW
from snapref.formats.evidence_log import EvidenceRun
from snapref.rules import Call, Correction, Game, Id, Line, Observation, Pause, Referee, Resume, Ruling
from snapref.session.taps.tap import UNLOGGED_S, is_tapped

SAME_MOMENT_S = 0.25
"""Two looks at one event agree on its time to within this."""


class RecordedInput:
    """Says again, at the same times, what no camera could see: pauses, buzzers and whatever the players tapped."""

    def __init__(self, engine: GameEngine, observations: Sequence[Observation]) -> None:
        self._engine = engine
        # Their ids are set apart from those of the taps that are made this time.
        kept = {each.id: f"kept-{each.id}" for each in observations if _is_kept(each) and each.id is not None}
        self._first_time = FirstTime(observations, kept)
        buzzes = dict.fromkeys(Buzz(each.t, player) for each in observations if (player := _buzzer(each)))
        said = [replace(each, id=kept.get(each.id or "")) for each in observations if _is_kept(each)]
        inputs: list[Buzz | Observation] = [*buzzes, *said]
        self._to_say = deque(sorted(inputs, key=lambda each: each.t))

    def play_until(self, t: float) -> None:
        """Gives the engine what was said up to `t`. It runs on the engine's thread."""
        while self._to_say and self._to_say[0].t <= t and not self._must_wait(self._to_say[0], t):
            if item := self._first_time.as_now(self._to_say.popleft(), self._engine.referee):
                self._engine.take(item)

    def _must_wait(self, item: Input, t: float) -> bool:
        """A correction that was made on a timeline can be dated before what it names has been logged."""
        if not isinstance(item, Correction) or t > item.t + UNLOGGED_S:
            return False
        found = self._first_time.as_now(item, self._engine.referee)
        return not isinstance(found, Correction) or len(found.of) < len(item.of)


class FirstTime:
    """The observations of a game as it was first judged, for finding what a kept correction names this time.

    The arbiter numbers its observations as it makes them, so other rules or another look can change every id.
    """

    def __init__(self, observations: Iterable[Observation], renamed: Mapping[Id, Id] | None = None) -> None:
        self._by_id = {observation.id: observation for observation in observations}
        self._renamed = renamed or {}

    def as_now(self, item: Input, referee: Referee) -> Input | None:
        """The input with the ids of this time. None for a correction of something that did not happen this time."""
        if not isinstance(item, Correction):
            return item
        of = dict.fromkeys(now for then in item.of if (now := self._id_now(then, referee)) is not None)
        return replace(item, of=tuple(of)) if of else None

    def _id_now(self, id_then: Id, referee: Referee) -> Id | None:
        then = self._by_id.get(id_then)
        if then is None or _is_kept(then):
            return self._renamed.get(id_then, id_then)
        alike = [now for now in referee.observations if _same_event(then, now)]
        if then in alike:
            return id_then
        standing = {each.id for each in referee.named(now.id for now in alike if now.id is not None)}
        player = getattr(then, "player", None)

        def misfit(now: Observation) -> tuple[bool, bool, float]:
            return now.id not in standing, getattr(now, "player", None) != player, abs(now.t - then.t)

        return min(alike, key=misfit).id if alike else None


def judge_evidence(
    runs: Sequence[EvidenceRun],
    game: Game | None = None,
    table: Table | None = None,
    first_time: Iterable[Observation] = (),
) -> tuple[GameEngine, tuple[EvidenceRun, ...]]:
    """Gives a game's evidence to a new arbiter, with another game or table if one is given.

    Returns the engine as the last run left it, with its log, and the runs as they were given this time.
    """
    before, given, log = FirstTime(first_time), list[EvidenceRun](), list[Line]()
    for run in runs:
        engine = GameEngine(game or run.game, table or run.table, run.starts_from(log))
        for item in run.inputs:
            if now := before.as_now(item, engine.referee):
                engine.take(now)
        if run is runs[-1]:
            engine.end()
        log = engine.lines[1:]
        given.append(replace(engine.run(), lost=run.lost, unexplained=run.unexplained))
    engine.now = max(getattr(line, "t", 0.0) for line in engine.lines)
    return engine, tuple(given)


def _is_kept(observation: Observation) -> bool:
    """The arbiter makes its own pauses for a view that is lost."""
    return is_tapped(observation) or (isinstance(observation, Pause | Resume) and observation.reason != VIEW)


def _buzzer(observation: Observation) -> str | None:
    return observation.player if isinstance(observation, Call) and observation.buzzer else None


def _same_event(then: Observation, now: Observation) -> bool:
    close = abs(now.t - then.t) <= SAME_MOMENT_S
    return type(now) is type(then) and close and not is_tapped(now) and bool(_buzzer(now)) == bool(_buzzer(then))


@dataclass(frozen=True)
class RulingDifference:
    """A ruling that was given only one of the times, or differently."""

    then: Ruling | None
    now: Ruling | None
    t: float


def differences(then: Iterable[Ruling], now: Iterable[Ruling]) -> list[RulingDifference]:
    """Where two sets of rulings on one game disagree, in order of time."""
    unmatched, changed = list(now), []
    for old in then:
        same = next((new for new in unmatched if _agree(old, new)), None)
        if same:
            unmatched.remove(same)
        else:
            changed.append(old)
    found = []
    for old in changed:
        instead = next((new for new in unmatched if abs(new.t - old.t) <= SAME_MOMENT_S), None)
        if instead:
            unmatched.remove(instead)
        found.append(RulingDifference(old, instead, old.t))
    return sorted([*found, *(RulingDifference(None, new, new.t) for new in unmatched)], key=lambda each: each.t)


def _agree(old: Ruling, new: Ruling) -> bool:
    return replace(old, t=new.t) == new and abs(new.t - old.t) <= SAME_MOMENT_S
