from dataclasses import replace
from math import dist

import pytest

from snapref.arbiter.actions.flips import HIDES_CARD
from snapref.rules import Slap
from tests.vision.drawn_table import EAST, MIDDLE, NORTH, SOUTH, WEST, DrawnTable, only, towards, watch
from training.drawn.deck import BACK
from training.sim.film import Film
from training.sim.options import Options
from vision.evidence import Hovering, Landing, Touch
from vision.hands.hand_model import HandModel
from vision.hands.pile_view import bearing, turn_between


def with_a_jack(top="pine"):
    table = DrawnTable(top)
    table.lies("JS")
    return table


@pytest.mark.parametrize(("side", "entry"), [(SOUTH, (160, 179)), (NORTH, (160, 0)), (EAST, (319, 90))])
def test_a_slap_has_its_time_speed_cover_arm_and_hand(side, entry):
    table = with_a_jack()
    table.slap(0.51, side)
    (touch,) = only(table.watch(0.9), Touch)
    assert touch.t == pytest.approx(0.51, abs=0.015)
    assert touch.speed == pytest.approx(32, rel=0.25)
    assert abs(turn_between(bearing(touch.at, touch.arm), bearing(touch.at, entry))) < 0.4  # a body is beside its arm
    assert touch.cover > HIDES_CARD and min(touch.hand, touch.slap) > 0.9 and not touch.on_hands


def test_a_hand_that_lands_on_another_comes_second():
    table = with_a_jack()
    table.slap(0.5, WEST)
    table.slap(0.58, NORTH)
    first, second = sorted(only(table.watch(1), Touch), key=lambda touch: touch.t)
    assert first.arm.x < 5 and second.arm.y < 5
    assert first.on_top < 0.2 and second.on_top > 0.8
    assert second.t == pytest.approx(0.58, abs=0.03)
    assert second.on_hands and min(first.hand, second.hand) > 0.9


@pytest.mark.parametrize("top", ["pine", "white", "gingham", "baize"])
def test_a_shadow_is_never_a_likely_hand(top):
    table = with_a_jack(top)
    table.slap(0.5, shadow_only=True)
    table.slap(1.9, NORTH)
    assert [round(touch.t, 1) for touch in only(table.watch(2.2), Touch) if touch.hand >= 0.2] == [1.9]


def test_laying_a_card_is_no_slap_and_names_the_same_arm_as_its_landing():
    table = with_a_jack()
    table.flip(0.6, "4H", side=WEST, turn=20)
    evidence = table.watch(1.2)
    (touch,), (landing,) = only(evidence, Touch), only(evidence, Landing)
    assert touch.slap < 0.5 and touch.arm.x == landing.arm.x == 0


@pytest.mark.parametrize("tilt", [0, 65])
def test_slaps_from_above_by_people_with_elbows_are_timed_and_given_to_their_seats(tilt):
    options = Options(players=3, seed=7, seconds=2, height=480, tilt=tilt, close_seats=True, gap_ms=70, match_rate=1)
    film = Film(replace(options, missed_rate=0, top="baize"))
    slaps, seats = only(film.truth, Slap), {chair.name: chair.at for chair in film.chairs}
    frames = (frame for frame in film.frames() if frame.t < slaps[1].t + 0.3)
    touches = [each for each in only(watch(frames, card_width=None), Touch) if each.slap > 0.5]
    assert [each.t for each in touches] == pytest.approx([each.t for each in slaps[:2]], abs=0.025)
    owners = [min(seats, key=lambda name: dist(seats[name], (each.arm.x / 320, each.arm.y / 180))) for each in touches]
    assert owners == [each.player for each in slaps[:2]]


@pytest.mark.parametrize(("owners_apart", "touches"), [(0.05, 1), (0.6, 2)])
def test_one_hand_that_is_found_in_two_directions_is_one_touch(monkeypatch, owners_apart, touches):
    see = HandModel.see

    def doubled(model, channels):
        hands = see(model, channels)
        return hands + [replace(each, forearm=each.forearm + 0.6, owner=each.owner + owners_apart) for each in hands]

    monkeypatch.setattr(HandModel, "see", doubled)
    table = with_a_jack()
    table.slap(0.5)
    assert len(only(table.watch(0.9), Touch)) == touches


def test_a_hand_beside_the_pile_does_not_touch_it():
    table = with_a_jack()
    table.slap(0.5, at=(660, 270))
    assert only(table.watch(1), Touch) == []


def test_hands_are_not_watched_unless_asked_for():
    table = with_a_jack()
    table.slap(0.5)
    assert only(table.watch(0.9, watch_hands=False), Touch) == []


def hovering(table, *path):
    table.arm(SOUTH, (0.1, towards(MIDDLE, SOUTH, 300)), *path)
    return only(table.watch(2.6), Hovering)


def test_a_hand_that_waits_over_the_pile_is_hovering_once():
    (found,) = hovering(with_a_jack(), (0.6, (480, 280)), (3, (480, 285)))
    assert found.t == pytest.approx(2.05, abs=0.15)
    assert found.hand > 0.8


def test_a_hand_that_is_busy_at_the_pile_is_not_hovering():
    assert hovering(with_a_jack(), *((0.6 + n / 2, (480, 290 - 110 * (n % 2))) for n in range(6))) == []


def test_a_hand_over_a_face_down_deck_is_not_hovering():
    table = DrawnTable()
    table.lies(BACK)
    assert hovering(table, (0.6, (480, 280)), (3, (480, 285))) == []
