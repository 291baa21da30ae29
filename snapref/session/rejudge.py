"""Refereeing a recording afresh: what is kept of the first time, and where the second differs."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from snapref.rules import Correction, Id, Observation, Pause, Resume, Ruling
from snapref.session.desk import Desk
from snapref.session.user_input import is_the_players

SAME_MOMENT_S = 0.25
"""Two looks at one event agree on its time to within this."""


class RecordedInput:
    """Says again, at the same times, what no camera could see: pauses, buzzers and whatever the players tapped."""

    def __init__(self, desk: Desk, observations: Sequence[Observation]) -> None:
        self._desk = desk
        self._by_id = {observation.id: observation for observation in observations}
        kept = (each for each in observations if isinstance(each, Pause | Resume) or is_the_players(each))
        self._to_say = deque(sorted(kept, key=lambda observation: observation.t))

    def play_until(self, t: float) -> None:
        while self._to_say and self._to_say[0].t <= t:
            with self._desk.lock:
                if observation := self._as_now(self._to_say.popleft()):
                    self._desk.tell(observation)

    def _as_now(self, observation: Observation) -> Observation | None:
        observation = replace(observation, id=_kept(observation.id))
        if isinstance(observation, Correction):
            of = tuple(id for id in map(self._id_now, observation.of) if id is not None)
            return replace(observation, of=of) if of else None
        return observation

    def _id_now(self, id_then: Id) -> Id | None:
        """The id that the same event has this time, or None if it was not seen this time."""
        then = self._by_id.get(id_then)
        if then is None or is_the_players(then):
            return _kept(id_then) if then else None
        alike = [now for now in self._desk.referee.observations if _same_event(then, now)]
        player = getattr(then, "player", None)
        best = min(alike, key=lambda now: (getattr(now, "player", None) != player, abs(now.t - then.t)), default=None)
        return best.id if best else None


def _kept(id_then: Id | None) -> Id | None:
    """Apart from the ids that are given out this time."""
    return None if id_then is None else f"kept-{id_then}"


def _same_event(then: Observation, now: Observation) -> bool:
    return type(now) is type(then) and abs(now.t - then.t) <= SAME_MOMENT_S and not is_the_players(now)


@dataclass(frozen=True)
class Difference:
    """A ruling that was given only one of the times, or differently."""

    then: Ruling | None
    now: Ruling | None
    t: float


def differences(then: Iterable[Ruling], now: Iterable[Ruling]) -> list[Difference]:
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
        found.append(Difference(old, instead, old.t))
    return sorted([*found, *(Difference(None, new, new.t) for new in unmatched)], key=lambda each: each.t)


def _agree(old: Ruling, new: Ruling) -> bool:
    return replace(old, t=new.t) == new and abs(new.t - old.t) <= SAME_MOMENT_S
