"""Compares the simulated camera with the real one: the same measures of the evidence of videos, and of simulated games.

Each folder holds `game.mp4`, `table.toml` and `truth.jsonl`. Evidence is matched to the true log by time alone, in
both cases. The simulated games have the rules and the number of players of the videos, and no fault is added that the
videos do not have: no unseen or misread flip, and no phantom touch.
"""

import cmath
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import degrees
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.table import Table
from snapref.capture import FileSource
from snapref.formats.log import read_log
from snapref.formats.table_file import load_table
from snapref.rules import Flip, Game, Line, Ruling, Slap
from training.evidence import Faults, Options, simulate
from vision.cards import CardReader
from vision.evidence import Clearing, Landing, Obstruction, Occlusion, Scale, Survey, TablePoint, Touch
from vision.perception import TablePerception

Measures = dict[str, list[float]]
_GAMES_PER_VIDEO = 4
_FLIP_S, _SLAP_S, _LAYING_S = 0.25, 0.08, 0.35  # how far evidence may lie from the act that it is matched to


class Sample(NamedTuple):
    """The camera's evidence of one game, each piece with the time at which it was recognised."""

    seen: Sequence[tuple[float, object]]
    truth: Sequence[Line]
    table: Table


def watch(folder: Path) -> Sample:
    """Runs the real perception on a video."""
    table, log = load_table(folder / "table.toml"), read_log(folder / "truth.jsonl")[0]
    perception = TablePerception(CardReader(), centre=table.centre, watch_hands=not log.game.own_piles)
    seen = [(frame.t, each) for frame in FileSource(folder / "game.mp4").frames() for each in perception.see(frame)]
    return Sample(seen, log.lines, table)


def imitate(game: Game, seed: int) -> Sample:
    """Simulates a game like this one."""
    faults = replace(Faults(), unseen_flip=0, misread=0, phantom_touches=0)
    made = simulate(Options(game.game, game.rules.changed, len(game.players), seed, most_flips=60, faults=faults))
    assert made.table
    return Sample([(report.at, report.input) for report in made.reports], made.truth, made.table)


def measure(sample: Sample, into: Measures) -> None:
    """Adds this game's values to each measure."""
    flips, slaps = ([line for line in sample.truth if isinstance(line, kind)] for kind in (Flip, Slap))
    width, height = next(each.size for _, each in sample.seen if isinstance(each, Scale))
    seats = {seat.name: complex((seat.at.x - 0.5) * width, (seat.at.y - 0.5) * height) for seat in sample.table.seats}

    def note(name: str, arm: TablePoint | None = None, act: Flip | Slap | None = None, /, **values: float) -> None:
        if arm and act and act.player:
            way = complex(arm.x - width / 2, arm.y - height / 2)
            values["degrees from seat"] = abs(degrees(cmath.phase(way / seats[act.player])))
        for key, value in values.items():
            into[f"{name}: {key.replace('_', ' ')}"].append(value)

    landings = [(at, each) for at, each in sample.seen if isinstance(each, Landing)]
    touches = [(at, each) for at, each in sample.seen if isinstance(each, Touch)]
    for flip in flips:
        found = min(landings, key=lambda each: abs(each[1].t - flip.t), default=None)
        note("flip", reported=bool(found and abs(found[1].t - flip.t) <= _FLIP_S))
        if found and abs(found[1].t - flip.t) <= _FLIP_S:
            landings.remove(found)
            at, landing = found
            note("flip", landing.arm, flip, error_s=landing.t - flip.t, delay_s=at - flip.t, **_looks(landing))
    for _, landing in landings:
        note("other landing", **_looks(landing))
    for act in (*slaps, *(flips if touches else ())):
        on_hands = isinstance(act, Slap) and any(0 < act.t - other.t < 1 for other in slaps)
        name = "touch of a flip" if isinstance(act, Flip) else "later slap" if on_hands else "first slap"
        near = [each for each in touches if abs(each[1].t - act.t) <= (_LAYING_S if act in flips else _SLAP_S)]
        note(name, reported=bool(near))
        if near:
            touches.remove(nearest := min(near, key=lambda each: abs(each[1].t - act.t)))
            at, touch = nearest
            note(name, touch.arm, act, error_s=touch.t - act.t, delay_s=at - act.t, **_feel(touch))
    for _, touch in touches:
        note("other touch", **_feel(touch))
    for at, each in sample.seen:
        if isinstance(each, Clearing):
            note("clearing", delay_s=at - each.t, has_arm=bool(each.arm))
        elif isinstance(each, Survey):
            note("survey", decks_per_player=len(each.decks) / len(seats), faces=len(each.faces))
            into["survey: confidence of a deck"] += [deck.confidence for deck in each.decks]
    wins = sum(isinstance(line, Ruling) and line.kind == "win" for line in sample.truth) or 1
    note("for each win", other_landings=len(landings) / wins, **{"other_touches": len(touches) / wins} if slaps else {})
    for kind in (Occlusion, Obstruction, Survey):
        into[f"for each flip: {kind.__name__}"].append(sum(type(each) is kind for _, each in sample.seen) / len(flips))


def _looks(landing: Landing) -> dict[str, float]:
    return {
        "confidence": max(landing.top.probs.values(), default=0),
        "hidden_for_s": landing.t - landing.hidden_since,
        "has_arm": bool(landing.arm),
        "laid": landing.laid,
        "on_table": landing.on_table,
    }


def _feel(touch: Touch) -> dict[str, float]:
    return {name: getattr(touch, name) for name in ("speed", "cover", "hand", "sigma_s", "on_hands")}


def compare(samples: Sequence[Sample]) -> str:
    """A row for each measure: the count, the mean, and the 5th, 50th and 95th percentiles, real and then simulated."""
    real: Measures = defaultdict(list)
    simulated: Measures = defaultdict(list)
    for number, sample in enumerate(samples):
        game = sample.truth[0]
        assert isinstance(game, Game)
        measure(sample, real)
        for seed in range(number * _GAMES_PER_VIDEO, (number + 1) * _GAMES_PER_VIDEO):
            measure(imitate(game, seed), simulated)

    def cells(values: list[float]) -> str:
        figures = [np.mean(values), *np.percentile(np.array(values, float), (5, 50, 95))] if values else [np.nan] * 4
        return f"{len(values):6}" + "".join(f"{figure:8.3f}" for figure in figures)

    heading = f"{'':38}{'videos':>6}    mean      5%     50%     95% | {'sim.':>6}    mean      5%     50%     95%"
    rows = (f"{name:38}{cells(real[name])} | {cells(simulated[name])}" for name in sorted({*real, *simulated}))
    return "\n".join([heading, *rows])


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m benchmarks.arbiter.realism", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    cv2.setNumThreads(1)
    print(compare([watch(folder) for folder in parser.parse_args().folders]))
