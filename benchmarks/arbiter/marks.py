"""Marks one run: its rulings, its final counts, and for how many flips at a time it had lost the table."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from benchmarks.arbiter.run import ArbiterRun
from snapref.rules import Flip, Line, Observation, Pile, Referee, Retract, Ruling, State
from training.evidence import SimulatedGame
from training.evidence.truth import Snapshot
from training.scoring import Mistake, score_log

BEFORE_FLIP_S = 0.05
"""The referee is checked this long before each next flip lands, when the table has been at rest the longest."""
MAY_LAG_S = 0.75
"""It is in step if it has the table as it truly was at any moment this recent, as recognising takes time."""


@dataclass
class Marks:
    """Of one game, or added up over many."""

    counts: Counter[str] = field(default_factory=Counter)
    lost: Counter[int] = field(default_factory=Counter)
    """How many runs of each length there were, of true flips after which the referee's piles were wrong."""
    miscounted: Counter[int] = field(default_factory=Counter)
    """The same for the sizes of the decks, while the piles were right."""
    delays_s: list[float] = field(default_factory=list)
    """From the time of each ruling to when it was given."""
    game_s: float = 0.0
    cpu_s: float = 0.0
    mistakes: list[Mistake] = field(default_factory=list)

    def add(self, other: "Marks") -> None:
        """Adds another game's marks, but for its list of mistakes."""
        self.counts += other.counts
        self.lost += other.lost
        self.miscounted += other.miscounted
        self.delays_s += other.delays_s
        self.game_s += other.game_s
        self.cpu_s += other.cpu_s


def mark(simulated: SimulatedGame, run: ArbiterRun) -> Marks:
    """The log is judged again here, line by line as it was said, so nothing rests on the arbiter's own state."""
    referee, said = Referee(simulated.game), iter(run.said)
    flips = [line.t for line in simulated.truth if isinstance(line, Flip)]
    times = [snapshot.t for snapshot in simulated.snapshots]
    steps, waiting = [], next(said, None)
    for moment in (*(t - BEFORE_FLIP_S for t in flips[1:]), float("inf")):
        while waiting and waiting[0] <= moment:
            if isinstance(waiting[1], Observation):
                referee.observe(waiting[1])
                referee.advance(waiting[1].t - MAY_LAG_S)
            waiting = next(said, None)
        recent = simulated.snapshots[max(0, bisect_left(times, moment - MAY_LAG_S) - 1) : bisect_right(times, moment)]
        steps.append(_compare(referee.preview().state, recent))
    referee.finish()
    log: list[Line] = [line for _, line in run.said if isinstance(line, Ruling | Retract)]
    score = score_log(
        simulated.truth, [*log, *(each for each in referee.since(0) if isinstance(each, Flip)), referee.state]
    )
    delays = [at - line.t for at, line in run.said if isinstance(line, Ruling)]
    marks = Marks(score.counts, delays_s=delays, game_s=simulated.duration, cpu_s=run.cpu_s, mistakes=score.mistakes)
    for step, group in groupby(zip(steps, flips, strict=True), key=lambda each: each[0]):
        run_of = [t for _, t in group]
        if step != "in step":
            (marks.lost if step == "lost" else marks.miscounted)[len(run_of)] += 1
            marks.mistakes.append(
                Mistake(run_of[0], step, f"for {len(run_of)} flips, to the one at {run_of[-1]:.2f} s")
            )
    marks.mistakes.sort()
    return marks


def _compare(state: State, recent: Sequence[Snapshot]) -> str:
    alike = [snapshot for snapshot in recent if _same_piles(state, snapshot)]
    if not alike:
        return "lost"
    return "in step" if any(state.draw == snapshot.state.draw for snapshot in alike) else "miscounted"


def _same_piles(state: State, snapshot: Snapshot) -> bool:
    true = snapshot.state
    face_up = tuple(card for card in true.centre if card)
    same_size = len(state.centre) == len(face_up) or 0 <= state.centre_size - true.centre_size <= snapshot.unpaid
    if not (same_size and _same_top(state.centre, face_up)) or len(state.pots) != len(true.pots):
        return False
    pots = list(true.pots)
    for pot in sorted(state.pots, key=lambda pot: pot[-1] is None):
        alike = next((other for other in pots if _same(pot, other)), None)
        if alike is None:
            return False
        pots.remove(alike)
    return all(_same(pile, true.piles[name]) for name, pile in state.piles.items())


def _same(pile: Pile, true: Pile) -> bool:
    return len(pile) == len(true) and _same_top(pile, true)


def _same_top(pile: Pile, true: Pile) -> bool:
    return not (pile and true and pile[-1] and true[-1]) or pile[-1].rank == true[-1].rank
