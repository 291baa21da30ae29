"""Referees simulated Snap with invented picture decks, and does not tell the referee that they have pictures."""

import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from dataclasses import replace

from snapref.hearing import choose_engine
from training.scoring import score_log
from training.sim.film import Film
from training.sim.picture_deck import PictureMaterial
from training.sim.programme import nuisances_of, plain_game
from training.sim.trial import referee_film

VARIATIONS = ("snap", "wordless", "single")
PLAYERS = (2, 3, 2, 4)
OUTCOMES = ("right", "asked", "missed", "wrong")


def row(name: str, counts: Counter[str]) -> str:
    return f"{name:36}{counts['rulings']:4} rulings: " + ", ".join(f"{counts[each]} {each}" for each in OUTCOMES)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.picture_games", description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first game's")
    parser.add_argument("--rulings", type=int, default=300, help="play until this many were due")
    parser.add_argument("--seconds", type=float, default=75, help="the length of each game")
    parser.add_argument("--nuisances", action="store_true", help="add each seed's own nuisances")
    parser.add_argument("--ranks", action="store_true", help="the same games with an ordinary deck, to compare")
    parser.add_argument("--engine", choices=("vosk", "builtin"))
    flags = parser.parse_args()
    engine, seed = choose_engine(flags.engine), flags.seed
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    while groups["all"]["rulings"] < flags.rulings:
        variation = VARIATIONS[seed % len(VARIATIONS)]
        options = replace(plain_game(seed, variation, PLAYERS[seed % len(PLAYERS)]), seconds=flags.seconds, brisk=True)
        options = options.troubled_by(*nuisances_of(seed)) if flags.nuisances else options
        material = PictureMaterial(options)
        film = Film(options, None if flags.ranks else material)
        score = score_log(film.truth, referee_film(film, engine))
        print(row(f"{seed} {variation} x{options.players} {material.deck.shape} {material.deck.layout}", score.counts))
        for mistake in score.mistakes:
            if not mistake.kind.startswith(("flips", "counts")):  # the truth has ranks, and knows the deck's size
                print(f"    {mistake.t:7.2f} s  {mistake.kind}: {mistake.detail}", flush=True)
        for group in (variation, material.deck.shape, "all"):
            groups[group].update(score.counts)
        seed += 1
    print("", *(row(name, counts) for name, counts in sorted(groups.items())), sep="\n")
    print(f"{engine.name} engine; {time.process_time():.0f} s of CPU, filming included")


if __name__ == "__main__":
    main()
