import threading
import time
from dataclasses import replace

import pytest

from snapref.capture import FileSource
from snapref.formats.log import Overrides
from snapref.hearing import HearingStopped, ListenerProcess
from snapref.recording import Recording, recordings
from snapref.rules import Call, Ruling, Slap
from snapref.session import Difference, differences, replay_recording, replay_video
from snapref.session.pacer import Pacer
from tests.recording.media import FPS, click_times, stream, time_shown
from tests.session.rig import PAIR, SLAPJACK, SNAP, TABLE, HearsNothing, jack, outcome, until, write_film


def replay(rig, film, script=(), **options):
    rig.script = script
    return rig.keep(replay_video(film, SLAPJACK, TABLE, rig.engine, **options))


def afresh(rig, folder, script, **rules):
    rig.script = script
    session = rig.keep(replay_recording(Recording(folder), Overrides(rules=rules), None, rig.engine))
    session.wait()
    assert session.failure is None
    return session


def test_reports_and_frames_reach_the_pipeline_in_order_of_time_and_nothing_is_kept(rig, tmp_path):
    rig.listener = ListenerProcess
    replay(rig, write_film(tmp_path, stream(0, 14))).wait()
    times = [t for _, t, _ in rig.pipeline.given]
    assert times == sorted(times)
    assert sum(kind == "frame" for kind, *_ in rig.pipeline.given) == 14 * FPS
    assert sum(kind == "report" for kind, *_ in rig.pipeline.given) >= 14 * 50
    assert recordings() == []


def test_the_picture_is_judged_alone_wherever_there_is_no_sound(rig, tmp_path):
    parts = (stream(0, 2, sound=False), stream(2, 4), stream(4, 6, sound=False))
    replay(rig, write_film(tmp_path, *parts)).wait()
    listening = {round(t, 2): listening for kind, t, listening in rig.pipeline.given if kind == "frame"}
    assert [listening[t] for t in (1.0, 2.2, 3.8, 5.0)] == [False, True, True, False]


def test_hearing_that_dies_in_a_replay_is_started_again(rig, tmp_path, monkeypatch):
    real_wait, deaths = HearsNothing.wait, []

    def wait(process, t=float("inf")):
        if not deaths:
            deaths.append(t)
            raise HearingStopped
        return real_wait(process, t)

    monkeypatch.setattr(HearsNothing, "wait", wait)
    session = replay(rig, write_film(tmp_path, stream(0, 3)), jack(1))
    session.wait()
    assert (session.failure, outcome(session.rulings)) == (None, [("win", "north")])
    assert sum(kind == "report" for kind, *_ in rig.pipeline.given) >= 3 * 50


def test_a_film_has_a_picture_and_a_state_for_any_time_and_a_photo_finish_for_any_race(rig, tmp_path):
    session = replay(rig, write_film(tmp_path, stream(0, 6, [3.4])), (*jack(1), *jack(3, "south")))
    session.wait()
    assert [time_shown(session.picture_at(t)) for t in (4.01, 0.5, 99)] == [4.0, 0.48, 5.96]
    assert [session.state_at(t).centre_size for t in (0.5, 1.2, 2)] == [0, 1, 0]
    finish = session.photo_finish(session.rulings[1])
    assert (finish.onsets[0].player, time_shown(finish.stills[0].jpeg)) == ("south", 2.72)
    assert click_times([finish.sound]) == pytest.approx([3.4], abs=0.002)
    session.give(session.rulings[0], "south")
    assert session.state_at(2).cards == {"north": 26, "south": 26}


def test_a_paused_film_is_held_and_can_be_rushed_and_stopped(rig, tmp_path):
    session = replay(rig, write_film(tmp_path, stream(0, 30, sound=False), sound=False), real_speed=True)
    session.pause()
    session.rush_to(25)
    until(lambda: session.snapshot().now == 25)
    assert not session.wait(0.1)
    assert session.snapshot().now == 25
    session.stop()
    assert not [thread for thread in threading.enumerate() if thread.name == "decoder"]


def test_an_answer_counts_at_once_while_the_film_is_held(rig, tmp_path):
    level = (jack(1)[0], Slap(1.4, "north"), Slap(1.4, "south"))
    session = replay(rig, write_film(tmp_path, stream(0, 30, sound=False), sound=False), level, real_speed=True)
    session.hold(True)
    session.rush_to(20)
    until(lambda: session.snapshot().now == 20)
    session._desk.now += 0.2  # The senses report a little behind the picture.
    session.answer("south")
    assert outcome(session.rulings) == [("ask", None), ("win", "south")]


def test_real_speed_is_never_faster_than_the_film():
    pacer, began = Pacer(real_speed=True), time.perf_counter()
    assert all(pacer.wait_for(100 + step / 25) for step in range(6))
    assert time.perf_counter() - began >= 0.199
    assert pacer.wait_for(3600)  # A gap is skipped.


def test_a_failure_of_the_decoder_ends_the_session_and_is_kept(rig, tmp_path, monkeypatch):
    def frames(*_):
        yield from stream(0, 1, sound=False)
        raise OSError("the stick was pulled out")

    monkeypatch.setattr(FileSource, "frames", frames)
    session = replay(rig, write_film(tmp_path, stream(0, 2, sound=False), sound=False), jack(0.2))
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
    seen_anew = [replace(each, t=each.t + 0.03, id=100 + n) for n, each in enumerate(script)]
    again = afresh(rig, live.folder, seen_anew)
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
    again = afresh(rig, live.folder, (*PAIR, Call(0.9, "north")))
    assert [(line.player, line.buzzer) for line in again.lines if isinstance(line, Call)] == [
        ("north", False),
        ("south", True),
    ]
    assert [(each.then.player, each.now.player) for each in differences(live.rulings, again.rulings)] == [
        ("south", "north")
    ]


def test_with_no_video_the_log_is_judged_again_by_the_rules_that_are_asked_for(rig):
    live = rig.play(SLAPJACK, jack(1))
    rig.devices.run(3)
    live.stop()
    assert afresh(rig, live.folder, ()).rulings == live.rulings
    again = afresh(rig, live.folder, [Slap(1.1, "south")], tie_ms=200)
    assert outcome(again.rulings) == [("ask", None)]
    assert again.photo_finish(again.rulings[0]).margin_ms == 120
    again.answer("south")
    assert outcome(again.rulings)[-1] == ("win", "south")


def test_differences_pair_each_ruling_with_what_took_its_place():
    same, lost, old = Ruling(1, "win", "north", 2), Ruling(3, "miscall", "south", 1), Ruling(5, "win", "north", 4)
    new, added = Ruling(5.1, "win", "north", 5), Ruling(4, "tie", cards=2)
    assert differences([same, lost, old], [replace(same, t=1.1), added, new]) == [
        Difference(lost, None, 3),
        Difference(None, added, 4),
        Difference(old, new, 5),
    ]
