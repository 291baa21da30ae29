"""Fits the arbiter's rates by counting in simulated games, whose every piece of evidence has a known cause."""

import cmath
import json
from argparse import ArgumentParser
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, log
from pathlib import Path
from statistics import fmean, median, stdev

from snapref.arbiter.context import HEARD_WITHIN_S
from snapref.arbiter.rates import COVER_STEPS, HAND_STEPS, SPEED_STEPS
from snapref.hearing.reports import Impact
from snapref.rules import Call, Flip, Slap
from training.evidence import Act, SimulatedGame, options_for, simulate
from training.evidence.layout import MIDDLE
from vision.evidence import Clearing, Landing, Touch

RATES_FILE = Path(__file__).parents[2] / "snapref" / "arbiter" / "rates.json"
FIRST_SEED, GAMES = 500_000, 140
"""Ten of each variation, on seeds that no benchmark uses."""
SLOWER_FAMILIES = 2.0
"""Real reactions vary between families too, so their spread is widened by this much."""
OTHER_CAMERAS = 0.03
"""This share of every histogram is spread evenly, since other cameras and players will measure otherwise."""
_STUDENT_MEDIAN = 0.741  # of the size of Student's t with four degrees of freedom, which the arbiter assumes


class Counts:
    """How often each thing happened out of how many chances, and every measurement by its cause."""

    def __init__(self) -> None:
        self.tally = Counter[str]()
        self.reactions: list[float] = []
        self.arm_errors: list[float] = []
        self.touches: dict[str, list[tuple[Touch, bool]]] = defaultdict(list)

    def add(self, game: SimulatedGame) -> None:
        """Counts in one more game."""
        self.tally += game.tally
        self._count_claims(game)
        self._count_cards(game)
        self._count_touches(game)
        self.tally["seconds of calls"] += round(game.duration) * game.game.own_piles
        self.tally["talk in own piles"] += game.tally["talk"] * game.game.own_piles

    def rate(self, name: str) -> float:
        """Laplace's estimate, so that nothing is held to be impossible."""
        return (self.tally[name] + 1) / (self.tally[f"{name} chances"] + 2)

    def _count(self, name: str, happened: bool) -> None:
        self.tally.update({name: happened, f"{name} chances": 1})

    def _count_claims(self, game: SimulatedGame) -> None:
        kind = Call if game.game.own_piles else Slap
        claims = [line.t for line in game.truth if isinstance(line, Call | Slap) and type(line) is kind]
        stood = {round(each.t, 3): bool(each.state.matches) for each in reversed(game.snapshots)}
        for flip, following in pairwise(line.t for line in game.truth if isinstance(line, Flip)):
            race = claims[bisect_left(claims, flip) : bisect_left(claims, following)]
            self._count("missed_match" if stood[flip] else "miscall", bool(race) != stood[flip])
            if race and stood[flip]:
                self._count("joins_race", len(race) > 1 and race[1] - race[0] < 1)
                self.reactions.append(log(race[0] - flip))

    def _count_cards(self, game: SimulatedGame) -> None:
        cleared = {report.cause for report in game.reports if isinstance(report.input, Clearing)}
        arms: dict[str | None, list[complex]] = defaultdict(list)
        for _, landing, cause, _ in game.reports:
            if isinstance(landing, Landing) and cause and cause.kind == "flip" and cause.card:
                self._count("unlisted", all(name[:-1] != cause.card[:-1] for name in landing.top.probs))
                arms[cause.player] += [complex(*landing.arm) - MIDDLE] if landing.arm else []
            elif isinstance(landing, Landing) and cause and cause.kind != "phantom":
                self._count("bared", cause.kind == "bare")
        for ways in arms.values():
            usual = sum(way / abs(way) for way in ways)
            self.arm_errors += [abs(cmath.phase(way / usual)) for way in ways]
        for act in game.acts:
            if act.kind in ("take", "turn_over"):
                self._count("missed_clearing", act not in cleared)
        self.tally["put_down"] += game.tally["gather"]
        self.tally["put_down chances"] += game.tally["take"]

    def _count_touches(self, game: SimulatedGame) -> None:
        impacts = sorted(each.t for each in game.inputs if isinstance(each, Impact))
        slaps = [act.t for act in game.acts if act.kind == "slap"]
        for _, touch, cause, _ in game.reports:
            if isinstance(touch, Touch) and cause:
                heard = bisect_right(impacts, touch.t + HEARD_WITHIN_S) > bisect_left(impacts, touch.t - HEARD_WITHIN_S)
                if not (cause.kind == "miss" and touch.on_hands):  # its cover is the other hands'
                    self.touches[_kind_of(cause, slaps)].append((touch, heard))
        self.tally["seconds of touches"] += round(game.duration) * (not game.game.own_piles)


