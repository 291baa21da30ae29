"""Makes a fixture of a game or of one moment. What the players corrected becomes what is expected."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple, get_args

from snapref.arbiter.inputs import Input, Watermark
from snapref.diagnostics.anonymise import Anonymiser
from snapref.diagnostics.case import Case
from snapref.diagnostics.explanations import MOMENT_S
from snapref.diagnostics.fixture import USUAL_SLACK_S, Expected, Fixture
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun
from snapref.formats.log.fields import find_player
from snapref.rules import Answer, Correction, Game, Id, Line, Observation, Recount, RuleError, standing_rulings
from snapref.rules.outputs import RulingKind
from snapref.session.taps.tap import is_tapped

AFTERMATH_S = 10.0
"""Evidence is kept for this long after the moment, as what the players do next can change the ruling."""
UNMARKED_S = 2.0
"""How near a ruling must be to the given time. Otherwise a missed ruling could be confused with its neighbour."""
_ANSWER_SLACK_S = 3.0  # taking the cards is a slow move, and any moment of it is a fair time for the answer
_NAMES_A_PLAYER = ("win", "miscall", "out")


class TimeWindow(NamedTuple):
    """A time, and how much on either side of it is meant, in seconds."""

    t: float
    reach_s: float

    @staticmethod
    def at(given: float, noticed: float | None) -> "TimeWindow":
        """Round the ruling or claim that the referee noticed near the given time, or with none round that time."""
        return TimeWindow(given, UNMARKED_S) if noticed is None else TimeWindow(noticed, MOMENT_S)


def parse_expectations(texts: Sequence[str], game: Game) -> list[tuple[RulingKind, str | None]]:
    """Reads each `--expect`, such as "win north" or "tie". With "none" there is nothing in the list."""
    kinds, found = get_args(RulingKind), []
    for text in texts:
        kind, _, name = text.strip().partition(" ")
        kind = kind.lower().replace("-", "_")
        if kind == "none" and not name and len(texts) == 1:
            continue
        if kind not in kinds:
            choices = f'{", ".join(kinds)}, as in "win {game.players[0]}"; or "none" by itself'
            raise BadInput(f"--expect: {text[:40]!r} is not a ruling; start with one of {choices}")
        if kind in _NAMES_A_PLAYER and not name:
            raise BadInput(f'--expect: {kind} needs a player; write it in quotes, as in "{kind} {game.players[0]}"')
        if name and kind not in (*_NAMES_A_PLAYER, "game_over"):
            raise BadInput(f'--expect: {kind} names no player; write just "{kind}"')
        try:
            found.append((kinds[kinds.index(kind)], find_player(name.strip(), game.players) if name else None))
        except (RuleError, ValueError) as error:
            raise BadInput(f"--expect: {error}") from None
    return found


def make_fixture(
    case: Case, moment: TimeWindow | None = None, said: Sequence[tuple[RulingKind, str | None]] | None = None
) -> Fixture:
    """It expects the rulings that were `said` to be right, or else those that stood when the players had finished."""
    start, end = (moment.t - moment.reach_s, moment.t + moment.reach_s) if moment else (-inf, inf)
    if moment and said is not None:
        expected = [Expected(t=moment.t, kind=kind, player=player, within=moment.reach_s) for kind, player in said]
    else:
        expected = [each for each in _as_left(case.original) if start <= each.t <= end]
    observations = {line.id: line for line in case.log if isinstance(line, Observation)}
    runs = [_cut(run, start, end + AFTERMATH_S, observations) for run in case.runs]
    runs = runs[:1] + [run for run in runs[1:] if run.inputs]
    named = [each for run in runs for item in run.inputs if isinstance(item, Correction) for each in item.of]
    corrected = [observations[each] for each in dict.fromkeys(named) if each in observations]
    anonymiser = Anonymiser(case.game)
    return Fixture(
        tuple(map(anonymiser.run, runs)),
        tuple(each.model_copy(update={"player": anonymiser.names.get(each.player or "")}) for each in expected),
        moment and (round(max(0.0, start), 3), round(end, 3)),
        tuple(map(anonymiser.value, corrected)),
    )


def _as_left(log: Sequence[Line]) -> Iterator[Expected]:
    answered = {line.t for line in log if isinstance(line, Answer) and line.source == "seen"}
    for ruling in standing_rulings(log):
        within = _ANSWER_SLACK_S if ruling.t in answered else USUAL_SLACK_S
        yield Expected(t=ruling.t, kind=ruling.kind, player=ruling.player, cards=ruling.cards, within=within)


def _cut(run: EvidenceRun, start: float, end: float, observations: dict[Id | None, Observation]) -> EvidenceRun:
    """Up to `end`, and without the corrections from `start` on, as the arbiter is to need none."""
    inputs: list[Input] = []
    for item in run.inputs:
        if isinstance(item, Watermark) and item.sense == "camera" and (item.until or 0) > end:
            inputs += [Watermark("camera", round(end, 3))] if inputs else []
            break
        if getattr(item, "t", 0) > end:
            continue
        if not (isinstance(item, Correction | Recount) and item.t >= start and _overrules(item, observations)):
            inputs.append(item)
    return replace(run, inputs=tuple(inputs) if any(hasattr(item, "t") for item in inputs) else ())


def _overrules(change: Correction | Recount, observations: dict[Id | None, Observation]) -> bool:
    """Changing an answer that they had tapped themselves is not the players overruling the referee."""
    targets = [observations.get(each) for each in change.of] if isinstance(change, Correction) else [None]
    return not all(isinstance(each, Answer) and is_tapped(each) for each in targets)
