"""The arbiter gets over what the camera misses or mistakes, with no help from the players."""

from dataclasses import replace

import pytest

from snapref.arbiter.inputs import Buzz
from snapref.rules import Pause, Resume, Slap
from tests.arbiter.table import ASIDE, CENTRE, PILES, ScriptedTable
from vision.evidence import Visibility

NORTH, EAST, SOUTH = PILES.values()
OPENING = [("north", "KS"), ("east", "2D"), ("south", "9C")]


def opened(game="snap", **options):
    table = ScriptedTable(game, **options)
    for player, card in OPENING:
        play(table, player, card)
    return table


def play(table, player, card, **options):
    if not table.game.own_piles:
        table.wait(0.75)
        table.touch(table.hand(player, speed=9, cover=0.3), wait=0.05)
    table.flip(player, card, **options)


@pytest.mark.parametrize("game", ["snap", "slapjack"])
def test_a_flip_that_was_never_seen_is_counted_from_the_order_of_play(game):
    table = opened(game)
    table.wait(0.8)
    table.cover(NORTH if game == "snap" else CENTRE)
    table.wait(0.7 if game == "slapjack" else 1.5)
    for player, card in [("east", "4H"), ("south", "5C"), ("north", "6D")]:
        play(table, player, card)
    assert table.flips[3:] == [("north", None), ("east", "4H"), ("south", "5C"), ("north", "6D")]


@pytest.mark.parametrize("card", ["JS", "4S"])
def test_a_phantom_touch_neither_flips_nor_claims_and_the_real_slap_is_ruled_on(card):
    table = opened("slapjack")
    play(table, "north", card, wait=0.3)
    table.touch(table.hand("east", hand=0.05), wait=0.4)
    table.slap("south", wait=3)
    assert table.rulings == [("win" if card == "JS" else "miscall", "south")]
    assert len(table.flips) == 4


def test_a_card_that_is_bared_when_a_pile_is_knocked_is_no_flip():
    table = opened("slapjack")
    table.touch(table.hand("south", speed=2, cover=0.5), wait=0.2)
    table.lay("2D", CENTRE, "south", laid=0.1)
    play(table, "north", "6H", wait=3)
    assert table.flips == [*OPENING, ("north", "6H")]


def test_a_jack_that_lands_on_a_pile_which_holds_its_twin_is_a_flip_and_can_be_won():
    table = ScriptedTable("slapjack", deck=56)
    for player, card in [("north", "JS"), ("east", "2D"), ("south", "JS")]:
        play(table, player, card)
    table.slap("east")
    assert table.flips[-1] == ("south", "JS")
    assert table.rulings == [("win", "east")]


def test_a_card_that_looks_a_little_like_one_just_won_is_still_a_flip():
    table = opened()
    table.flip("north", "7H")
    table.flip("east", "7S")
    table.call("north")
    table.take(NORTH, "north")
    table.take(EAST, "north")
    table.flip(table.state.turn, {"7D": 0.93, "7H": 0.065}, wait=3)
    assert table.flips[-1][1] in ("7D", "7?")
    assert len(table.flips) == 6


def test_a_pile_that_is_dragged_away_with_no_ruling_is_counted_to_whoever_dragged_it():
    table = opened("slapjack", hands=dict.fromkeys(PILES, 9))
    table.touch(table.hand("east", speed=2, cover=0.8), wait=0.3)
    table.tops.clear()
    table.lay("9C", (250, 90), "east")
    table.take((250, 90), "east")
    for player, card in [("east", "4H"), ("south", "5C")]:
        play(table, player, card)
    assert table.flips[3:] == [("east", "4H"), ("south", "5C")]
    assert (table.state.cards, len(table.state.centre)) == ({"north": 8, "east": 10, "south": 7}, 2)


@pytest.mark.parametrize(("tie_ms", "kind"), [(None, "win"), (300, "ask")])
def test_a_dead_heat_as_wide_as_the_family_sets_it_is_not_overruled_by_the_order_of_hands(tie_ms, kind):
    table = opened("slapjack", **({"tie_ms": tie_ms} if tie_ms else {}))
    play(table, "north", "JS")
    table.touch(table.hand("south"), table.hand("east", 0.03, on_hands=True), impacts=(0, 0.03))
    assert [each for each, _ in table.rulings] == [kind]


def test_a_narrow_dead_heat_does_not_order_slaps_that_the_camera_timed_badly():
    table = opened("slapjack", tie_ms=20)
    play(table, "north", "JS")
    table.touch(table.hand("south", sigma_s=0.04), table.hand("east", 0.06, sigma_s=0.04, on_hands=True))
    assert [kind for kind, _ in table.rulings] == ["ask"]


def test_nothing_is_ruled_while_the_camera_cannot_see_and_play_goes_on_from_what_it_then_finds():
    table = opened()
    table.give(Visibility(table.now, "dark"))
    table.call("north", wait=3)
    table.give(Visibility(table.now, None))
    for at, card in [(NORTH, "4H"), (EAST, "2D"), (SOUTH, "9C")]:
        table.find(card, at)
    table.flip("east", "4S")
    table.call("south")
    assert (len(table.logged(Pause)), len(table.logged(Resume))) == (1, 1)
    assert table.rulings == [("win", "south")]


def test_a_card_apart_from_the_piles_of_a_game_joined_midway_is_a_pot():
    table = ScriptedTable(mid_game=True)
    for at, card in [(NORTH, "4H"), (EAST, "2D"), (ASIDE, "9C")]:
        table.find(card, at)
    table.flip("south", "9S")
    table.call("north", "snap pot")
    assert table.rulings == [("win", "north")]


def test_hands_that_never_leave_the_pile_hide_no_flip_and_make_no_slap():
    table, cards = ScriptedTable("slapjack", mid_game=True), [f"{rank}{suit}" for suit in "HS" for rank in "234567"]
    for card in cards:
        for cover in (0.2, 0.8, 0.5):
            table.touch(table.hand("north", speed=1, cover=cover, on_hands=True), wait=0.25)
        table.lay(card, CENTRE, "north", laid=0.95, wait=0.1)
    table.end()
    assert table.flips == [("north", card) for card in cards]
    assert not table.logged(Slap)


def test_a_buzzer_and_a_slap_can_be_in_one_race():
    table = opened("slapjack")
    play(table, "north", "JS")
    table.give(Buzz(table.now, "east"))
    table.touch(table.hand("south", 0.01), wait=3)
    assert [slap.player for slap in table.logged(Slap)] == ["south"]


def test_a_buzzer_that_is_pressed_before_the_camera_has_the_card_calls_the_right_animal():
    table = opened(call="animal")
    table.wait(0.7)
    table.cover(NORTH)
    table.wait(0.6)
    table.give(Buzz(table.now, "south"))
    table.wait(0.2)
    table.lay("9H", NORTH, "north", laid=0.95, wait=3)
    assert table.rulings == [("win", "south")]


def test_a_hand_that_deals_before_the_first_card_flips_nothing():
    table = ScriptedTable("slapjack")
    table.touch(replace(table.hand("north", speed=9, cover=0.3), slap=0.0, flip=0.6), wait=4)
    assert table.flips == []
    play(table, "north", "KS")
    assert table.flips == [("north", "KS")]


def test_a_card_that_lands_clear_of_the_only_pile_is_the_next_players_while_seats_are_unknown():
    table = ScriptedTable(seated=False)
    table.lay("KS", (150, 50), "north", laid=0.9)
    table.lay("2D", (180, 55), "north", laid=0.9, wait=4)
    assert table.flips == [("north", "KS"), ("east", "2D")]
