import pytest

from tests.vision.drawn_table import EAST, MIDDLE, NORTH, SOUTH, WEST, DrawnTable, only, towards
from training.drawn.deck import BACK
from vision.evidence import Hovering, Touch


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
    assert touch.arm == pytest.approx(entry, abs=12)
    assert touch.cover > 0.8 and touch.hand > 0.9 and not touch.on_hands


def test_a_hand_that_lands_on_another_comes_second():
    table = with_a_jack()
    table.slap(0.5, WEST)
    table.slap(0.58, NORTH)
    first, second = sorted(only(table.watch(1), Touch), key=lambda touch: touch.t)
    assert first.arm.x < 5 and second.arm.y < 5
    assert second.t == pytest.approx(0.58, abs=0.03)
    assert second.on_hands and min(first.hand, second.hand) > 0.9


@pytest.mark.parametrize("top", ["pine", "white", "gingham", "baize"])
def test_a_shadow_is_never_a_likely_hand(top):
    table = with_a_jack(top)
    table.slap(0.5, shadow_only=True)
    table.slap(1.9, NORTH)
    assert [round(touch.t, 1) for touch in only(table.watch(2.2), Touch) if touch.hand >= 0.2] == [1.9]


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