def fit(games: Iterable[SimulatedGame]) -> dict[str, object]:
    """The value of each field of `Rates`."""
    counts = Counts()
    for game in games:
        counts.add(game)
    tally = counts.tally
    counted = "out_of_turn missed_match miscall joins_race ignored_ruling unpaid_penalty wrong_taker put_down bared"
    rates = {name: counts.rate(name) for name in (*counted.split(), "unseen_flip", "missed_clearing")}
    rates |= {
        "reaction_s": exp(fmean(counts.reactions)),
        "reaction_spread": SLOWER_FAMILIES * stdev(counts.reactions),
        "tidying": counts.rate("tidying") + counts.rate("shifting"),
        "unruled_take": counts.rate("dragged_away"),
        "misread": counts.rate("unlisted"),
        "missed_touch": 1 - counts.rate("touch of flip"),
        "phantom_touch": (len(counts.touches["phantom"]) + 1) / tally["seconds of touches"],
        "stray_word": (tally["talk in own piles"] + 1) / tally["seconds of calls"],
        "arm_spread": median(counts.arm_errors) / _STUDENT_MEDIAN,
    }
    models = {kind: _touch_model(touches) for kind, touches in sorted(counts.touches.items())}
    return {**{name: _rounded(rate) for name, rate in rates.items()}, **models}


def _kind_of(cause: Act, slaps: Sequence[float]) -> str:
    if cause.kind == "slap":
        earlier = bisect_left(slaps, cause.t) - bisect_left(slaps, cause.t - 1)
        return "later_slap" if earlier else "slap"
    return {"flip": "flip", "miss": "near_miss", "phantom": "phantom"}.get(cause.kind, "reach")


def _touch_model(touches: Sequence[tuple[Touch, bool]]) -> dict[str, object]:
    return {
        "speed": _histogram([touch.speed for touch, _ in touches], SPEED_STEPS),
        "cover": _histogram([touch.cover for touch, _ in touches], COVER_STEPS),
        "hand": _histogram([touch.hand for touch, _ in touches], HAND_STEPS),
        "heard": _rounded((sum(heard for _, heard in touches) + 1) / (len(touches) + 2)),
    }


def _histogram(values: Sequence[float], steps: Sequence[float]) -> list[float]:
    bins, found = len(steps) + 1, Counter(bisect_right(steps, value) for value in values)
    return [_rounded((1 - OTHER_CAMERAS) * found[n] / len(values) + OTHER_CAMERAS / bins) for n in range(bins)]


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")


def main() -> None:
    """Writes the rates' file."""
    parser = ArgumentParser(prog="python -m training.evidence.fit", description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--output", type=Path, default=RATES_FILE)
    flags = parser.parse_args()
    rates = fit(simulate(options_for(FIRST_SEED + n)) for n in range(flags.games))
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(value)}" for name, value in rates.items())
    flags.output.write_text(f"{{\n{lines}\n}}\n", "utf-8")


if __name__ == "__main__":
    main()
