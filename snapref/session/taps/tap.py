"""A tap, and the moment of the game at which it is made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from snapref import rules
from snapref.rules import (
    Answer,
    Call,
    Correction,
    Flip,
    Game,
    Notice,
    Observation,
    Pack,
    Pause,
    Recount,
    Referee,
    Resume,
    Slap,
    State,
)

Tap = tuple[Observation | Notice, ...]
"""All that one press logs. Undo takes it back as a whole."""
UNLOGGED_S = 3.0
"""What happened this recently may not be in the log yet, as the arbiter can take so long to be sure."""


def is_tapped(observation: Observation) -> bool:
    """Whether the players said it on the page."""
    if isinstance(observation, Flip | Call | Slap):
        return observation.tapped
    return isinstance(observation, Answer | Correction | Pack | Recount) and observation.source == "tapped"


def state_until(game: Game, observations: Iterable[Observation], t: float) -> State:
    """The state at a time, with hindsight: a correction that was made later counts."""
    return rules.judge(game, (each for each in observations if each.t <= t or isinstance(each, Correction))).state


@dataclass(frozen=True)
class Viewpoint:
    """The moment that the players are looking at when they tap."""

    referee: Referee
    t: float
    live: bool
    """The cards are on the table now, so the players can be asked to move them."""
    in_the_past: bool = False
    """It is an earlier moment of a video or of a kept game."""

    @cached_property
    def state(self) -> State:
        """The game at that moment."""
        if self.in_the_past:
            return state_until(self.referee.game, self.referee.observations, self.t)
        return self.referee.preview().state

    @property
    def recount_t(self) -> float:
        """When to date a recount: before whatever is still to be logged, so that it wipes none of that out."""
        if self.in_the_past or not self.live:
            return self.t
        played = (each for each in self.referee.since(self.t - UNLOGGED_S) if not isinstance(each, Pause | Resume))
        latest = max((each.t for each in played), default=self.t - UNLOGGED_S)
        return round(min(self.t, max(latest + 0.001, 0.0)), 3)

    def dated(self, correction: Correction) -> Correction:
        """A correction only overrules earlier ones, so it is put after all that name the same things."""
        named = set(correction.of)
        rivals = (
            each.t
            for each in self.referee.observations
            if isinstance(each, Correction) and (each.id in named or not named.isdisjoint(each.of))
        )
        return replace(correction, t=max([correction.t, *rivals]))


MakeTap = Callable[[Viewpoint], Tap]
"""Gives nothing if there is nothing to change, and raises BadInput to tell the players why not."""
