"""Who gets the pile when two simulated slaps land a moment apart, with sound and without."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, pairwise

from snapref.hearing import choose_engine
from snapref.rules import Line, Ruling, Slap
from training.scoring import TOLERANCE_S
from training.sim.arguments import add_game_flags, chosen_game
from training.sim.film import Film
from training.sim.trial import referee_film

OUTCOMES = ("first", "second", "asked", "other", "missed")
USUAL_NUISANCES = ["blur", "untidy"]
RULES = {"deck": 72, "doubles": True}
"""Twenty extra Jacks keep the matches coming and the players in."""


def outcome(first: Slap, second: Slap, log: Sequence[Line]) -> str:
    rulings = [line for line in log if isinstance(line, Ruling) and abs(line.t - first.t) <= TOLERANCE_S]
    if not rulings:
        return "missed"
    named = {("win", first.player): "first", ("win", second.player): "second", ("ask", None): "asked"}
    return named.get((rulings[0].kind, rulings[0].player), "other")


def outcomes(flags: Namespace, silent: bool) -> Iterator[str]:
    for seed in count(flags.seed):
        options = replace(
            chosen_game(flags, seed),
            rules=RULES,
            gap_ms=flags.gap_ms,
            miscall_rate=0,
            missed_rate=0,
            dead_heats=False,
            silent=silent,
        )
        film = Film(options)
        log = referee_film(film, choose_engine("builtin"))
        for first, second in pairwise(line for line in film.truth if isinstance(line, Slap)):
            if first.bottom:
                if (result := outcome(first, second, log)) != "first":
                    print(
                        f"    seed {seed} at {first.t:6.2f} s, {first.player} then {second.player}: {result}",
                        flush=True,
                    )
                yield result


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.slap_pairs", description=__doc__)
    add_game_flags(parser)
    parser.set_defaults(variation="slapjack", nuisances=USUAL_NUISANCES)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--gap-ms", type=float, default=20)
    parser.add_argument("--sound", choices=("with", "without"), help="only this half")
    flags = parser.parse_args()
    for sound in [flags.sound] if flags.sound else ["with", "without"]:
        tally = Counter(islice(outcomes(flags, silent=sound == "without"), flags.pairs))
        shares = ", ".join(f"{name} {tally[name] / flags.pairs:.1%}" for name in OUTCOMES)
        print(f"{flags.pairs} pairs {flags.gap_ms:g} ms apart, {sound} sound: {shares}", flush=True)


if __name__ == "__main__":
    main()
