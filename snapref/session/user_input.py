"""The players' word in a log, and what "undo" takes back."""

from collections.abc import Iterable

from snapref.rules import Answer, Call, Correction, Id, Observation, Recount, Referee, undo
from snapref.rules.observations import to_ms


def is_the_players(observation: Observation) -> bool:
    """Whether it came from a tap or a buzzer, and not from the camera or the microphone."""
    if isinstance(observation, Answer | Correction | Recount):
        return observation.source == "tapped"
    return isinstance(observation, Call) and observation.buzzer


def undo_latest(referee: Referee, t: float) -> Correction | None:
    """Takes back the latest ruling on a claim, or what the players have changed since. Repeated, it goes on back."""
    change = _latest_change(referee.observations)
    ruling = next((ruling for ruling in reversed(referee.rulings) if ruling.claims), None)
    if change and change.id is not None and (ruling is None or change.ms >= to_ms(ruling.t)):
        return Correction(t, (change.id,), cancel=True)
    return undo(referee, ruling, t) if ruling else None


def _latest_change(observations: Iterable[Observation]) -> Observation | None:
    changes: dict[Id | None, Observation] = {}
    for observation in filter(is_the_players, observations):
        if isinstance(observation, Correction) and observation.cancel:
            for undone in observation.of:
                changes.pop(undone, None)
        elif not isinstance(observation, Call):
            changes[observation.id] = observation
    return next(reversed(changes.values()), None)
