"""What the arbiter makes of the hand model's looks at gestures, stacked hands and sleeves."""

from dataclasses import replace

import pytest

from snapref.arbiter.model.seating import Seating
from snapref.arbiter.model.wardrobe import Wardrobe
from tests.arbiter.table import CENTRE, SEATS, SIZE, TABLE, ScriptedTable, top_card
from tests.arbiter.test_centre_pile import table_showing
from vision.evidence import Landing, TablePoint

RED_SLEEVE, BLUE_SLEEVE = (200, 160, 150, 150, 210, 160), (200, 160, 150, 150, 90, 70)


@pytest.mark.parametrize(
    ("gap", "on_top", "ruling"),
    [
        (0.012, (0.03, 0.97), ("win", "south")),
        (0.012, (0.5, 0.5), ("ask", None)),
        (0.005, (0.03, 0.05), ("ask", None)),
        (0.03, (0.9, 0.1), ("ask", None)),
    ],
    ids=["seen beneath", "not seen", "side by side", "the look contradicts the times"],
)
def test_a_close_race_is_won_only_by_a_hand_that_is_seen_beneath(gap, on_top, ruling):
    table = table_showing("JS")
    hands = table.hand("south", on_hands=True), table.hand("east", after=gap, on_hands=True)
    table.touch(*(replace(hand, on_top=each) for hand, each in zip(hands, on_top, strict=True)), wait=3)
    assert table.rulings == [ruling]


@pytest.mark.parametrize(("slap", "rulings"), [(0.98, [("miscall", "south")]), (0.7, []), (0.01, [])])
def test_a_brisk_hand_is_penalised_only_if_it_looks_like_a_slap(slap, rulings):
    table = table_showing("4S")
    table.touch(replace(table.hand("south", speed=25), slap=slap, flip=0.0), impacts=[0], wait=3)
    assert table.rulings == rulings


def test_one_arm_that_points_at_a_neighbour_does_not_outweigh_the_turn_by_being_seen_twice():
    table, arm = ScriptedTable("slapjack"), TablePoint(319, 40)
    table.touch(replace(table.hand("north", speed=12, cover=0.3), arm=arm, arm_sigma=0.25, slap=0, flip=0.9), wait=0.1)
    table.give(Landing(table.now, top_card(1, CENTRE, "2C"), table.now, arm=arm, laid=0.95))
    table.wait(1)
    assert table.flips == [("north", "2C")]


def test_an_unsure_arm_that_points_at_a_seat_is_that_players_whichever_way_their_flips_seemed_to_come():
    seating = Seating.of(tuple(SEATS), SIZE, TABLE)
    for _ in range(3):
        seating = seating.after_flip("south", None, CENTRE, TablePoint(60, 179))
    odds = seating.arm_odds(SEATS["south"], CENTRE, 0.05, sigma=0.6)
    assert odds["south"] > 0.9 * sum(odds.values())


def test_a_sleeve_tells_neighbours_apart_but_never_rules_one_out():
    wardrobe = Wardrobe().after_flip("ann", RED_SLEEVE).after_flip("bo", BLUE_SLEEVE)
    in_shadow = tuple(level - 20 * (n % 3 == 0) for n, level in enumerate(RED_SLEEVE))
    assert 4 < wardrobe.odds("ann", in_shadow) / wardrobe.odds("bo", in_shadow) < 20
    assert wardrobe.odds("cy", in_shadow) == wardrobe.odds("ann", ()) == 1
    assert wardrobe.odds("ann", RED_SLEEVE[:3]) == wardrobe.odds("bo", RED_SLEEVE[:3])
