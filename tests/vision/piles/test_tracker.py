import numpy as np
import pytest

from tests.vision.drawn_table import (
    EAST,
    HEIGHT,
    MIDDLE,
    NORTH,
    SHRINK,
    WEST,
    DrawnTable,
    card_of,
    in_working_frame,
    only,
    towards,
)
from vision.evidence import Clearing, Found, Landing, Obstruction, Occlusion, Resighting

CHANGES = (Found, Landing, Clearing)


def test_a_flip_is_reported_once_with_its_time_place_and_arm():
    table = DrawnTable()
    table.flip(0.6, "7H")
    (landing,) = only(table.watch(1.5), *CHANGES)
    assert (card_of(landing), landing.covers) == ("7H", ())
    assert landing.t == pytest.approx(0.6, abs=0.05)
    assert landing.top.at == pytest.approx(in_working_frame(MIDDLE), abs=1.5)
    assert landing.arm == pytest.approx((160, HEIGHT / SHRINK), abs=20)  # a body is beside its arm


def test_a_flip_onto_a_pile_ends_the_track_under_it():
    table = DrawnTable()
    table.lies("KS")
    table.flip(0.6, "2D", (490, 262), NORTH, turn=20)
    found, landing = only(table.watch(1.5), *CHANGES)
    assert (type(found), card_of(found), found.t) == (Found, "KS", 0)
    assert (card_of(landing), landing.covers) == ("2D", (found.top.track,))
    assert landing.hidden_since <= landing.t


def test_a_card_keeps_its_track_under_a_slap():
    table = DrawnTable()
    table.lies("JC")
    table.slap(0.6)
    evidence = only(table.watch(2), *CHANGES, Occlusion, Resighting)
    assert [type(each) for each in only(evidence, *CHANGES)] == [Found]
    assert (type(evidence[1]), type(evidence[-1])) == (Occlusion, Resighting)
    assert evidence[1].t <= 0.6 and evidence[-1].t >= 1.2
    assert evidence[-1].top.track == evidence[0].top.track


def test_a_nudged_card_keeps_its_track():
    table = DrawnTable()
    table.card("9C", (0.5, MIDDLE), (0.7, (500, 280)))
    evidence = table.watch(1.5)
    assert len(only(evidence, *CHANGES)) == 1
    assert only(evidence, Resighting)[-1].top.at == pytest.approx(in_working_frame((500, 280)), abs=1.5)


def test_a_card_that_is_taken_is_cleared_with_the_arm_that_took_it():
    table = DrawnTable()
    table.drag_away(1.0, "5S", side=NORTH)
    found, clearing = only(table.watch(2.5), *CHANGES)
    assert clearing.track == found.top.track
    assert 1.0 <= clearing.t <= 1.5
    assert clearing.arm.y < 5


def test_a_forearm_that_rests_on_a_card_does_not_clear_it():
    table = DrawnTable()
    table.lies("8D")
    away, across = towards(MIDDLE, WEST, 500), towards(MIDDLE, EAST, 300)
    table.arm(WEST, (0.2, away), (0.7, across), (6.5, across), (7.0, away))
    evidence = table.watch(8)
    assert [type(each) for each in only(evidence, *CHANGES, Obstruction)] == [Found, Obstruction]
    assert only(evidence, Resighting)[-1].t > 6.5


def test_the_cloths_pattern_under_a_hand_in_the_first_frame_is_no_card():
    table = DrawnTable("flowered")
    table.arm(EAST, (0, (380, 270)), (0.5, (380, 270)), (1.0, (1000, 270)))
    table.flip(2.0, "4C")
    assert [card_of(each) for each in only(table.watch(2.6), *CHANGES)] == ["4C"]


def test_a_card_under_a_hand_in_the_first_frame_is_found_and_not_laid():
    table = DrawnTable()
    table.lies("QH")
    table.arm(EAST, (0, (380, 270)), (0.6, (380, 270)), (1.1, (1000, 270)))
    assert [(type(each), card_of(each)) for each in only(table.watch(2), *CHANGES)] == [(Found, "QH")]


def test_tracks_are_numbered_from_the_first_that_is_given():
    table = DrawnTable()
    table.lies("3H", (300, 270))
    table.lies("6S", (660, 270))
    assert np.sort([each.top.track for each in only(table.watch(0.1, first_track=40), Found)]).tolist() == [40, 41]


def test_a_card_close_beside_one_that_has_gone_does_not_obstruct_it():
    table = DrawnTable()
    table.lies("2C", (541, 290))
    table.lies("5S", until=0.5)
    assert len(only(table.watch(1.5), Clearing)) == 1
