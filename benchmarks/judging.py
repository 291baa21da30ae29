"""Whether `snapref judge` takes time in proportion to the log: `python -m benchmarks.judging`."""

import cProfile
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from snapref.cli import main as snapref
from snapref.formats.log import to_json
from snapref.rules import RANKS, SUITS, Call, Card, Correction, Flip, Game, Observation, Referee, State, judge

SHORT, LONG = 3_000, 30_000
"""Lines. An hour of play makes about 3,000."""
REPEATS = 3
GAME = Game("snap", ("north", "east", "south", "west"))


def endless_game(length: int) -> list[Observation]:
    """Every match goes to the player with the fewest cards, and none is made that could put a player out."""
    rng, referee = Random(0), Referee(GAME)
    for place in range(length):
        state, t = referee.state, 1.2 * place
        if state.match_stands:
            referee.observe(Call(t, min(GAME.players, key=lambda player: state.cards[player] or 0), id=place))
        else:
            referee.observe(Flip(t, state.turn or "", Card(rng.choice(_safe_ranks(state)), "S"), id=place))
        referee.advance(t + 1)
    return list(referee.observations)


def _safe_ranks(state: State) -> list[str]:
    low = {player for player, cards in state.draw.items() if (cards or 0) < 2}
    at_risk = [pile[-1] for player, pile in state.piles.items() if pile and low & {player, state.turn}]
    return [rank for rank in RANKS if Card(rank, "S") not in at_risk]


def with_corrections(log: list[Observation]) -> list[Observation]:
    """Half of the lines, at the very end, each change the suit of a card somewhere in the game."""
    rng, half = Random(1), log[: len(log) // 2]
    flips = [(place, each.card) for place, each in enumerate(half) if isinstance(each, Flip) and each.card]
    changed = rng.choices(flips, k=len(half))
    return [
        *half,
        *(Correction(half[-1].t, (place,), card=Card(card.rank, rng.choice(SUITS))) for place, card in changed),
    ]


def with_a_chain_of_undos(log: list[Observation]) -> list[Observation]:
    """Half of the lines each undo the line before."""
    half = log[: len(log) // 2]
    return [
        *half,
        *(Correction(half[-1].t, (place - 1,), cancel=True, id=place) for place in range(len(half), len(log))),
    ]


def command(log: list[Observation], folder: Path) -> Callable[[], object]:
    """Reading, judging and printing, without Python's start."""
    if judge(GAME, log).state.over:
        raise SystemExit("the game ended early, so the rest of the log would cost nothing")
    path = folder / f"{len(log)}.jsonl"
    path.write_text("".join(f"{to_json(line)}\n" for line in (GAME, *log)))

    def run() -> None:
        with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            if snapref(["judge", str(path), "--json"]):
                raise SystemExit("the log was refused")

    return run


def live_correction(log: list[Observation]) -> Callable[[], object]:
    """Of the tenth line from the end."""
    return partial(Referee(GAME, log).observe, Correction(log[-1].t, (len(log) - 10,), cancel=True))


def cpu_seconds(work: Callable[[], object], times: int) -> float:
    began = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - began) / times


def function_calls(work: Callable[[], object]) -> int:
    """A measure of work that a busy machine cannot disturb."""
    with cProfile.Profile() as profile:
        work()
    return sum(entry.callcount for entry in profile.getstats())


def main() -> None:
    log = endless_game(LONG)
    print(f"{'CPU ms':30}{SHORT:>9,} lines{LONG:>9,} lines{'ratio':>8}{'ratio of calls':>16}")
    with tempfile.TemporaryDirectory() as name:
        cases: dict[str, Callable[[list[Observation]], Callable[[], object]]] = {
            "judge: play": lambda part: command(part, Path(name)),
            "judge: half corrections": lambda part: command(with_corrections(part), Path(name)),
            "judge: half a chain of undos": lambda part: command(with_a_chain_of_undos(part), Path(name)),
            "live: one correction": live_correction,
        }
        for case, prepare in cases.items():
            short, long = prepare(log[:SHORT]), prepare(log)
            # Turn about, and for as long as each other, so that a busy machine slows both alike.
            rounds = [(cpu_seconds(short, LONG // SHORT), cpu_seconds(long, 1)) for _ in range(REPEATS)]
            brief, lengthy = (1000 * median(times) for times in zip(*rounds, strict=True))
            calls = function_calls(long) / function_calls(short)
            print(f"{case:30}{brief:15.1f}{lengthy:15.1f}{lengthy / brief:8.1f}{calls:16.1f}")


if __name__ == "__main__":
    main()
