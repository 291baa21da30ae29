"""Ratscrew and Beggar-My-Neighbour, in which a hand on the pile is often only collecting it."""

from dataclasses import replace

import pytest

from benchmarks.arbiter.run import run_arbiter
from snapref.rules import Recount, Slap
from tests.arbiter.table import CENTRE, ScriptedTable
from training.evidence import Faults, options_for, simulate
from training.scoring import score_log


def after(*cards, game="ratscrew", payers=("north", "east", "east", "east", "east")):
    table = ScriptedTable(game)
    for player, card in zip(payers, cards, strict=False):
        table.flip(player, card)
    return table


@pytest.mark.parametrize("game", ["ratscrew", "beggar"])
def test_a_challenger_who_swoops_on_the_pile_has_only_won_it(game):
    table = after("JS", "4H", game=game)
    table.slap("north", wait=0.4)
    table.take(CENTRE, "north", wait=4)
    assert (table.rulings, table.logged(Slap), table.logged(Recount)) == ([("win", "north")], [], [])


def test_an_earned_pile_is_counted_whole_to_whoever_takes_it():
    table = after("QS", "4H", "9D")
    table.take(CENTRE, "south", wait=1)
    table.flip("south", "2C", wait=3)
    assert table.state.cards == {"north": 17, "east": 15, "south": 19}


def test_collecting_is_no_miscall_when_the_camera_has_missed_a_card():
    table = after("QS", "4H")
    table.wait(1.5)
    table.slap("north", wait=0.4)
    table.take(CENTRE, "north", wait=4)
    table.flip("north", "9D")
    assert ("miscall", "north") not in table.rulings
    assert (len(table.state.centre), table.state.challenge) == (1, None)


def test_a_challenger_who_slaps_and_leaves_the_pile_has_miscalled():
    table = after("QS", "4H")
    table.slap("north", wait=4)
    assert table.rulings == [("miscall", "north")]


def test_whoever_takes_the_pile_shows_which_court_card_went_unread():
    table = after(None, "4H", "9D", payers=("north", "east", "east"))
    table.take(CENTRE, "north", wait=4)
    assert (table.rulings, table.flips[0]) == ([("win", "north")], ("north", "Q?"))


@pytest.mark.parametrize(("thief", "winner"), [("south", "south"), (None, "east")])
def test_a_match_on_the_last_card_can_be_stolen_or_goes_to_the_challenger(thief, winner):
    table = after("5H", "JS", "5D", payers=("north", "east", "south"))
    if thief:
        table.slap(thief, wait=0.3)
    table.take(CENTRE, winner, wait=4)
    assert (table.rulings, table.logged(Recount)) == ([("win", winner)], [])


@pytest.mark.parametrize("variation", ["ratscrew", "beggar", "shout"])
def test_a_quick_game_with_no_faults_is_ruled_rightly(variation):
    game = simulate(replace(options_for(1, variation), faults=Faults.only(), flip_gap_s=0.6, most_flips=60))
    counts = score_log(game.truth, [*(line for _, line in run_arbiter(game).said), game.truth[-1]]).counts
    assert counts["rulings"] >= 6
    assert (counts["right"], counts["wrong"]) == (counts["rulings"], 0)
