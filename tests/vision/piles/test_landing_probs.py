import pytest

from tests.vision.drawn_table import EAST, MIDDLE, NORTH, SOUTH, DrawnTable, card_of, only
from vision.evidence import Landing


@pytest.mark.parametrize("top", ["pine", "gingham"])
def test_a_flipped_card_was_laid_and_is_on_the_table(top):
    table = DrawnTable(top)
    table.lies("KS")
    table.flip(0.6, "2D", (495, 258), NORTH, turn=25)
    (landing,) = only(table.watch(1.2), Landing)
    assert min(landing.laid, landing.on_table) > 0.9


@pytest.mark.parametrize(("top", "side"), [("pine", SOUTH), ("baize", EAST), ("gingham", NORTH)])
def test_a_card_that_was_never_seen_before_is_known_to_be_bared(top, side):
    table = DrawnTable(top)
    table.lies("6C", (492, 262), turn=25)
    table.drag_away(1.0, "9H", side=side)
    (landing,) = only(table.watch(2.2), Landing)
    assert card_of(landing) == "6C"
    assert landing.laid < 0.25


def test_a_card_that_is_slammed_down_under_a_hand_is_not_taken_for_bared():
    table = DrawnTable()
    table.lies("KS", (455, 285), turn=50)
    table.slap(0.6, NORTH)
    table.lies("JD", MIDDLE, since=0.62)
    (landing,) = only(table.watch(2), Landing)
    assert landing.laid > 0.7
    assert landing.hidden_since <= 0.6


def test_a_card_held_up_near_the_camera_is_not_on_the_table():
    table = DrawnTable()
    table.lies("KS", (300, 270))
    table.lies("3D", (640, 270), since=0.5, scale=1.55)
    (landing,) = only(table.watch(1.2), Landing)
    assert landing.on_table < 0.5
