"""What the players tapped, and what "undo" takes back."""

from collections.abc import Iterable

from snapref.rules import Answer, Correction, Id, Observation, Pack, Recount, Referee, undo
from snapref.rules.observations import to_ms


def is_tapped(observation: Observation) -> bool:
    """Whether the players said it on the page."""
    return isinstance(observation, Answer | Correction | Pack | Recount) and observation.source == "tapped"


def undo_latest(referee: Referee, t: float) -> Correction | None:
    """Takes back the latest ruling on a claim, or what the players have changed since. Repeated, it goes on back."""
    change = _latest_change(referee.observations)
    ruling = next((ruling for ruling in reversed(referee.rulings) if ruling.claims), None)
    if change and change.id is not None and (ruling is None or change.ms >= to_ms(ruling.t)):
        return Correction(t, (change.id,), cancel=True)
    return undo(referee, ruling, t) if ruling else None


def _latest_change(observations: Iterable[Observation]) -> Observation | None:
    changes: dict[Id | None, Observation] = {}
    for observation in filter(is_tapped, observations):
        if isinstance(observation, Correction) and observation.cancel:
            for undone in observation.of:
                changes.pop(undone, None)
        else:
            changes[observation.id] = observation
    return next(reversed(changes.values()), None)
