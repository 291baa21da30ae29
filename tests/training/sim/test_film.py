import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from snapref.capture import FileSource
from snapref.formats.log import read_log, to_record
from snapref.formats.table_file import load_table
from snapref.rules import Call, Flip, Ruling, Slap
from training.drawn.sounds import RATE
from training.sim.film import Film
from training.sim.fixtures import FIXTURES, GAMES
from training.sim.folder import write_folder
from training.sim.options import Options

SLAPJACK = Options(players=2, height=360, seconds=5, match_rate=1, missed_rate=0, top="baize", brisk=True)


@pytest.fixture(scope="module")
def film():
    return Film(SLAPJACK)


def first(film, kind):
    return next(line for line in film.truth if isinstance(line, kind))


def pale_pixels_on_the_centre(film, t):
    x, y = film.camera.to_picture(film.script.tabletop.centre.at)
    patch = cv2.getRectSubPix(film.picture(t), (70, 70), (x * film.options.width, y * film.options.height))
    return (patch.min(axis=2) > 195).sum()


def sound_of(blocks):
    return np.concatenate([block.samples[:, 0] for block in blocks])


def test_the_card_lands_and_is_covered_when_the_log_says(film):
    flip, slap = first(film, Flip), first(film, Slap)
    showing = pale_pixels_on_the_centre(film, flip.t + 0.02)
    assert pale_pixels_on_the_centre(film, flip.t - 0.4) == 0 < showing
    assert pale_pixels_on_the_centre(film, slap.t + 0.02) < 0.6 * showing


def test_a_frame_painted_small_is_the_whole_frame_shrunk(film):
    frame = film.frame_at(first(film, Slap).t - 0.03)
    shrunk = cv2.resize(frame.image, (160, 90), interpolation=cv2.INTER_AREA)
    difference = cv2.absdiff(frame.small(160, 90), shrunk)
    assert difference.mean() < 1.5 and np.percentile(difference, 99) < 20


def test_a_picture_does_not_depend_on_what_was_painted_before(film):
    t = first(film, Slap).t
    for earlier in (t + 1, 0.5, t - 0.1):
        film.picture(earlier)
    assert np.array_equal(film.picture(t), Film(SLAPJACK).picture(t))


@pytest.mark.parametrize(
    "nuisance",
    [
        "slant",
        "blur",
        "shadows",
        "dim",
        "exposure_swings",
        "light_switch",
        "shake",
        "drift",
        "resting_arms",
        "joker",
        "low",
        "close_seats",
        "small_table",
        "clutter",
        "worn_cards",
        "straight_arms",
        "scattering",
    ],
)
def test_each_nuisance_of_the_picture_shows(nuisance):
    plain = replace(SLAPJACK, height=144)
    clean, troubled = Film(plain), Film(plain.troubled_by(nuisance))
    t = first(clean, Slap).t
    assert max(cv2.absdiff(clean.picture(at), troubled.picture(at)).max() for at in (t - 0.04, t + 0.03)) > 12


def test_a_frame_says_whose_hand_is_on_top():
    film = Film(replace(SLAPJACK, gap_ms=200, close_seats=True))
    x, y = np.multiply(film.camera.to_picture(film.script.tabletop.centre.at), (320, 180)).astype(int)
    slaps = [line for line in film.truth if isinstance(line, Slap)][:2]
    assert film.labelled(0.1, (320, 180))[1][y, x] == 0
    for slap in slaps:
        assert film.labelled(slap.t + 0.02, (320, 180))[1][y, x] == 1 + film.game.players.index(slap.player)


@pytest.mark.parametrize("seed", range(3))
def test_arms_keep_their_length_and_stay_above_the_table_however_far_they_reach(seed):
    film = Film(Options(players=8, seed=seed, brisk=True, seconds=10, close_seats=bool(seed), two_hands=True))
    for body in film.bodies:
        arms = [arm for contact in film.script.stage.contacts for arm in body.at(contact.t).arms]
        forearms = [np.linalg.norm(arm.elbow - arm.wrist) / body.chair.person.hand_mm for arm in arms]
        assert min(forearms) > 1.1 and max(forearms) < 1.6
        assert min(min(arm.elbow[2], arm.wrist[2]) for arm in arms) > 0


def test_slaps_and_calls_are_heard_when_the_log_says(film):
    loud = np.flatnonzero(np.abs(sound_of(film.blocks())) > 0.12)
    assert loud[0] / RATE == pytest.approx(first(film, Slap).t, abs=0.003)
    snap = Film(replace(SLAPJACK, game="snap"))
    start = round(first(snap, Call).t * RATE)
    sound = sound_of(snap.blocks())
    assert sound[start : start + RATE // 25].std() > 3 * sound[start - RATE // 25 : start].std()


def test_the_sound_does_not_depend_on_the_block_size(film):
    assert np.array_equal(sound_of(film.blocks(0.02)), sound_of(film.blocks(0.37)))


def test_only_a_game_without_calls_can_be_silent():
    assert not list(Film(replace(SLAPJACK, silent=True)).blocks())
    assert Film(replace(SLAPJACK, game="snap", silent=True)).has_sound


def test_a_written_folder_holds_the_same_film(tmp_path):
    film = Film(replace(SLAPJACK, game="snap", rules={"piles": "single"}, height=144, seconds=2.5))
    write_folder(film, tmp_path)
    table, source = load_table(tmp_path / "table.toml"), FileSource(tmp_path / "game.mp4")
    assert table.players == film.game.players and all(len(seat.voice) == 3 for seat in table.seats)
    [log] = read_log(tmp_path / "truth.jsonl")
    assert log.game == film.game and list(log.ruled) == [line for line in film.truth if isinstance(line, Ruling)]
    assert [frame.t for frame in source.frames()] == pytest.approx([frame.t for frame in film.frames()], abs=0.001)
    blocks = list(source.blocks())
    written, made = sound_of(blocks), sound_of(film.blocks())
    assert blocks[0].t == pytest.approx(0, abs=0.001) and np.corrcoef(written[: len(made)], made)[0, 1] > 0.9


@pytest.mark.parametrize("name", GAMES)
def test_the_recipe_still_gives_the_kept_game(name):
    def story(records):
        return [[record.get(key) for key in ("t", "type", "kind", "player", "card")] for record in records]

    kept = (FIXTURES / name / "truth.jsonl").read_text(encoding="utf-8").splitlines()
    assert story(map(to_record, Film(GAMES[name]).truth)) == story(map(json.loads, kept))


def test_real_material_can_stand_in(shared):
    film = Film(replace(SLAPJACK, game="snap", rules={"piles": "single"}, real=shared / "data"))
    assert pale_pixels_on_the_centre(film, first(film, Flip).t + 0.3) > 300
    assert np.abs(sound_of(film.blocks())).max() > 0.3
