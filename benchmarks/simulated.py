"""Referees simulated games, seed after seed, and scores them by game and by nuisance."""

import time
from argparse import ArgumentParser
from collections import Counter, defaultdict

from snapref.hearing import choose_engine
from training.scoring import score_log
from training.sim.arguments import add_game_flags, chosen_game
from training.sim.film import Film
from training.sim.programme import variation_of
from training.sim.trial import referee_film

HEADING = f"{'':28} rulings  right  asked missed  wrong |  flips  right  wrong | final counts right"


def row(name: str, counts: Counter[str]) -> str:
    def shares(total: str, *parts: str) -> str:
        return f"{counts[total]:6} " + " ".join(f"{counts[part] / max(1, counts[total]):6.1%}" for part in parts)

    rulings, flips = (
        shares("rulings", "right", "asked", "missed", "wrong"),
        shares("flips", "flips_right", "flips_wrong"),
    )
    return f"{name:29} {rulings} | {flips} | {counts['counts_right']} of {counts['games']}"


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.simulated", description=__doc__)
    add_game_flags(parser)
    parser.add_argument("--rulings", type=int, default=500, help="play until this many were due; 1 plays one game")
    parser.add_argument("--engine", choices=("vosk", "builtin"))
    parser.add_argument("--quiet", action="store_true", help="do not list each mistake")
    flags = parser.parse_args()
    engine = choose_engine(flags.engine)
    total, seconds = Counter[str](), 0.0
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    print(HEADING)
    while total["rulings"] < flags.rulings:
        film = Film(options := chosen_game(flags, flags.seed + total["games"]))
        score = score_log(film.truth, referee_film(film, engine))
        variation, material = flags.variation or variation_of(options.seed), "real" if options.real else "drawn"
        print(
            row(f"{options.seed} {variation} x{options.players} {material}", score.counts),
            *options.nuisances,
            flush=True,
        )
        for mistake in () if flags.quiet else score.mistakes:
            print(f"    {mistake.t:7.2f} s  {mistake.kind}: {mistake.detail}")
        nuisances = [f"with {name}" for name in options.nuisances or ["no nuisance"]]
        for group in (f"game {variation}", f"players {options.players}", f"material {material}", *nuisances):
            groups[group].update(score.counts)
        total.update(score.counts)
        seconds += film.duration
    print(f"\n{HEADING}", *(row(name, groups[name]) for name in sorted(groups)), row("all", total), sep="\n")
    print(f"{engine.name} engine; {seconds:.0f} s of film took {time.process_time():.0f} s of CPU, filming included")


if __name__ == "__main__":
    main()
