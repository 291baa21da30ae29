import errno
from dataclasses import replace

import pytest

from snapref.capture import Dropped, Recovered, Slept
from snapref.hearing import HearingStopped, ListenerProcess, Report
from snapref.recording import Recording
from snapref.rules import Call, Card, Flip, Pause, Resume, Rules, judge
from snapref.session.rejudge import judge_evidence
from tests.recording.media import clock_frame
from tests.session.rig import PAIR, SLAPJACK, SNAP, TABLE, ScriptedHearing, jack, notices, outcome, until

BUZZERS = replace(TABLE, seats=tuple(replace(seat, key=seat.name[0]) for seat in TABLE.seats))


def test_a_lost_camera_is_named_and_nothing_is_ruled_until_it_is_back(rig):
    session = rig.play(SNAP, (*PAIR, Call(2.0, "north"), Call(4.0, "south")))
    rig.devices.run(1)
    rig.devices.fail("camera")
    lost = session.snapshot()
    assert lost.paused == {"camera"}
    assert [(fault.part, fault.remedy, fault.pauses) for fault in lost.problems] == [("camera", "Plug it in.", True)]
    assert notices(session, "fault") == ["The camera is unplugged. Plug it in."]
    rig.devices.run(2, pictures=False)
    rig.devices.give(Recovered(3.0, "camera"))
    rig.devices.run(2)
    assert (session.snapshot().paused, session.snapshot().problems) == (set(), ())
    assert outcome(session.rulings) == [("win", "south")]
    session.stop()
    log = Recording(session.folder).log
    assert judge(log.game, log.observations).rulings == list(log.ruled) == list(session.rulings)


def test_a_call_for_a_card_that_a_frozen_camera_hid_costs_nothing(rig):
    session = rig.play(SNAP, (PAIR[0], Flip(0.6, "south", Card("8", "S")), Call(2.0, "north")))
    rig.devices.run(3)
    assert outcome(session.rulings) == [("miscall", "north")]
    rig.devices.fail("camera", "frozen")
    assert session.rulings == ()


def test_one_pause_does_not_end_another(rig):
    session = rig.play(SNAP)
    rig.devices.run(0.2)
    session.pause()
    rig.devices.fail("camera", "frozen")
    rig.devices.fail("camera", "unplugged")
    rig.devices.fail("microphone")
    rig.devices.give(Recovered(0.3, "camera"))
    assert session.snapshot().paused == {"players", "microphone"}
    session.resume()
    assert session.snapshot().paused == {"microphone"}
    assert [line.reason for line in session.lines if isinstance(line, Pause)].count("camera") == 1


@pytest.mark.parametrize(
    ("game", "table", "pauses"),
    [
        (SLAPJACK, TABLE, False),
        (SNAP, TABLE, True),
        (SNAP, BUZZERS, False),
        (replace(SNAP, rules=Rules(piles="single")), TABLE, True),
        (replace(SNAP, rules=Rules(piles="single", say_snap=False)), TABLE, False),
    ],
    ids=["slapjack", "snap", "buzzers", "single pile", "silent single pile"],
)
def test_a_lost_microphone_pauses_only_a_game_that_needs_it(rig, game, table, pauses):
    session = rig.play(game, table=table)
    rig.devices.fail("microphone", "missing")
    now = session.snapshot()
    assert (bool(now.paused), now.problems[0].pauses, now.listening) == (pauses, pauses, False)
    rig.devices.give(Recovered(1.0, "microphone"))
    assert (session.snapshot().paused, session.snapshot().listening) == (set(), True)


@pytest.mark.parametrize("picture_first", [False, True])
def test_after_a_sleep_the_game_waits_for_the_players_and_its_clock_has_stood_still(rig, picture_first):
    session = rig.play(replace(SLAPJACK, rules=Rules(minutes=1)), (*jack(0.2), *jack(602), *jack(606)), attended=True)
    rig.devices.run(2)
    rig.devices.give(*[clock_frame(599.96)] * picture_first, Slept(600.0, 598.0))
    rig.devices.run(5)
    assert session.snapshot().paused == {"sleep"}
    session.resume()
    rig.devices.run(2)
    assert [(ruling.kind, ruling.t) for ruling in session.rulings] == [("win", 0.6), ("win", 606.4)]


def test_with_no_page_to_tap_it_goes_on_by_itself_after_a_sleep(rig):
    session = rig.play(SLAPJACK)
    rig.devices.give(Slept(1.0, 600.0))
    rig.devices.run(2)
    assert session.snapshot().paused == {"sleep"}
    rig.devices.run(3)
    assert not session.snapshot().paused


def test_what_was_dropped_is_logged_now_and_then(rig):
    session = rig.play(SLAPJACK)
    for _ in range(6):
        rig.devices.give(Dropped(rig.devices.t, frames=2))
        rig.devices.run(2, sound=False)
    assert [text.split("lost ")[1].split()[0] for text in notices(session, "dropped")] == ["2", "10"]


