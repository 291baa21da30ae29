"""Makes the takes that training mixes, once. It needs about half an hour of one core, and 0.9 GB in .cache/."""

from pathlib import Path

import numpy as np

from training.voices.synthetic import speak_all
from training.voices.takes import note_measured_speakers, read_corpus, store, stored
from training.words.speech import espeak_takes, kokoro_takes, piper_takes


def prepare_takes(corpus: Path) -> None:
    """Stores the corpus's takes and the synthetic ones, unless that has been done."""
    rng = np.random.default_rng(0)
    note_measured_speakers(corpus.parent / "speech" / "labels.jsonl")
    if not stored("recorded"):
        store(read_corpus(corpus), "recorded")
    if not stored("synthetic"):
        store(speak_all(), "synthetic")
    for name, source in ("piper", piper_takes), ("espeak", espeak_takes), ("kokoro", kokoro_takes):
        if not stored(name):
            store(list(source(rng)), name)
