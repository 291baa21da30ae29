"""The simulated videos in fixtures/, for tests that go through the whole pipeline."""

import json
from pathlib import Path

import numpy as np

from snapref.capture import FileSource

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
SLAPJACK, SNAP = FIXTURES / "demo", FIXTURES / "games" / "snap-pot"


def truth(folder):
    return [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]


def soundtrack(folder):
    """Mono samples from the video's start, and their rate."""
    source = FileSource(folder / "game.mp4", pictures=False)
    return np.concatenate([block.samples[:, 0] for block in source]), source.rate
