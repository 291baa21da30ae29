"""Whether `snapref judge` takes time in proportion to the log: `python -m benchmarks.judging`."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from random import Random

from snapref.cli import main as snapref
from snapref.gamelog import to_json
from snapref.rules import RANKS, SUITS, Call, Card, Correction, Flip, Game, Observation, Referee, judge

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
            tops = [(player, pile[-1]) for player, pile in state.piles.items() if pile]
            risky = {
                top.rank
                for player, top in tops
                if top and min(state.draw[player] or 0, state.draw[state.turn or ""] or 0) < 2
            }
            rank = rng.choice([rank for rank in RANKS if rank not in risky])
            referee.observe(Flip(t, state.turn or "", Card(rank, "S"), id=place))
        referee.advance(t + 1)
    return list(referee.observations)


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


def cpu_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(REPEATS))


def time_the_command(log: list[Observation]) -> float:
    """Reading, judging and printing, without Python's start."""
    if judge(GAME, log).state.over:
        raise SystemExit("the game ended early, so the rest of the log would cost nothing")
    with tempfile.TemporaryDirectory() as folder, Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        path = Path(folder) / "log.jsonl"
        path.write_text("".join(f"{to_json(line)}\n" for line in (GAME, *log)))
        if snapref(["judge", str(path), "--json"]):
            raise SystemExit("the log was refused")
        return cpu_seconds(partial(snapref, ["judge", str(path), "--json"]))


def time_a_live_correction(log: list[Observation]) -> float:
    """Of the tenth line from the end."""
    referee, batch = Referee(GAME, log), 50
    correction = Correction(log[-1].t, (len(log) - 10,), cancel=True)
    return cpu_seconds(lambda: [referee.observe(correction) for _ in range(batch)]) / batch


def main() -> None:
    log = endless_game(LONG)
    cases: dict[str, Callable[[list[Observation]], float]] = {
        "judge: play": time_the_command,
        "judge: half corrections": lambda part: time_the_command(with_corrections(part)),
        "judge: half a chain of undos": lambda part: time_the_command(with_a_chain_of_undos(part)),
        "live: one correction": time_a_live_correction,
    }
    print(f"{'CPU ms':30}{SHORT:>9,} lines{LONG:>9,} lines{'ratio':>8}")
    for name, measure in cases.items():
        short, long = measure(log[:SHORT]), measure(log)
        print(f"{name:30}{1000 * short:15.1f}{1000 * long:15.1f}{long / short:8.1f}")


if __name__ == "__main__":
    main()
