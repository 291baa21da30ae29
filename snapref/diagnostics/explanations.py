"""Collects the arbiter's explanations of a game, picks those of one moment, and writes them as JSON."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from snapref.arbiter import Alternative, Explanation, explain
from snapref.diagnostics.case import Case
from snapref.engine import GameEngine
from snapref.errors import BadInput
from snapref.formats.evidence_log import entry_line
from snapref.formats.log import to_record
from snapref.rules import Call, Flip, Line, Observation, Referee, Retract, Ruling, Slap, State

NEAR_S = 5.0
"""How far the time that somebody gives may lie from the moment that they mean."""
MOMENT_S = 1.0
"""What lies this close to a ruling or a claim belongs to the same moment: it is the length of a race."""


def explanations(case: Case) -> list[Explanation]:
    """One for each ruling in the log, even one that was withdrawn, and for each claim that got none, in time order."""
    found = list(_from_the_arbiter(case))
    rulings = list(dict.fromkeys(line for line in case.log if isinstance(line, Ruling)))
    by_ruling = {each.ruling: each for each in found}
    ruled = [replace(by_ruling.get(ruling) or _stand_in(ruling, case), ruling=ruling) for ruling in rulings]
    unruled = [each for each in found if each.ruling is None] if case.runs else _idle_claims(case, rulings)
    return sorted([*ruled, *unruled], key=lambda each: each.t)


def moment_near(at: float, found: Sequence[Explanation], case: Case, within_s: float = NEAR_S) -> float | None:
    """The time of the ruling or claim that `--at` means, or None if there is none near. A ruling is preferred."""
    if at > case.duration + NEAR_S:
        raise BadInput(f"--at: the game is only {case.duration:.1f} s long; give a time in seconds from its start")
    near = (each for each in found if abs(each.t - at) <= within_s)
    nearest = min(near, key=lambda each: abs(each.t - at) + MOMENT_S * (each.ruling is None), default=None)
    return nearest.t if nearest else None


def of_moment(t: float | None, found: Sequence[Explanation]) -> list[Explanation]:
    """Those that belong to the moment at `t`."""
    return [each for each in found if t is not None and abs(each.t - t) <= MOMENT_S]


def withdrawal(ruling: Ruling | None, log: Sequence[Line]) -> Retract | None:
    """The line that withdrew a ruling, unless it stands."""
    about_it = (line for line in reversed(log) if ruling and ruling == (getattr(line, "ruling", line)))
    return last if isinstance(last := next(about_it, None), Retract) else None


def states_before(found: Sequence[Explanation], case: Case) -> Iterator[State]:
    """How the game stood just before each of these, with all later corrections made. They must be in time order."""
    corrected = deque(Referee(case.game, [line for line in case.log if isinstance(line, Observation)]).since(0))
    referee = Referee(case.game)
    for explanation in found:
        while corrected and (
            corrected[0].t < explanation.t or (corrected[0].t == explanation.t and isinstance(corrected[0], Flip))
        ):
            referee.advance(corrected[0].t - 0.001)
            referee.observe(corrected.popleft())
        yield referee.preview().state


def explanation_record(explanation: Explanation, log: Sequence[Line]) -> dict[str, Any]:
    """A line of `explain --json`."""
    retract = withdrawal(explanation.ruling, log)
    return {
        "t": explanation.t,
        "ruling": explanation.ruling and to_record(explanation.ruling),
        **({"withdrawn": retract.t} if retract else {}),
        "evidence": [json.loads(entry_line(item)) for item in explanation.evidence],
        "alternatives": [_alternative_record(each) for each in explanation.alternatives],
    }


def _alternative_record(alternative: Alternative) -> dict[str, Any]:
    actions = [
        {"t": round(each.t, 3), "kind": each.kind, "player": each.player, "card": each.card and str(each.card)}
        for each in alternative.actions
    ]
    rulings = [to_record(ruling) for ruling in alternative.rulings]
    return {"probability": round(alternative.probability, 4), "actions": actions, "rulings": rulings}


def _from_the_arbiter(case: Case) -> Iterator[Explanation]:
    log: list[Line] = []
    for run in case.runs:
        log = [*log[: max(0, len(log) - run.lost)], *run.unexplained]
        yield from explain(run.game, run.table, run.inputs, [line for line in log if isinstance(line, Observation)])
        if run is not case.runs[-1]:
            engine = GameEngine(run.game, run.table, log)
            for item in run.inputs:
                engine.take(item)
            log = engine.lines[1:]


def _stand_in(ruling: Ruling, case: Case) -> Explanation:
    """For a ruling whose evidence was not kept."""
    claims = [line for line in case.log if isinstance(line, Observation) and line.id in ruling.claims]
    return _from_the_log(ruling.t, claims, case)


def _idle_claims(case: Case, rulings: Sequence[Ruling]) -> list[Explanation]:
    used = {claim for ruling in rulings for claim in ruling.claims}
    kind = Call if case.game.by_shout else Slap
    idle = (line for line in case.log if isinstance(line, Call | Slap) and type(line) is kind and line.id not in used)
    return [_from_the_log(claim.t, [claim], case) for claim in idle]


def _from_the_log(t: float, claims: Sequence[Observation], case: Case) -> Explanation:
    flips = [line for line in case.log if isinstance(line, Flip) and line.t <= t]
    evidence: list[Observation] = [*flips[-2:], *claims]
    return Explanation(t=t, ruling=None, evidence=tuple(evidence), alternatives=())
