"""Scores what a referee said against a simulated game's true log."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from snapref.rules import Answer, Flip, Line, Retract, Ruling, State, standing_rulings

TOLERANCE_S = 0.25
SETTLING_S = 8.0
"""How long after an `ask` the players may take to show who won."""
ANSWER_TOLERANCE_S = 3.0
"""Taking the cards is a slow move, and any moment of it is a fair time for the answer."""
CONSEQUENCES = ("out", "redeal", "game_over")

Timed = TypeVar("Timed", Flip, Ruling)


@dataclass(frozen=True, order=True)
class Mistake:
    """One way in which a log differs from the truth, in words."""

    t: float
    kind: str
    detail: str


@dataclass
class Score:
    """Each true ruling is `right`, `asked`, `missed`, or had a `wrong` one in its place.

    Every ruling given that fits no true one is `wrong`, even if it was withdrawn later. Those that were not
    withdrawn are also counted as `wrong_standing`, and the wrong asks as `wrong_asks`.
    """

    counts: Counter[str] = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)

    def note(self, t: float, kind: str, detail: str) -> None:
        """Counts a mistake and lists it."""
        self.counts[kind] += 1
        self.mistakes.append(Mistake(t, kind, detail))


def score_log(truth: Sequence[Line], log: Sequence[Line]) -> Score:
    """Scores the rulings, the flips and the final counts. Both logs end with their final state."""
    score, at_the_end = Score(Counter(games=1)), Score()
    _score_rulings(score, truth, _without_repeats(log))
    _score_rulings(at_the_end, truth, standing_rulings(log))
    score.counts.update(wrong_standing=at_the_end.counts["wrong"], right_standing=at_the_end.counts["right"])
    _score_flips(score, truth, [line for line in log if isinstance(line, Flip)])
    true_counts, counts = _final_counts(truth), _final_counts(log)
    if counts == true_counts:
        score.counts["counts_right"] += 1
    else:
        score.note(float("inf"), "counts_wrong", f"{counts}, not {true_counts}")
    score.mistakes.sort()
    return score


def _without_repeats(log: Sequence[Line]) -> list[Ruling]:
    """A ruling that is withdrawn and given again, with another count of cards or a better time, is one ruling."""
    given: list[Ruling] = []
    withdrawn: list[Ruling] = []
    for line in log:
        if isinstance(line, Retract):
            withdrawn.append(line.ruling)
        elif isinstance(line, Ruling):
            earlier = _take(withdrawn, _same_as(line), line.t - TOLERANCE_S, line.t + TOLERANCE_S)
            if earlier in given:
                given.remove(earlier)
            given.append(line)
    return sorted(given, key=lambda ruling: ruling.t)


def _take(given: list[Timed], fits: Callable[[Timed], bool], start_t: float, end_t: float) -> Timed | None:
    found = next((line for line in given if start_t <= line.t <= end_t and fits(line)), None)
    if found:
        given.remove(found)
    return found


def _same_as(true: Ruling) -> Callable[[Ruling], bool]:
    return lambda ruling: (ruling.kind, ruling.player) == (true.kind, true.player)


def _score_rulings(score: Score, truth: Sequence[Line], given: list[Ruling]) -> None:
    answer_times = {line.t for line in truth if isinstance(line, Answer)}
    asked_times, unmatched = set(), []
    for true in (line for line in truth if isinstance(line, Ruling)):
        score.counts["rulings"] += 1
        slack = ANSWER_TOLERANCE_S if true.t in answer_times else TOLERANCE_S
        put_off = SETTLING_S if true.t in asked_times and true.kind in CONSEQUENCES else 0
        if found := _take(given, _same_as(true), true.t - slack, true.t + slack + put_off):
            score.counts.update(right=1, cards_right=int(found.cards == true.cards))
        elif _take(given, lambda ruling: ruling.kind == "ask", true.t - TOLERANCE_S, true.t + TOLERANCE_S):
            score.note(true.t, "asked", _describe(true))
            asked_times.add(true.t)
            _take(given, _same_as(true), true.t, true.t + SETTLING_S)
        else:
            unmatched.append(true)
    for true in unmatched:
        if found := _take(given, lambda _: True, true.t - TOLERANCE_S, true.t + TOLERANCE_S):
            score.note(found.t, "wrong", f"{_describe(found)}, not {_describe(true)}")
        else:
            score.note(true.t, "missed", _describe(true))
    for ruling in given:
        score.note(ruling.t, "wrong", f"{_describe(ruling)}, where nothing was due")
        score.counts["wrong_asks"] += ruling.kind == "ask"


def _same_flip_as(true: Flip) -> Callable[[Flip], bool]:
    return lambda flip: (
        flip.player == true.player and bool(flip.card and true.card and flip.card.rank == true.card.rank)
    )


def _score_flips(score: Score, truth: Sequence[Line], given: list[Flip]) -> None:
    """Only the rank counts, as no rule looks at the suit."""
    for true in (line for line in truth if isinstance(line, Flip)):
        score.counts["flips"] += 1
        window, wanted = (true.t - TOLERANCE_S, true.t + TOLERANCE_S), f"{true.card} by {true.player}"
        if _take(given, _same_flip_as(true), *window):
            score.counts["flips_right"] += 1
        elif not (found := _take(given, lambda _: True, *window)):
            score.note(true.t, "flips_missed", wanted)
        elif found.card is None and found.player == true.player:
            score.note(true.t, "flips_unread", wanted)
        else:
            score.note(true.t, "flips_wrong", f"{found.card} by {found.player}, not {wanted}")
    for flip in given:
        score.note(flip.t, "flips_wrong", f"{flip.card} by {flip.player}, where none was flipped")


def _final_counts(log: Iterable[Line]) -> dict[str, object]:
    state = [line for line in log if isinstance(line, State)][-1]
    return {"cards": state.cards, "pots": [len(pot) for pot in state.pots], "centre": state.centre_size}


def _describe(ruling: Ruling) -> str:
    return f"{ruling.kind} {ruling.player or ''}".strip()
