"""What the arbiter makes of the hand model's looks at gestures, stacked hands and sleeves."""

from dataclasses import replace
from math import cos, sin, tau

import pytest

from snapref.arbiter.model.seating import Seating
from snapref.arbiter.model.wardrobe import Wardrobe
from snapref.rules import Answer, Retract, Slap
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
        (0.005, (0.02, 0.75), ("win", "south")),
        (0.005, (0.0001, 0.02), ("ask", None)),
        (0.03, (0.9, 0.1), ("ask", None)),
    ],
    ids=["seen beneath", "not seen", "side by side", "by the look alone", "neither on top", "against the times"],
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
    table.give(Landing(table.now, top_card(1, CENTRE, "2C"), table.now, arm=arm, laid=0.95, arm_sigma=0.25))
    table.wait(1)
    assert table.flips == [("north", "2C")]


def test_an_unsure_arm_that_points_at_a_seat_is_that_players_whichever_way_their_flips_seemed_to_come():
    seating = Seating.of(tuple(SEATS), SIZE, TABLE)
    for _ in range(3):
        seating = seating.after_flip("south", None, CENTRE, TablePoint(60, 179))
    odds = seating.arm_odds(SEATS["south"], CENTRE, 0.05, sigma=0.6)
    assert odds["south"] > 0.9 * sum(odds.values())


def test_a_sleeve_tells_neighbours_apart_but_never_rules_one_out():
    wardrobe = Wardrobe().after_look("ann", RED_SLEEVE).after_look("bo", BLUE_SLEEVE)
    in_shadow = tuple(level - 20 * (n % 3 == 0) for n, level in enumerate(RED_SLEEVE))
    players = "ann", "bo", "cy"
    odds, by_wrist = wardrobe.odds(players, in_shadow), wardrobe.odds(players, RED_SLEEVE[:3])
    assert 4 < odds["ann"] / odds["bo"] < 20
    assert odds["cy"] == wardrobe.odds(players, ())["ann"] == 1
    assert by_wrist["ann"] == by_wrist["bo"]


def test_an_arm_is_known_by_either_of_the_ways_that_it_has_looked():
    wardrobe, bare_arm = Wardrobe().after_look("bo", BLUE_SLEEVE), RED_SLEEVE[:3] * 2
    for colours in bare_arm, RED_SLEEVE, bare_arm, bare_arm:
        wardrobe = wardrobe.after_look("ann", colours)
    odds = wardrobe.odds(("ann", "bo"), RED_SLEEVE)
    assert odds["ann"] > 4 * odds["bo"]


@pytest.mark.parametrize("flips_seen", [0, 3])
def test_a_sure_direction_names_one_of_eight_players(flips_seen):
    seats = {str(n): TablePoint(160 + 85 * sin(n * tau / 8), 90 - 85 * cos(n * tau / 8)) for n in range(8)}
    seating = Seating(tuple(seats), SIZE, seats)
    for name, at in list(seats.items()) * flips_seen:
        seating = seating.after_flip(name, None, CENTRE, at, sigma=0.08)
    for name, at in seats.items():
        odds = seating.arm_odds(at, CENTRE, 0.05, sigma=0.08)
        assert odds[name] > 0.95 * sum(odds.values())


def test_flips_show_where_a_player_really_sits():
    seating, between = Seating.of(tuple(SEATS), SIZE, TABLE), TablePoint(265, 179)
    for _ in range(3):
        seating = seating.after_flip("south", None, CENTRE, between, sigma=0.1)
    odds = seating.arm_odds(between, CENTRE, 0.05, sigma=0.1)
    assert odds["south"] > 0.95 * sum(odds.values())


def slap_by(table, player, after=0.0, **looks):
    seen = {"slap": 0.9999, "flip": 0.0, "on_top": 0.01, "arm_sigma": 0.08} | looks
    return replace(table.hand(player, after), **seen)


def test_a_player_who_slaps_with_both_hands_makes_one_miscall():
    table = table_showing("4S")
    both = slap_by(table, "south"), slap_by(table, "south", 0.09, on_hands=True, on_top=0.999)
    table.touch(*both, impacts=[0, 0.09], wait=3)
    assert table.rulings == [("miscall", "south")]
    assert len(table.logged(Slap)) == 1


def test_a_hand_that_plainly_lies_on_an_unseen_one_is_asked_about():
    table = table_showing("JS")
    table.touch(slap_by(table, "south", on_hands=True, on_top=0.9999), wait=3)
    assert table.rulings == [("ask", None)]


@pytest.mark.parametrize("lead", [0.06, 0.1])
def test_sound_that_comes_before_the_picture_is_no_earlier_slap(lead):
    table = table_showing("JS")
    hands = slap_by(table, "south", on_hands=True), slap_by(table, "east", 0.05, on_hands=True, on_top=0.999)
    table.touch(*hands, impacts=[-lead, 0.05 - lead], wait=3)
    assert table.rulings == [("win", "south")]


def test_slaps_side_by_side_that_each_cover_half_the_card_stay_level_when_one_player_takes_it():
    table = table_showing("JS")
    hands = (slap_by(table, name, n / 250, on_hands=True, cover=0.5, slap=0.96) for n, name in enumerate(SEATS) if n)
    table.touch(*hands, impacts=[0], wait=3)
    table.take(CENTRE, "east", wait=4)
    assert not table.logged(Retract)
    assert [answer.player for answer in table.logged(Answer)] == ["east"]


def test_won_cards_that_lie_at_their_winners_place_are_not_given_to_an_arm_that_is_traced_from_there():
    table, home = table_showing("JS"), TablePoint(150, 25)
    table.slap("north")
    won = table.state.cards
    table.take(CENTRE, "north")
    table.lay("JS", home, by="east", laid=0.75)
    table.flip("north", "10H")
    table.take(home, "east", wait=6)
    assert table.state.cards == {**won, "north": won["north"] - 1}


@pytest.mark.parametrize(("later", "ruling"), [("east", ("win", "south")), ("north", ("ask", None))])
def test_a_first_hand_between_two_seats_is_not_the_player_whose_hand_then_lands_on_it(later, ruling):
    table = table_showing("JS")
    table.touch(slap_by(table, "south", arm=TablePoint(230, 179), arm_sigma=0.25), impacts=[0], wait=0.2)
    table.touch(slap_by(table, later, on_hands=True, on_top=0.999), impacts=[0], wait=3)
    assert table.rulings == [ruling]
    assert not table.logged(Retract)


@pytest.mark.parametrize(("impacts", "rulings"), [([], []), ([0], [("miscall", "south")])], ids=["a head", "a slap"])
def test_something_with_no_plain_arm_costs_a_card_only_if_it_is_heard(impacts, rulings):
    table = table_showing("4S")
    table.touch(slap_by(table, "south", arm_sigma=0.3), impacts=impacts, wait=3)
    assert table.rulings == rulings


def test_a_hand_just_after_the_dead_heat_leaves_the_ruling_as_it_was_given():
    table = table_showing("JS")
    table.touch(slap_by(table, "south"), impacts=[0.01], wait=0.07)
    table.touch(slap_by(table, "east", on_hands=True, on_top=0.999), wait=3)
    assert table.rulings == [("win", "south")]
    assert not table.logged(Retract)


def test_a_faint_touch_does_not_claim_a_jack_that_has_been_slid_off_the_pile():
    table = table_showing("4S")
    table.flip("east", "JS", wait=3)
    table.lay("4S", CENTRE, by="south", laid=0.03, wait=0.4)
    table.touch(slap_by(table, "south", slap=0.92, arm_sigma=0.4), wait=3)
    assert table.rulings == []
