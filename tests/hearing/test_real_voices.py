"""Floors on real people's recordings, so that a figure cannot fall unnoticed."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.races import play_table
from benchmarks.recorded_voices import choruses, labels
from snapref.sound import load_sound
from tests.hearing.scenes import hear


def heard_in(listener, path):
    sound = load_sound(path).samples[:, 0]
    return hear(listener, (0.5, 0.4 * sound / np.abs(sound).max()))


def test_real_calls_are_heard_on_time(stranger, shared):
    rows = labels(shared / "data/speech", "snap", "snap_pot")
    heard = [
        [(call.words, call.t - 0.5) for call in heard_in(stranger, shared / "data/speech" / row["file"])]
        for row in rows
    ]
    right = [
        got == [(row["text"], pytest.approx(row["onset_s"], abs=0.03))] for row, got in zip(rows, heard, strict=True)
    ]
    assert np.mean(right) >= 0.95


def test_real_near_words_are_seldom_taken(stranger, shared):
    rows = [row for row in labels(shared / "data/speech", "near") if not row["text"].startswith("snap")]
    assert np.mean([bool(heard_in(stranger, shared / "data/speech" / row["file"])) for row in rows]) <= 0.15


def test_real_races_seldom_go_to_the_second_caller(vosk, shared, tmp_path):
    (cats,) = [chorus for chorus in choruses(shared / "data/speech") if chorus.word == "cat"]
    rng = np.random.default_rng(0)
    results = Counter(result for _ in range(2) for _, result in play_table(cats, vosk, rng, tmp_path))
    assert results["first"] >= 24
    assert results["second"] + results["other"] <= 1
