"""Referees simulated slapping games at small tables, at large ones and from a low camera, and scores each kind."""

from argparse import ArgumentParser
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.simulated import HEADING, row
from snapref.hearing import choose_engine
from training.scoring import score_log
from training.sim.film import Film
from training.sim.options import Options
from training.sim.programme import nuisances_of, plain_game
from training.sim.trial import referee_film

VARIATIONS = ("slapjack", "doubles", "wordless", "counting", "short-slapjack")
KEPT_OUT_SEED = 100_000
"""Seeds from here on are for the final figure, and not for tuning."""


class Kind(NamedTuple):
    """A kind of table, and its share of the rulings."""

    players: tuple[int, ...]
    low: bool
    share: float


KINDS = {
    "small": Kind((2, 3, 4), low=False, share=0.5),
    "large": Kind((5, 6, 7, 8), low=False, share=0.25),
    "low": Kind((2, 3, 4), low=True, share=0.25),
}


def game_of(kind: str, seed: int, real: Path | None = None) -> Options:
    """A brisk game with the seed's own nuisances. Each kind has every third seed."""
    players, low, _ = KINDS[kind]
    turn = seed // len(KINDS)
    options = plain_game(seed, VARIATIONS[turn % len(VARIATIONS)], players[turn % len(players)])
    return replace(options.troubled_by(*nuisances_of(seed)), low=low, seconds=75, brisk=True, real=real)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.slapping", description=__doc__)
    parser.add_argument("--seed", type=int, default=KEPT_OUT_SEED, help="the first game's")
    parser.add_argument("--rulings", type=int, default=1000, help="of all kinds together")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--real", type=Path, help="a folder of real photographs and recordings, in place of drawn ones")
    flags = parser.parse_args()
    engine, totals = choose_engine("builtin"), {kind: Counter[str]() for kind in flags.only}
    print(HEADING)
    for kind, total in totals.items():
        seeds = count(flags.seed + list(KINDS).index(kind), len(KINDS))
        while total["rulings"] < flags.rulings * KINDS[kind].share:
            film = Film(options := game_of(kind, next(seeds), flags.real))
            score = score_log(film.truth, referee_film(film, engine))
            print(row(f"{options.seed} {kind} x{options.players}", score.counts), *options.nuisances, flush=True)
            for mistake in score.mistakes:
                print(f"    {mistake.t:7.2f} s  {mistake.kind}: {mistake.detail}")
            total.update(score.counts)
    print(f"\n{HEADING}", *(row(kind, total) for kind, total in totals.items()), sep="\n")


if __name__ == "__main__":
    main()
