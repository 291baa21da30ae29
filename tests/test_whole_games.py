"""Whole games, from pictures and sound to rulings."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from snapref.engine import CameraSense, GameEngine, words_to_hear
from snapref.hearing import choose_engine
from snapref.rules import Notice, judge
from training.scoring import score_log
from training.sim.film import Film
from training.sim.options import Options
from training.sim.trial import referee_film
from vision.frame import Frame

BRISK = Options(brisk=True, seconds=16)
GAMES = {
    "untidy": replace(BRISK, seed=101, untidy=True, tidying=True, fingers=True, quick_flips=True, dragging=True),
    "bad camera": replace(BRISK, seed=102, players=4, slant=True, blur=True, shake=True, light_switch=True),
    "careless": replace(BRISK, seed=103, players=2, wrong_taker=True, hovering=True, heads=True, silent=True),
    "close races": replace(BRISK, seed=104, players=2, gap_ms=40, silent=True),
    "to the end": replace(BRISK, seed=105, players=2, seconds=40, rules={"deck": 6}),
    # Three shouts on top of one another are beyond one microphone, so these races are of two.
    "eight at snap": replace(BRISK, seed=106, game="snap", players=8, gap_ms=450, stray_pots=True, resting_arms=True),
}


def watch(game, table, frames):
    """With the picture alone, and no threads."""
    engine, camera = GameEngine(replace(game, centre=None), table), CameraSense(game, table)
    for frame in frames:
        engine.see(camera.see(frame))
    assert camera.warnings == ()
    engine.end()
    engine.close()
    return engine.snapshot()


def altered(film, change):
    return (Frame.of(frame.t, change(frame.image)) for frame in film.frames())


@pytest.mark.parametrize("name", GAMES)
def test_a_simulated_game_is_ruled_rightly_and_its_log_says_the_same(name):
    film = Film(GAMES[name])
    log = referee_film(film, choose_engine())
    score = score_log(film.truth, log)
    assert [mistake for mistake in score.mistakes if mistake.kind != "asked"] == []
    assert score.counts["right"] >= 2
    observations = [line for line in log if hasattr(line, "id")]
    assert judge(log[0], observations).state.cards == log[-1].cards


def test_seats_are_learned_in_a_mirrored_picture():
    # Nobody miscalls, as no penalty is given while a seat is still in doubt.
    film = Film(replace(BRISK, seed=107, players=3, seconds=16, brisk=False, silent=True, miscall_rate=0))
    end = watch(film.game, None, altered(film, lambda image: np.ascontiguousarray(image[:, ::-1])))
    assert score_log(film.truth, end.lines).mistakes == []
    for learned, true in zip(end.table.seats, film.table().seats, strict=True):
        assert learned.at == pytest.approx((1 - true.at[0], true.at[1]), abs=0.15)


def said_of_the_dark(lines):
    return [line for line in lines if isinstance(line, Notice) and "too dark" in line.text]


def test_a_dark_table_is_named_once():
    film = Film(replace(BRISK, seed=108, seconds=3, silent=True))
    assert len(said_of_the_dark(watch(film.game, film.table(), altered(film, lambda image: image // 6)).lines)) == 1


def test_a_webcam_that_starts_dark_is_not_told_that_the_table_is():
    film = Film(replace(BRISK, seed=108, seconds=3, silent=True))
    frames = (Frame.of(frame.t, frame.image // 20) if frame.t < 0.2 else frame for frame in film.frames())
    end = watch(film.game, film.table(), frames)
    assert (said_of_the_dark(end.lines), end.paused, end.problems) == ([], set(), ())
    assert end.flips


@pytest.mark.parametrize("size", [(1, 1), (17, 9), (90, 400)])
def test_any_picture_is_survived(size):
    film, rng = Film(BRISK), np.random.default_rng(0)
    frames = [Frame.of(number / 10, rng.integers(0, 256, (*size, 3), np.uint8)) for number in range(15)]
    assert watch(film.game, film.table(), frames).flips == ()


def test_shouts_count_for_nothing_where_everybody_has_a_buzzer():
    film = Film(replace(BRISK, game="snap", players=2))
    table = film.table()
    keyed = replace(table, seats=tuple(replace(seat, key=key) for seat, key in zip(table.seats, "al", strict=True)))
    assert (words_to_hear(film.game, table), words_to_hear(film.game, keyed)) == (("snap", "snap pot"), ())


def test_the_composite_films_keep_their_score(shared):
    if not os.environ.get("SNAPREF_VOSK_MODEL"):
        pytest.skip("needs the Vosk model that `make test` fetches")
    output = subprocess.check_output([sys.executable, shared / "score.py", "games"], text=True)
    score = json.loads(output.splitlines()[-1])
    assert score["wrong"] == 0 and score["right"] >= 97
    assert score["flips_right"] >= 98 and score["flips_wrong"] <= 1 and score["counts_right"] >= 80
