"""Tries the shipped speaker model on the held-out speakers: `python -m training.voices.validate`.

The thresholds in snapref/hearing/speaker/attribution.py and phrase_finder.py were checked against what this prints.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from snapref.hearing.speaker.attribution import LEVEL
from snapref.hearing.speaker.model import Scores, SpeakerModel
from training.drawn.paint import Floats
from training.voices.cast import Cast
from training.voices.races import LEVEL_S, Table
from training.voices.takes import stored

WEIGHTS = Path(__file__).resolve().parents[2] / "models" / "speaker.onnx"
THRESHOLDS = (0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
BINS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 1.01)


def judged(cast: Cast, tables: int, channels: int) -> Iterator[tuple[Scores, Floats]]:
    """The scores and true onsets of races at tables of 2 to 4 players, with three samples each."""
    model, rng = SpeakerModel(WEIGHTS.read_bytes()), np.random.default_rng(1)
    for number in range(tables):
        races = Table(rng, cast, 2 + number % 3, channels).races(6, 3)
        for window, directions, onsets in zip(races.windows, races.directions, races.onsets, strict=True):
            yield model.score(window, races.samples, directions, 0, unsampled=bool(races.unsampled)), onsets


def report(races: list[tuple[Scores, Floats]]) -> None:
    """Prints what each threshold would do, and how well the probabilities and onsets hold."""
    calls = [(scores, onsets) for scores, onsets in races if np.isfinite(onsets).any()]
    others = np.array([scores.any_call for scores, onsets in races if not np.isfinite(onsets).any()])
    found = np.array([scores.any_call for scores, _ in calls])
    firsts = [(scores.clear + scores.level) / scores.any_call for scores, _ in calls]
    sure = np.array([first.max() for first in firsts])
    right = np.array([first.argmax() == onsets.argmin() for first, (_, onsets) in zip(firsts, calls, strict=True)])
    said_level = np.array([scores.level.sum() / scores.any_call >= LEVEL for scores, _ in calls])
    level = np.array([np.sum(onsets < onsets.min() + LEVEL_S) > 1 for _, onsets in calls])
    error_s = np.abs([scores.onset - onsets.min() for scores, onsets in calls])
    print(f"{len(calls)} races, {level.mean():.1%} level; onset within 30 ms: {np.mean(error_s < 0.03):.1%}")
    print(f"called level: {np.mean(said_level & level):.1%} rightly, {np.mean(said_level & ~level):.1%} wrongly")
    print(f"threshold  named rightly  named wrongly  calls found  taken, of {len(others)} other sounds")
    for threshold in THRESHOLDS:
        named = (sure >= threshold) & ~said_level
        shares = np.mean(named & right), np.mean(named & ~right), np.mean(found >= threshold)
        print(f"{threshold:9}", *(f"{share:13.1%}" for share in (*shares, np.mean(others >= threshold))))
    for place in np.unique(bins := np.digitize(sure, BINS)):
        chosen = bins == place
        print(f"said {sure[chosen].mean():.2f}, right in {right[chosen].mean():.2f} of {chosen.sum()}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.voices.validate", description=__doc__)
    parser.add_argument("--tables", type=int, default=300)
    options, cast = parser.parse_args(), Cast(stored("recorded") + stored("synthetic"), held_out=True)
    for channels in (1, 2):
        print(f"\n{channels} channel(s)")
        report(list(judged(cast, options.tables, channels)))


if __name__ == "__main__":
    main()
