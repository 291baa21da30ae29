import pytest

from snapref.rules import Slap
from tests.arbiter.table import CENTRE, ScriptedTable


def table_showing(card):
    table = ScriptedTable("slapjack", hands={"north": 9, "east": 9, "south": 9})
    table.flip("north", card)
    return table


@pytest.mark.parametrize(
    ("card", "hand", "rulings"),
    [
        ("JS", {}, [("win", "south")]),
        ("JS", {"speed": 8}, [("win", "south")]),
        ("JS", {"cover": 0.05}, []),
        ("4S", {}, [("miscall", "south")]),
        ("4S", {"speed": 15}, []),
        ("4S", {"cover": 0.2}, []),
    ],
    ids=["slap", "a child's pat", "beside the pile", "false slap", "tidying", "graze"],
)
def test_what_counts_as_a_slap(card, hand, rulings):
    table = table_showing(card)
    table.touch(table.hand("south", **hand), wait=3)
    assert table.rulings == rulings


@pytest.mark.parametrize("card", ["JS", "4S"])
def test_no_slap_wins_or_loses_without_a_hand(card):
    table = table_showing(card)
    table.touch(table.hand("south", hand=0.15), impacts=[0], wait=4)
    assert not table.logged(Slap)


def test_a_sound_alone_is_no_slap():
    table = table_showing("JS")
    table.touch(impacts=[0])
    assert not table.logged(Slap)


@pytest.mark.parametrize(
    ("gap", "impacts", "ruling"),
    [
        (0.04, (), ("win", "south")),
        (0.005, (), ("ask", None)),
        (0.012, (), ("ask", None)),
        (0.012, (0, 0.025), ("win", "south")),
    ],
)
def test_slaps_are_ordered_only_as_far_as_the_evidence_goes(gap, impacts, ruling):
    table = table_showing("JS")
    table.touch(table.hand("north", gap, on_hands=True), table.hand("south", on_hands=True), impacts=impacts)
    assert table.rulings == [ruling]
    first, second = table.logged(Slap)
    assert (first.bottom, first.t < second.t) == (ruling[0] == "win",) * 2


def test_a_hand_that_lays_a_jack_has_not_slapped_it():
    table = table_showing("4S")
    table.touch(table.hand("east", speed=9, cover=0.6), wait=0.05)
    table.flip("east", "JS")
    assert table.flips[-1] == ("east", "JS")
    assert not table.logged(Slap)


def test_a_hand_that_lifts_off_a_new_card_was_slamming_it_down():
    table = table_showing("4S")
    table.cover(CENTRE)
    table.touch(table.hand("east"), wait=0.8)
    table.flip("east", "9D", wait=3)
    assert not table.referee.rulings
    assert table.state.cards == {"north": 8, "east": 8, "south": 9}


def test_a_slap_on_a_card_that_was_never_seen_costs_nothing():
    table = table_showing("4S")
    table.cover(CENTRE)
    table.touch(table.hand("east", speed=9, cover=0.1), wait=0.3)
    table.touch(table.hand("south"), wait=3)
    assert not table.rulings


def test_a_pile_taken_with_no_ruling_goes_to_the_taker():
    table = table_showing("JS")
    table.take(CENTRE, "south", wait=1)
    table.flip("south", "2C")
    assert table.state.cards == {"north": 8, "east": 9, "south": 9}
    assert len(table.state.centre) == 1


def test_a_won_pile_that_is_played_on_is_put_back():
    table = table_showing("JS")
    table.touch(table.hand("south"))
    table.touch(table.hand("east", speed=9, cover=0.3), wait=0.05)
    table.flip("east", "2C")
    assert (table.state.cards["south"], len(table.state.centre)) == (9, 2)


def test_a_pile_squared_up_is_no_flip():
    table = table_showing("4S")
    table.take(CENTRE, "east")
    table.lay("4S", (175, 95), "east")
    table.flip("east", "9D")
    assert table.flips == [("north", "4S"), ("east", "9D")]
    assert len(table.state.centre) == 2
