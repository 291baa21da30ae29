import cmath

import numpy as np
import pytest

from snapref.rules import Flip
from tests.vision.drawn_table import card_of, only, watch
from training.sim.camera import Camera
from training.sim.film import Film
from training.sim.options import Options
from vision.evidence import Landing, Scale
from vision.plane import TablePlane

SIZE = (320, 180)


def pictured(camera, at):
    return np.multiply(camera.to_picture(at), SIZE)


def card(camera, at, turn, width=63):
    corners = [complex(x * width / 2, y * 44) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return np.array([pictured(camera, at + each * cmath.rect(1, turn)) for each in corners], np.float32)


@pytest.mark.parametrize("tilt", [46, 55, 62, 70])
@pytest.mark.parametrize("turn", [0, 0.7, 1.57])
def test_one_card_gives_the_angle_and_millimetres_whichever_way_it_lies(tilt, turn):
    camera = Camera(Options(tilt=tilt, seed=tilt))
    plane = TablePlane.of([card(camera, 20 - 10j, turn)], SIZE)
    assert plane.tilt_degrees == pytest.approx(np.degrees(np.arccos(-camera.pose[2, 2])), abs=3)
    for far in (150, -150j, 90 + 120j):
        assert plane.millimetres(pictured(camera, 0), pictured(camera, far)) == pytest.approx(150, rel=0.1)
    faced = card(camera, 100 - 100j, 0.3) @ plane.facing(pictured(camera, 100 - 100j))
    across, along = np.linalg.norm(faced[[1, 3]] - faced[0], axis=1)
    assert along / across == pytest.approx(1.4, rel=0.12)


@pytest.mark.parametrize("tilt", [0, 20])
def test_a_narrow_deck_under_a_high_camera_is_not_taken_for_a_low_camera(tilt):
    camera = Camera(Options(tilt=tilt))
    assert TablePlane.of([card(camera, 0, turn, width=57) for turn in (0, 1, 1.57)], SIZE).tilt == 0


def test_one_false_outline_does_not_tip_the_plane():
    low, high = Camera(Options(tilt=65)), Camera(Options(tilt=0))
    cards = [card(low, 0, turn) for turn in (0, 1)]
    assert TablePlane.of([*cards, card(high, 0, 0)], SIZE).tilt == pytest.approx(TablePlane.of(cards, SIZE).tilt)


def test_the_horizon_and_the_sky_have_a_finite_scale():
    plane = TablePlane.of([card(Camera(Options(tilt=72)), 0, 0)], SIZE)
    assert all(0 < plane.width_at((160, y)) < 100 and np.isfinite(plane.facing((160, y))).all() for y in range(180))


def test_from_a_laptops_lid_every_card_is_read_and_the_scale_holds_still():
    film = Film(Options(tilt=68, players=2, seed=3, seconds=5, match_rate=0, miscall_rate=0, untidy=True, top="oak"))
    evidence = watch(film.frames(), card_width=None, watch_hands=False)
    assert [card_of(each) for each in only(evidence, Landing)] == [str(each.card) for each in only(film.truth, Flip)]
    scales = [each for each in only(evidence, Scale) if each.measured]
    assert np.ptp([each.card_width for each in scales]) < 0.1 * scales[0].card_width
    assert scales[-1].foreshortening == pytest.approx(np.cos(np.radians(68)), abs=0.06)
