"""The flags that choose games, shared by the simulator's command and the benchmarks."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from training.sim.options import NUISANCES, Options
from training.sim.programme import VARIATIONS, nuisances_of, plain_game


def add_game_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="the (first) game's seed")
    parser.add_argument("--variation", choices=VARIATIONS, help="in place of the seed's own")
    parser.add_argument("--players", type=int, choices=range(2, 9), help="in place of the seed's own number")
    parser.add_argument(
        "--nuisances",
        nargs="*",
        choices=NUISANCES,
        metavar="NAME",
        help=f"in place of the seed's own: {' '.join(NUISANCES)}",
    )
    parser.add_argument("--seconds", type=float, default=75, help="the length of play")
    parser.add_argument("--height", type=int, default=720, help="of the picture, in pixels")
    parser.add_argument("--leisurely", action="store_true", help="a family's pace and an honest deck, not a brisk game")
    parser.add_argument("--real", type=Path, help="a folder of real photographs and recordings, in place of drawn ones")


def chosen_game(flags: Namespace, seed: int) -> Options:
    options = plain_game(seed, flags.variation, flags.players)
    options = options.troubled_by(*(nuisances_of(seed) if flags.nuisances is None else flags.nuisances))
    return replace(options, seconds=flags.seconds, height=flags.height, brisk=not flags.leisurely, real=flags.real)
