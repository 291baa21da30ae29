"""Who is named for a call: by the voice, by how quick each player has been, and by who takes the cards."""

import pytest

from snapref.hearing import HeardCall
from snapref.hearing.reports import DOUBTFUL
from snapref.rules import Call
from tests.arbiter.table import PILES, ScriptedTable

QUICK_S, SLOW_S = 0.5, 1.3


def race(table, rank, reaction_s, player=None, **voices):
    table.flip("north", f"{rank}H")
    table.flip("east", f"{rank}S", wait=reaction_s)
    likeliest_first = tuple(sorted(voices.items(), key=lambda each: -each[1]))
    table.give(HeardCall(table.now, table.now + 0.4, "snap", 1.0, player, likeliest_first))
    table.wait(1.5)


def collect(table, player):
    table.take(PILES["north"], player)
    table.take(PILES["east"], player, wait=2.5)


@pytest.fixture
def practised():
    """North has won four races quickly, and south four slowly."""
    table = ScriptedTable()
    for rank, (winner, reaction_s) in enumerate([("north", QUICK_S), ("south", SLOW_S)] * 4, start=2):
        race(table, rank, reaction_s, winner, **{winner: 1.0})
        collect(table, winner)
    assert [kind for kind, _ in table.rulings] == ["win"] * 8
    return table


@pytest.mark.parametrize(
    ("reaction_s", "named", "voices", "ruled"),
    [
        (QUICK_S, None, {"north": 0.78, "south": 0.22}, ("win", "north")),
        (SLOW_S, None, {"north": 0.78, "south": 0.22}, ("ask", None)),
        (QUICK_S, None, {"north": 0.5, "south": 0.5}, ("ask", None)),
        (QUICK_S, "south", {"south": 0.81, "north": 0.19}, ("ask", None)),
        (QUICK_S, "south", {"south": 0.93, "north": 0.07}, ("win", "south")),
    ],
)
def test_quickness_tips_an_unsure_voice_but_never_outweighs_a_clear_one(practised, reaction_s, named, voices, ruled):
    race(practised, "K", reaction_s, named, **voices)
    assert practised.rulings[-1] == ruled


def test_of_two_doubtful_miscalls_a_pot_owns_up_to_the_one_in_that_players_voice():
    table = ScriptedTable()
    table.flip("north", "KH")
    table.flip("east", "2S")
    for player in "north", "east":
        table.call(player, confidence=DOUBTFUL, wait=0.4)
    table.wait(1.5)
    table.make_pot("east")
    table.wait(4)
    assert [each.player for each in table.referee.since(0) if isinstance(each, Call)] == [None, "east"]


def test_an_unsure_voice_is_asked_about_until_the_reach_settles_it():
    table = ScriptedTable()
    race(table, "K", QUICK_S, north=0.78, south=0.22)
    collect(table, "north")
    assert table.rulings == [("ask", None), ("win", "north")]
