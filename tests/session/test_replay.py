import threading
import time
from dataclasses import replace
from functools import partial

import cv2
import pytest

from snapref.capture import FileSource
from snapref.engine import GameEngine
from snapref.hearing import HearingStopped, ListenerProcess
from snapref.recording import recordings
from snapref.rules import Call, Ruling, Slap, State
from snapref.session import RulingDifference, differences
from snapref.session.pacer import Pacer
from snapref.session.rejudge import judge_evidence
from tests.recording.media import FPS, click_times, stream, time_shown
from tests.session.rig import PAIR, SLAPJACK, SNAP, ScriptedHearing, jack, outcome, until, write_video
from vision.evidence import Scale


@pytest.fixture
def given(monkeypatch):
    """Each frame and report that reaches the engine, with whether there was sound then."""
    given, see, hear = [], GameEngine.see, GameEngine.hear

    def note_frame(engine, report):
        given.append(("frame", report.t, engine.listening))
        see(engine, report)

    def note_reports(engine, reports):
        given.extend(("report", report.at, engine.listening) for report in reports)
        hear(engine, reports)

    monkeypatch.setattr(GameEngine, "see", note_frame)
    monkeypatch.setattr(GameEngine, "hear", note_reports)
    return given


def test_reports_and_frames_reach_the_engine_in_order_of_time_and_nothing_is_kept(rig, given, tmp_path):
    rig.listener = ListenerProcess
    rig.replay(write_video(tmp_path, stream(0, 14))).wait()
    times = [t for _, t, _ in given]
    assert times == sorted(times)
    assert sum(kind == "frame" for kind, *_ in given) == 14 * FPS
    assert sum(kind == "report" for kind, *_ in given) >= 14 * 50
    assert recordings() == []


def test_the_picture_is_judged_alone_wherever_there_is_no_sound(rig, given, tmp_path):
    parts = (stream(0, 2, sound=False), stream(2, 4), stream(4, 6, sound=False))
    rig.replay(write_video(tmp_path, *parts)).wait()
    listening = {round(t, 2): listening for kind, t, listening in given if kind == "frame"}
    assert [listening[t] for t in (1.0, 2.2, 3.8, 5.0)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("sound_s", "named"), [(0, "has no sound"), (1, "the sound ends at 1.0 s and the picture at 4.0 s"), (4, None)]
)
def test_sound_that_is_missing_or_ends_early_is_named(rig, tmp_path, sound_s, named):
    parts = [stream(0, sound_s), stream(sound_s, 4, sound=False)]
    session = rig.replay(write_video(tmp_path, *parts[not sound_s : 1 + (sound_s < 4)]))
    session.wait()
    assert [named in warning for warning in session.warnings] == [True] * bool(named)


@pytest.mark.parametrize("fault", ["dies", "hangs"])
def test_hearing_that_fails_in_a_replay_is_started_again(rig, given, tmp_path, monkeypatch, fault):
    def die(*_):
        raise HearingStopped

    def start(*_):
        listener = ScriptedHearing(rig)
        if rig.listeners:
            monkeypatch.setattr("snapref.session.hearing_supervisor.HUNG_S", 120)
        elif fault == "dies":
            listener.wait = die
        else:
            listener.hang()
            listener.wait_until_ready = partial(monkeypatch.setattr, "snapref.session.hearing_supervisor.HUNG_S", 0.01)
        return listener

    rig.listener = start
    session = rig.replay(write_video(tmp_path, stream(0, 3)), jack(1))
    session.wait()
    assert (session.failure, outcome(session.rulings), len(rig.listeners)) == (None, [("win", "north")], 2)
    assert sum(kind == "report" for kind, *_ in given) >= 3 * 50


def test_a_replay_can_be_stopped_while_its_hearing_hangs(rig, tmp_path, monkeypatch):
    monkeypatch.setattr("snapref.session.hearing_supervisor.HUNG_S", 3600)
    monkeypatch.setattr(ScriptedHearing, "wait_until_ready", ScriptedHearing.hang)
    session = rig.replay(write_video(tmp_path, stream(0, 3)))
    until(lambda: session.frame)
    session.stop()
    assert (type(session.lines[-1]), session.failure, len(rig.listeners)) == (State, None, 1)


def test_a_replay_gives_each_frame_with_its_evidence_and_all_of_its_inputs(rig, tmp_path):
    seen, scale = [], Scale(0.4, (320, 180), 20.0, True)
    video = write_video(tmp_path, stream(0, 3))
    session = rig.replay(video, (scale, *jack(1)), on_frame=lambda *given: seen.append(given))
    session.wait()
    [(frame, report)] = [(frame, report) for frame, report in seen if scale in report.evidence]
    assert (len(seen), time_shown(frame.image)) == (3 * FPS, 0.4)
    assert report.to_fractions([(80, 135)]) == (pytest.approx((0.25, 0.75)),)
    assert outcome(session.rulings) == [("win", "north")]
    assert tuple(judge_evidence(session.evidence())[0].lines) == session.lines


def test_a_replay_leaves_opencv_as_it_found_it(rig, tmp_path):
    during, before = set(), cv2.getNumThreads()
    cv2.setNumThreads(3)
    try:
        rig.replay(write_video(tmp_path, stream(0, 1)), on_frame=lambda *_: during.add(cv2.getNumThreads())).wait()
        assert (during, cv2.getNumThreads()) == ({1}, 3)
    finally:
        cv2.setNumThreads(before)


