"""Recordings of single words, and the files in which training keeps them."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from training.drawn.paint import Floats
from training.drawn.sounds import RATE, read_sound
from training.voices.vocoder import Analysis, analyse

CACHE = Path(__file__).resolve().parents[2] / ".cache" / "voices"
LEAD = RATE // 100
"""Samples of a take before the onset of its word."""


@dataclass(frozen=True, eq=False)
class Take:
    """One person saying one word once."""

    speaker: str
    """Starts with two letters for the corpus."""
    word: str
    sound: Floats
    analysis: Analysis

    @staticmethod
    def of(speaker: str, word: str, sound: Floats) -> "Take":
        """Analyses the sound, which takes about 10 ms."""
        return Take(speaker, word, sound, analyse(sound))


def read_corpus(folder: Path) -> list[Take]:
    """The takes that the folder's `takes.jsonl` places in its sound files."""
    rows = [json.loads(line) for line in (folder / "takes.jsonl").read_text("utf-8").splitlines()]
    streams = {name: read_sound(folder / name) for name in {row["file"] for row in rows}}
    return [
        Take.of(row["speaker"], row["word"], faded(streams[row["file"]][row["start"] :][: row["length"]]))
        for row in rows
    ]


def faded(sound: Floats) -> Floats:
    """The sound at unit peak, with no click at either end."""
    ramp = np.arange(len(sound))
    sound = sound * np.minimum(1, np.minimum(ramp / LEAD, ramp[::-1] / (2.5 * LEAD)))
    return np.asarray(sound / (np.abs(sound).max() + 1e-9), np.float32)


def store(takes: list[Take], name: str) -> None:
    """Keeps takes in the cache, whole or not at all."""
    CACHE.mkdir(parents=True, exist_ok=True)
    unfinished = CACHE / f"{name}.part"
    unfinished.write_bytes(pickle.dumps(takes))
    unfinished.replace(CACHE / f"{name}.pickle")


def stored(name: str) -> list[Take]:
    """The takes that were stored under a name; none if that has not been done yet."""
    path = CACHE / f"{name}.pickle"
    return pickle.loads(path.read_bytes()) if path.exists() else []


def note_measured_speakers(labels: Path) -> None:
    """Keeps the speakers of the clips on which words are measured, so that the keyword model never hears them."""
    speakers = {json.loads(line)["speaker"] for line in labels.read_text("utf-8").splitlines()}
    CACHE.mkdir(parents=True, exist_ok=True)
    (CACHE / "measured.json").write_text(json.dumps(sorted(speakers)), "utf-8")


def measured_speakers() -> set[str]:
    """Those that `note_measured_speakers` kept."""
    return set(json.loads((CACHE / "measured.json").read_text("utf-8")))
