"""The robot's claims go into the log in their place among the players'."""

from snapref.arbiter import Arbiter
from snapref.rules import ROBOT, Recount, Retract, Slap, judge, undo
from tests.arbiter.table import CENTRE, ScriptedTable


def jack_on_the_table(robot):
    table = ScriptedTable("slapjack", robot=robot)
    table.flip("north", "JS", wait=0.2)
    return table


def test_it_wins_a_match_that_nobody_claims_and_play_goes_on_on_the_pile():
    table = jack_on_the_table("quick")
    table.wait(1.2)
    table.flip("east", "4H")
    assert table.rulings == [("win", ROBOT)]
    assert (len(table.state.centre), table.logged(Recount)) == (3, [])  # with the one left over from the deal


def test_a_quicker_player_beats_it_and_its_slower_claim_is_logged_too():
    table = jack_on_the_table("steady")
    table.wait(table.state.robot_claim.t - 0.3 - table.now)
    table.slap("east", wait=3)
    assert table.rulings == [("win", "east")]
    assert [slap.player for slap in table.logged(Slap)] == ["east", ROBOT]


def test_a_slower_player_loses_nothing():
    table = jack_on_the_table("lightning")
    table.wait(0.8)
    table.slap("east", wait=3)
    assert (table.rulings, table.logged(Retract)) == ([("win", ROBOT)], [])


def test_a_child_who_takes_its_cards_anyway_is_counted_with_them():
    table = jack_on_the_table("lightning")
    table.wait(1.5)
    table.take(CENTRE, "east", wait=4)
    assert (table.state.centre, table.state.cards["east"]) == ((), 19)


def test_a_claim_that_is_taken_back_is_not_made_again():
    table = jack_on_the_table("quick")
    table.wait(2)
    table.give(undo(table.referee, table.referee.rulings[0], table.now))
    table.wait(3)
    assert (table.referee.rulings, len(table.logged(Slap))) == ([], 1)


def test_the_log_and_the_evidence_each_give_the_same_game_again():
    table = jack_on_the_table("quick")
    table.wait(2)
    table.end()
    again = Arbiter(table.game, table.table)
    assert [line for each in table.inputs for line in again.take(each)] == table.lines
    assert judge(table.game, table.referee.observations).rulings == table.referee.rulings != []
