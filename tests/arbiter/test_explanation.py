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