def test_hearing_that_dies_is_started_again(rig):
    rig.listener = ListenerProcess
    session = rig.play(SNAP, PAIR)
    rig.devices.run(1)
    rig.listeners[0]._process.kill()
    until(lambda: rig.devices.run(0.04) or len(rig.listeners) == 2)
    rig.devices.run(1)
    until(lambda: any(isinstance(line, Resume) for line in session.lines))
    assert [line.reason for line in session.lines if isinstance(line, Pause | Resume)] == ["hearing", "hearing"]
    assert (len(rig.listeners), session.snapshot().problems, session.snapshot().ended) == (2, (), False)


def test_hearing_that_hangs_is_started_again(rig):
    session = rig.play(SNAP)
    rig.devices.run(12, pictures=False)
    assert len(rig.listeners) == 1
    rig.listeners[0].hang()
    rig.devices.run(12, pictures=False)
    until(lambda: notices(session, "fault"))
    rig.devices.run(1, pictures=False)
    assert (len(rig.listeners), session.snapshot().paused) == (2, set())


def test_hearing_that_hangs_is_named_within_seconds_and_pauses_from_when_it_hung(rig):
    session = rig.play(SNAP)
    rig.devices.run(3)
    rig.listeners[0].hang()
    rig.devices.run(4)
    assert [(each.part, each.pauses) for each in session.snapshot().problems] == [("hearing", True)]
    assert [line.t for line in session.lines if isinstance(line, Pause)] == [pytest.approx(3, abs=0.1)]


def test_hearing_that_is_far_behind_is_named_until_it_catches_up(rig):
    session = rig.play(SNAP)
    rig.listeners[0].lag_s = 5.0
    rig.devices.run(8)
    assert [(each.part, each.pauses) for each in session.snapshot().problems] == [("speed", False)]
    rig.listeners[0].lag_s = 0.0
    rig.devices.run(3)
    assert session.snapshot().problems == ()


def test_a_narrow_band_microphone_is_named_until_it_is_changed(rig, monkeypatch):
    session = rig.play(SNAP)
    with monkeypatch.context() as headset:
        headset.setattr("tests.session.rig.Report", lambda *fields: Report(*fields, narrow_band=True))
        rig.devices.run(0.5)
        assert [(each.part, each.pauses) for each in session.snapshot().problems] == [("bandwidth", False)]
    rig.devices.run(0.5)
    assert session.snapshot().problems == ()


def test_stopping_does_not_wait_for_hearing_that_has_hung(rig, monkeypatch):
    monkeypatch.setattr("snapref.session.hearing_supervisor.LAST_WORDS_S", 0.01)
    session = rig.play(SLAPJACK, jack(0.2))
    rig.listeners[0].hang()
    rig.devices.run(1)
    session.stop()
    assert outcome(Recording(session.folder).log.ruled) == [("win", "north")]


def test_a_report_that_arrives_after_the_microphone_has_gone_holds_up_no_ruling(rig):
    session = rig.play(SLAPJACK, jack(2))
    rig.listeners[0].lag_s = 0.5
    rig.devices.run(1)
    rig.listeners[0].lag_s = 0.0
    rig.devices.fail("microphone")
    rig.devices.run(0.04)
    rig.devices.run(3, sound=False)
    assert outcome(session.rulings) == [("win", "north")]


def test_a_fault_that_is_dated_back_past_the_last_recovery_still_pauses(rig):
    session = rig.play(SNAP)
    rig.devices.run(3)
    rig.devices.fail("camera")
    rig.devices.give(Recovered(3.2, "camera"))
    rig.devices.run(0.2)
    rig.devices.fail("camera", "frozen")
    assert session.snapshot().paused == {"camera"}


def stopped(*_):
    raise HearingStopped


def test_slapjack_outlives_hearing_that_keeps_dying(rig, monkeypatch):
    monkeypatch.setattr(ScriptedHearing, "wait", stopped)
    session = rig.play(SLAPJACK, jack(0.2))
    rig.devices.run(2)
    until(lambda: "keeps failing" in session.snapshot().problems[0].message)
    assert (outcome(session.rulings), session.snapshot().listening) == ([("win", "north")], False)


def test_a_game_that_began_on_a_full_disk_is_kept_whole_once_there_is_room(rig, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr("snapref.recording.recorder.write_atomically", full)
        session = rig.play(SLAPJACK, (*jack(0.2), *jack(5, "south")), video=True)
        rig.devices.run(3)
        assert (session.folder, "make room" in session.snapshot().problems[0].remedy) == (None, True)
    rig.devices.run(4)
    assert session.snapshot().problems == ()
    session.stop()
    kept = Recording(session.folder)
    assert outcome(kept.log.ruled) == [("win", "north"), ("win", "south")]
    assert (kept.table().players, kept.video().duration) == (session.game.players, pytest.approx(7, abs=0.1))
    assert judge_evidence(kept.evidence, kept.game)[0].referee.rulings == list(kept.log.ruled)


def test_with_nowhere_to_record_the_game_and_its_photo_finishes_go_on(rig, data_folder):
    data_folder.write_text("a file is in the way")
    session = rig.play(SLAPJACK, jack(0.2), video=True)
    rig.devices.run(2)
    assert [(fault.part, fault.pauses) for fault in session.snapshot().problems] == [("disk", False)]
    assert session.photo_finish(session.rulings[0]).margin_ms == 120
    assert session.folder is None
