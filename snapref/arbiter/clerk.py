"""Numbers observations, hands them to the referee, and keeps the lines that are to be printed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import inf
from typing import TypeVar

from snapref.rules import Call, Line, Observation, Referee, Retract, Ruling, Slap, State

Logged = TypeVar("Logged", bound=Observation)


class Clerk:
    def __init__(self, referee: Referee) -> None:
        self.referee, self.game = referee, referee.game
        self._ids = count(1 + max((each.id for each in referee.observations if isinstance(each.id, int)), default=0))
        self._lines: list[Line] = []
        self._state: State | None = None
        self.settled = 0.0
        """The referee has been told that nothing earlier is still to come."""
        self.last_claim = -inf
        self.last_logged = max((each.t for each in referee.observations), default=0.0)
        self.rulings = referee.rulings
        """Those that stand: a new list whenever they change."""

    @property
    def state(self) -> State:
        """As if every open window had closed."""
        self._state = self._state or self.referee.preview().state
        return self._state

    def log(self, observation: Logged) -> Logged:
        observation = replace(observation, t=round(observation.t, 3))
        if observation.id is None:
            observation = replace(observation, id=next(self._ids))
        self._keep([observation, *self.referee.observe(observation)])
        self.last_logged = max(self.last_logged, observation.t)
        if isinstance(observation, Call if self.game.own_piles else Slap):
            self.last_claim = max(self.last_claim, observation.t)
        return observation

    def advance(self, t: float) -> None:
        self.settled = max(self.settled, t)
        if lines := self.referee.advance(self.settled):
            self._keep(lines)

    def finish(self) -> None:
        self._keep(self.referee.finish())

    def take_lines(self) -> list[Line]:
        lines, self._lines = self._lines, []
        return lines

    def outcome(self, *observations: Observation) -> list[Ruling]:
        """The rulings that these would add."""
        already = self.referee.preview().rulings
        return [ruling for ruling in self.referee.preview(*observations).rulings if ruling not in already]

    def would_cost(self, *claim: Observation) -> bool:
        """Whether a claim would be a miscall, even one that is only warned."""
        preview = self.referee.preview(*claim)
        warned = sum(notice.kind == "warning" for notice in preview.notices)
        warned -= sum(notice.kind == "warning" for notice in self.referee.preview().notices)
        return warned > 0 or any(ruling.kind == "miscall" for ruling in self.outcome(*claim))

    def in_race(self, t: float) -> bool:
        """Whether a claim was made so lately that a flip at `t` was already on its way."""
        return t - self.last_claim <= self.game.rules.race_ms / 1000

    def _keep(self, lines: Sequence[Line]) -> None:
        self._lines += lines
        self._state = None
        if any(isinstance(line, Ruling | Retract) for line in lines):
            self.rulings = self.referee.rulings
