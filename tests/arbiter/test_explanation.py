from snapref.arbiter import explain
from snapref.rules import Ruling
from tests.arbiter.table import ScriptedTable


def explained(table):
    table.end()
    return explain(table.game, table.table, table.inputs)


def test_a_ruling_is_explained_by_the_evidence_behind_it_and_the_accounts_that_competed():
    table = ScriptedTable("slapjack")
    table.flip("north", "JS")
    slap = table.hand("south")
    table.touch(slap)
    (explanation,) = explained(table)
    best, *others = explanation.alternatives
    assert explanation.ruling == table.logged(Ruling)[0]
    assert slap in explanation.evidence
    assert [(action.kind, action.player) for action in best.actions] == [("flip", "north"), ("slap", "south")]
    assert all(other.probability < best.probability for other in others)


def test_a_call_that_led_to_no_ruling_is_explained_too():
    table = ScriptedTable()
    table.flip("north", "KS")
    called = table.now
    table.call(None, wait=6)
    assert [(each.t, each.ruling) for each in explained(table)] == [(called, None)]


def test_the_slower_slap_of_a_race_is_explained_and_the_hand_that_collects_is_not():
    table = ScriptedTable("slapjack")
    table.flip("north", "JS")
    second = table.hand("east", 0.15, on_hands=True)
    table.touch(table.hand("south"), second)
    table.touch(table.hand("south", speed=14, cover=0.3))
    won, slower = explained(table)
    assert (won.ruling.player, slower.t, slower.ruling) == ("south", second.t, None)
