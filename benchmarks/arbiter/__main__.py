"""Scores the arbiter on simulated evidence of whole games. Tune on seeds below 1,000,000, never on the default ones."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import fields, replace

from benchmarks.arbiter.listing import listing
from benchmarks.arbiter.marks import Marks, mark
from benchmarks.arbiter.released import COMMIT, Released
from benchmarks.arbiter.run import ArbiterRun, run_arbiter
from benchmarks.arbiter.tables import HEADING, details, row
from training.evidence import VARIATIONS, Faults, SimulatedGame, options_for, simulate
from training.evidence.options import variation_of

FINAL_SEEDS = 1_000_000
BEFORE_S, AFTER_S = 3.0, 4.0
"""How much is listed round a mistake."""


def _fault(text: str) -> tuple[str, float]:
    name, _, rate = text.partition("=")
    if name not in (names := [each.name for each in fields(Faults)]):
        raise ArgumentTypeError(f"no fault is called {name!r}; use one of: {', '.join(names)}")
    try:
        return name, float(rate) if rate else getattr(Faults(), name)
    except ValueError:
        raise ArgumentTypeError(f"{rate!r} is not a number; write NAME=RATE, as in misread=0.02") from None


def _flags(arguments: list[str] | None) -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks.arbiter", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=FINAL_SEEDS, help="of the first game")
    add("--rulings", type=int, default=20_000, help="play whole games until this many were due")
    add("--variation", choices=VARIATIONS, help="in place of each seed's own")
    add("--players", type=int, choices=range(2, 9), help="in place of each seed's own")
    add("--gap", type=float, metavar="SECONDS", help="the usual time between flips, in place of each seed's own")
    add("--fault", type=_fault, nargs="+", default=[], metavar="NAME=RATE", help="change these rates")
    add("--only", type=_fault, nargs="*", metavar="NAME[=RATE]", help="these faults alone; with no name, none")
    add("--games", action="store_true", help="print a row for each game")
    add("--mistakes", action="store_true", help="print a row for each game, and list its mistakes")
    add("--show", action="store_true", help="play one game, and list what happened round each wrong or missed ruling")
    add("--between", type=float, nargs=2, metavar="SECONDS", help="play one game, and list what happened in this span")
    add("--released", action="store_true", help=f"also run the arbiter of commit {COMMIT}")
    return parser.parse_args(arguments)


def _list(simulated: SimulatedGame, run: ArbiterRun, marks: Marks, flags: Namespace) -> None:
    listed_until = 0.0
    for mistake in marks.mistakes if flags.mistakes or flags.show else ():
        print(f"    {mistake.t:8.2f} s  {mistake.kind}: {mistake.detail}")
        if flags.show and mistake.kind in ("wrong", "missed"):
            print(listing(simulated, run, max(listed_until, mistake.t - BEFORE_S), listed_until := mistake.t + AFTER_S))
    if flags.between:
        print(listing(simulated, run, *flags.between))


def main(arguments: list[str] | None = None) -> None:
    """Plays seed after seed, and prints the marks by variation, by number of players and overall."""
    flags = _flags(arguments)
    faults = replace(Faults() if flags.only is None else Faults.only(**dict(flags.only)), **dict(flags.fault))
    one_game = flags.show or flags.between
    with ExitStack() as stack:
        arbiters: dict[str, Callable[[SimulatedGame], ArbiterRun]] = {"this arbiter": run_arbiter}
        if flags.released:
            arbiters[f"released ({COMMIT})"] = stack.enter_context(Released()).run
        groups: dict[str, dict[str, Marks]] = {name: defaultdict(Marks) for name in arbiters}
        seed, due = flags.seed, 0
        while seed == flags.seed or (due < flags.rulings and not one_game):
            options = options_for(seed, flags.variation, flags.players)
            simulated = simulate(replace(options, faults=faults, flip_gap_s=flags.gap or options.flip_gap_s))
            variation, players = flags.variation or variation_of(seed), simulated.options.players
            for name, arbiter in arbiters.items():
                marks = mark(simulated, run := arbiter(simulated))
                if flags.games or flags.mistakes or one_game:
                    print(row(f"{seed} {variation} x{players} {name.split()[0]}", marks), flush=True)
                _list(simulated, run, marks, flags)
                for group in (variation, f"{players} players", "all"):
                    groups[name][group].add(marks)
            seed, due = seed + 1, due + marks.counts["rulings"]
    for name, marked in groups.items():
        order = [*VARIATIONS, *(f"{players} players" for players in range(2, 9)), "all"]
        print(f"\n{name}, seeds {flags.seed} to {seed - 1}\n{HEADING}")
        print(*(row(group, marked[group]) for group in order[-1 if one_game else 0 :] if group in marked), sep="\n")
        print(details(marked["all"]))


if __name__ == "__main__":
    main()
