from dataclasses import replace

import pytest

from snapref.arbiter.inputs import Watermark
from snapref.engine import CameraReport, GameEngine
from snapref.hearing import HeardCall, Impact, Report
from snapref.rules import Card, Correction, Flip, Game, Notice
from snapref.session.rejudge import judge_evidence
from tests.arbiter.table import TABLE
from training.evidence import options_for, simulate

SNAP, SLAPJACK = Game("snap", TABLE.players), Game("slapjack", TABLE.players)


def test_flips_are_listed_as_corrected_even_when_a_correction_is_undone():
    engine, six, nine = GameEngine(SNAP, TABLE), Card("6"), Card("9")
    for t, player in enumerate(SNAP.players, 1):
        engine.tell(Flip(t, player, nine))
    engine.tell(Correction(4, ("tap-1",), card=six))
    engine.tell(Correction(5, ("tap-3",), cancel=True))
    corrected = engine.snapshot()
    engine.tell(Correction(6, ("tap-4", "tap-5"), cancel=True))
    assert [flip.card for flip in corrected.flips] == [six, nine]
    assert [flip.card for flip in engine.snapshot().flips] == [nine] * 3


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (SNAP, [HeardCall(1.1, 1.5, "snap", 0.9), Watermark("calls", 1.6)]),
        (SLAPJACK, [Impact(1.2, 30), Watermark("impacts", 2.0)]),
    ],
)
def test_a_game_takes_the_sounds_that_it_needs_on_the_pictures_clock(game, expected):
    engine = GameEngine(game, replace(TABLE, sound_delay_ms=-100))
    engine.expect_senses(sound=True)
    engine.hear([Report(2.0, (HeardCall(1.0, 1.4, "snap", 0.9), Impact(1.1, 30)), 1.5, 1.9)])
    engine.end()
    assert list(engine.run().inputs[-3:-1]) == expected


def test_advice_is_logged_once_and_shown_while_it_holds():
    engine = GameEngine(SNAP, TABLE)
    for t, advice in enumerate([("Come closer.",), (), ("Come closer.",), ()]):
        engine.see(CameraReport(t, (), t, advice=advice))
        assert engine.snapshot().advice == advice
    assert engine.lines[1:] == [Notice(0, "advice", "Come closer.")]


@pytest.mark.parametrize("seed", range(4))
def test_the_watermarks_that_are_left_out_change_nothing(seed):
    simulated = simulate(options_for(seed))
    engine = GameEngine(simulated.game, simulated.table)
    for report in simulated.reports:
        if report.at < 60:
            engine.take(report.input)
    engine.end()
    assert len(engine.entries) < sum(report.at < 60 for report in simulated.reports)
    assert judge_evidence([engine.run()])[0].lines == engine.lines
