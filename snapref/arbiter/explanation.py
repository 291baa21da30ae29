"""Why the arbiter ruled as it did: the evidence behind each ruling, and the accounts that it weighed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from calibration.table import Table
from snapref.arbiter.arbiter import Arbiter
from snapref.arbiter.beam import Beam
from snapref.arbiter.certainty import SAME_MOMENT_S
from snapref.arbiter.inputs import Buzz, End, Input, Sensed, Watermark
from snapref.arbiter.model.account import Action
from snapref.hearing.reports import HeardCall
from snapref.rules import Game, Line, Notice, Observation, Retract, Ruling
from vision.evidence import Landing, Scale, Touch

LEADS_UP_S = 2.0
"""How much of what went before a claim is shown with it; the last landing is shown however long ago it was."""
DECIDED_S = 0.7
"""A claim that got no ruling is explained as things stood this long after it."""
LIKE_A_SLAP = 12.0
"""Card widths a second. A touch that is slower than this is only a claim if some account takes it for one."""
SHOWN = 5
"""Alternatives."""


@dataclass(frozen=True)
class Alternative:
    """One account of the moment. Accounts that differ only in what happened earlier are taken together."""

    probability: float
    actions: tuple[Action, ...]
    rulings: tuple[Ruling, ...]
    """What would be ruled if it were true."""


@dataclass(frozen=True)
class Explanation:
    """One ruling, or one claim that got none."""

    t: float
    ruling: Ruling | None
    evidence: tuple[Sensed | Observation, ...]
    """The inputs that led up to it, and those that had come since when it was decided, in order of time."""
    alternatives: tuple[Alternative, ...]
    """As they stood when it was decided, the likeliest first."""
    withdrawn: bool = False
    """The ruling was later retracted."""


def explain(
    game: Game, table: Table | None, inputs: Iterable[Input], observations: Iterable[Observation] = ()
) -> list[Explanation]:
    """Judges the inputs again, and explains what came of them in order of time. The arguments are the arbiter's."""
    arbiter = Arbiter(game, table, observations)
    evidence: list[Sensed | Observation] = []
    claims: list[Touch | HeardCall | Buzz] = []
    explanations: list[Explanation] = []
    for item in inputs:
        lines = arbiter.take(item)
        if not isinstance(item, Watermark | End | Notice | Scale):
            evidence.append(item)
        if isinstance(item, Touch | Buzz) or (isinstance(item, HeardCall) and not item.may_grow):
            claims.append(item)
        explanations = _with_rulings(explanations, lines, evidence, arbiter.beam)
        for claim in [each for each in claims if each.t + DECIDED_S <= arbiter.explained_until]:
            claims.remove(claim)
            explanation = _explanation(claim.t, None, evidence, arbiter.beam)
            if not isinstance(claim, Touch) or _may_be_a_slap(claim, explanation):
                explanations.append(explanation)
    return sorted(_without_repeats(explanations), key=lambda each: each.t)


def _without_repeats(explanations: list[Explanation]) -> list[Explanation]:
    """Drops that of each claim which led to a ruling: the nearest to it in time. Slower claims keep theirs."""
    rulings = [each for each in explanations if each.ruling]
    claims = [each for each in explanations if not each.ruling]
    for t in {each.t for each in rulings}:
        nearest = min(claims, key=lambda each: abs(each.t - t), default=None)
        claims = [each for each in claims if each is not nearest or abs(each.t - t) > SAME_MOMENT_S]
    return [*rulings, *claims]


def _with_rulings(
    explanations: list[Explanation], lines: Iterable[Line], evidence: list[Sensed | Observation], beam: Beam
) -> list[Explanation]:
    for line in lines:
        if isinstance(line, Ruling):
            explanations = [*explanations, _explanation(line.t, line, evidence, beam)]
        elif isinstance(line, Retract):
            explanations = [
                replace(each, withdrawn=True) if each.ruling == line.ruling else each for each in explanations
            ]
    return explanations


def _explanation(t: float, ruling: Ruling | None, evidence: list[Sensed | Observation], beam: Beam) -> Explanation:
    landed = next((each.t for each in reversed(evidence) if isinstance(each, Landing) and each.t <= t), t)
    since = min(t - LEADS_UP_S, landed - SAME_MOMENT_S)
    behind = tuple(sorted((each for each in evidence if each.t >= since), key=lambda each: each.t))
    return Explanation(t, ruling, behind, tuple(_alternatives(beam, since, t))[:SHOWN])


def _alternatives(beam: Beam, since: float, t: float) -> Iterator[Alternative]:
    found: dict[tuple[tuple[Action, ...], tuple[Ruling, ...]], float] = {}
    for probability, account in beam:
        actions = tuple(sorted((each for each in account.actions if each.t >= since), key=lambda each: each.t))
        ledgers = [ledger for ledger, _ in account.ledger.history(t - SAME_MOMENT_S)]
        key = actions, tuple(replace(each, claims=()) for ledger in reversed(ledgers) for each in ledger.rulings)
        found[key] = found.get(key, 0.0) + probability
    return (Alternative(share, *key) for key, share in sorted(found.items(), key=lambda each: -each[1]))


def _may_be_a_slap(touch: Touch, explanation: Explanation) -> bool:
    """Whether some account took it for one, or it was fast and the likeliest has it neither flip nor collect."""
    nearby = [
        {action.kind for action in each.actions if abs(action.t - touch.t) <= SAME_MOMENT_S}
        for each in explanation.alternatives
    ]
    earlier = (action.kind for action in explanation.alternatives[0].actions if action.t < touch.t - SAME_MOMENT_S)
    collects = "slap" in takewhile(lambda kind: kind != "flip", reversed(list(earlier)))
    fast = touch.speed >= LIKE_A_SLAP and not collects
    return "flip" not in nearby[0] and (fast or any("slap" in kinds for kinds in nearby))
