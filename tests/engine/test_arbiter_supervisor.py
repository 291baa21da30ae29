import pytest

from snapref.arbiter.beam import Beam
from snapref.engine import GameEngine
from snapref.engine.arbiter_supervisor import LOST_TRACK, MAX_RESTARTS
from snapref.rules import Notice
from snapref.session.rejudge import judge_evidence
from tests.arbiter.table import ScriptedTable
from vision.evidence import Survey


def judged_by_an_arbiter_that_fails_on_surveys(table, monkeypatch):
    after = Beam.after
    monkeypatch.setattr(Beam, "after", lambda *given: 1 / 0 if isinstance(given[1], Survey) else after(*given))
    engine = GameEngine(table.game, table.table)
    for item in table.inputs:
        engine.take(item)
    engine.end()
    return engine


def test_the_game_goes_on_after_an_error_and_its_evidence_gives_the_same_log(monkeypatch, caplog):
    table = ScriptedTable()
    table.flip("north", "7H")
    table.survey()
    table.wait(1)
    table.flip("east", "7S", wait=0.5)
    table.call("south")
    engine = judged_by_an_arbiter_that_fails_on_surveys(table, monkeypatch)
    assert [(ruling.kind, ruling.player, ruling.cards) for ruling in engine.referee.rulings] == [("win", "south", 2)]
    assert [line.text for line in engine.lines if isinstance(line, Notice) and line.kind == "fault"] == [LOST_TRACK]
    assert (len(engine.warnings), "ZeroDivisionError" in caplog.text) == (1, True)
    assert judge_evidence([engine.run()])[0].lines == engine.lines


def test_an_arbiter_that_keeps_failing_ends_the_game(monkeypatch):
    table = ScriptedTable()
    for _ in range(MAX_RESTARTS + 1):
        table.survey()
    with pytest.raises(ZeroDivisionError):
        judged_by_an_arbiter_that_fails_on_surveys(table, monkeypatch)