def test_a_video_has_a_picture_and_a_state_for_any_time_and_a_photo_finish_for_any_race(rig, tmp_path):
    session = rig.replay(write_video(tmp_path, stream(0, 6, [3.4])), (*jack(1), *jack(3, "south")))
    session.wait()
    assert [time_shown(session.picture_at(t)) for t in (4.01, 0.5, 99)] == [4.0, 0.48, 5.96]
    assert [session.state_at(t).centre_size for t in (0.5, 1.2, 2)] == [0, 1, 0]
    finish = session.photo_finish(session.rulings[1])
    assert (finish.onsets[0].player, time_shown(finish.stills[0].jpeg)) == ("south", 2.72)
    assert click_times([finish.sound]) == pytest.approx([3.4], abs=0.002)
    session.give(session.rulings[0], "south")
    assert session.state_at(2).cards == {"north": 26, "south": 26}


def test_a_paused_video_is_held_and_can_be_rushed_and_stopped(rig, tmp_path):
    session = rig.replay(write_video(tmp_path, stream(0, 30, sound=False), sound=False), real_speed=True)
    session.pause()
    session.rush_to(25)
    until(lambda: session.snapshot().now == 25)
    assert not session.wait(0.1)
    assert session.snapshot().now == 25
    session.stop()
    assert not [thread for thread in threading.enumerate() if thread.name == "decoder"]


def test_an_answer_counts_at_once_while_the_video_is_held(rig, tmp_path):
    level = (jack(1)[0], Slap(1.4, "north"), Slap(1.4, "south"))
    session = rig.replay(write_video(tmp_path, stream(0, 30, sound=False), sound=False), level, real_speed=True)
    session.hold(True)
    session.rush_to(20)
    until(lambda: session.snapshot().now == 20)
    session._engine.now += 0.2  # The senses report a little behind the picture.
    session._thread.change(lambda: None)
    session.answer("south")
    assert outcome(session.rulings) == [("ask", None), ("win", "south")]


def test_real_speed_is_never_faster_than_the_video():
    pacer, began = Pacer(real_speed=True), time.perf_counter()
    assert all(pacer.wait_for(100 + step / 25) for step in range(6))
    assert time.perf_counter() - began >= 0.199
    assert pacer.wait_for(3600)  # A gap is skipped.


def test_a_failure_of_the_decoder_ends_the_session_and_is_kept(rig, tmp_path, monkeypatch):
    def frames(*_):
        yield from stream(0, 1, sound=False)
        raise OSError("the stick was pulled out")

    monkeypatch.setattr(FileSource, "frames", frames)
    session = rig.replay(write_video(tmp_path, stream(0, 2, sound=False), sound=False), jack(0.2))
    session.wait()
    assert (session.snapshot().error, len(session.rulings)) == ("the stick was pulled out", 1)


def test_afresh_from_video_keeps_the_players_word_and_pauses(rig):
    script = (*jack(1), *jack(3), *jack(5))
    live = rig.play(SLAPJACK, script, video=True)
    rig.devices.run(2.6)
    live.give(live.rulings[0], "south")
    live.pause()
    rig.devices.run(2)
    live.resume()
    rig.devices.run(2)
    live.stop()
    before = (live.folder / "game.jsonl").read_bytes()
    seen_anew = [replace(each, t=each.t + 0.03, id=f"anew-{n}") for n, each in enumerate(script)]
    again = rig.afresh(live.folder, seen_anew)
    again.stop()
    assert outcome(again.rulings) == outcome(live.rulings) == [("win", "south"), ("win", "north")]
    assert differences(live.rulings, again.rulings) == []
    assert (live.folder / "game.jsonl").read_bytes() == before


def test_afresh_from_video_looks_again_and_keeps_buzzers(rig):
    live = rig.play(SNAP, PAIR, video=True)
    rig.devices.run(1)
    live.buzz("south")
    rig.devices.run(1)
    live.stop()
    again = rig.afresh(live.folder, (*PAIR, Call(0.9, "north")))
    assert [(line.player, line.buzzer) for line in again.lines if isinstance(line, Call)] == [
        ("north", False),
        ("south", True),
    ]
    assert [(each.then.player, each.now.player) for each in differences(live.rulings, again.rulings)] == [
        ("south", "north")
    ]


@pytest.mark.parametrize("has_evidence", [True, False])
def test_with_no_video_it_is_judged_again_by_the_rules_that_are_asked_for(rig, has_evidence):
    live = rig.play(SLAPJACK, jack(1))
    rig.devices.run(3)
    live.stop()
    if not has_evidence:
        (live.folder / "evidence.jsonl").unlink()
    assert rig.afresh(live.folder, ()).rulings == live.rulings
    again = rig.afresh(live.folder, [Slap(1.1, "south")], tie_ms=200)
    assert outcome(again.rulings) == [("ask", None)]
    assert again.photo_finish(again.rulings[0]).margin_ms == 120
    again.answer("south")
    assert outcome(again.rulings)[-1] == ("win", "south")


def test_differences_pair_each_ruling_with_what_took_its_place():
    same, lost, old = Ruling(1, "win", "north", 2), Ruling(3, "miscall", "south", 1), Ruling(5, "win", "north", 4)
    new, added = Ruling(5.1, "win", "north", 5), Ruling(4, "tie", cards=2)
    assert differences([same, lost, old], [replace(same, t=1.1), added, new]) == [
        RulingDifference(lost, None, 3),
        RulingDifference(None, added, 4),
        RulingDifference(old, new, 5),
    ]
