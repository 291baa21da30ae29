"""Nothing that is slow or stuck on one thread of a live game holds up the others."""

import threading
from contextlib import contextmanager

from snapref.formats.log import to_json
from snapref.hearing import HeardCall
from snapref.recording.log import LineWriter
from snapref.rules import Ruling, State
from tests.recording.media import stream
from tests.session.rig import PATIENCE_S, SLAPJACK, SNAP, jack, outcome, until

TWO_RACES = (*jack(0.2), *jack(2, "south"))
WINS = [("win", "north"), ("win", "south")]


@contextmanager
def gate():
    """Whoever calls what this gives is stuck until the block is left."""
    opened = threading.Event()
    try:
        yield lambda *_: opened.wait(PATIENCE_S)
    finally:
        opened.set()


def rulings_in(lines):
    return outcome(line for line in list(lines) if isinstance(line, Ruling))


def test_a_blocked_subscriber_stops_nothing_and_misses_nothing(rig, monkeypatch):
    monkeypatch.setattr("snapref.engine.thread.FAREWELL_S", 0.01)
    session, slow, quick = rig.play(SLAPJACK, TWO_RACES), [], []
    with gate() as stuck:
        blocked = session.subscribe(lambda lines: (stuck(), slow.extend(lines)))
        session.subscribe(quick.extend)
        rig.devices.run(4)
        until(lambda: rulings_in(quick) == WINS)
        assert session.undo()
        session.stop()
        assert slow == []
    blocked.join()
    assert tuple(slow) == session.lines


def test_a_stuck_disk_stops_no_ruling_and_loses_nothing(rig, monkeypatch):
    shown, rig.waits_for_disk = [], False
    session = rig.play(SLAPJACK, TWO_RACES)
    session.subscribe(shown.extend)
    with gate() as stuck:
        monkeypatch.setattr(LineWriter, "sync", stuck)
        rig.devices.run(4)
        until(lambda: rulings_in(shown) == WINS)
        assert (session.folder / "game.jsonl").read_text().count('"ruling"') == 1
    session.stop()
    assert (session.folder / "game.jsonl").read_text().splitlines() == list(map(to_json, session.lines))


def test_sound_taps_and_faults_do_not_wait_behind_a_slow_frame(rig):
    call = HeardCall(0.5, 0.9, "snap", 0.9, "north")
    session = rig.play(SNAP, [call])
    with gate() as rig.before_frame:
        rig.devices.deliver(*stream(0, 1.2))
        until(lambda: call in session.evidence()[0].inputs)
        session.pause()
        assert (session.snapshot().paused, session._thread.snapshot.now) == ({"players"}, 0)


def test_an_error_in_a_subscriber_ends_the_game_and_its_recording_is_whole(rig):
    def broken(lines):
        raise BrokenPipeError

    session = rig.play(SLAPJACK)
    session.subscribe(broken)
    assert session.wait(PATIENCE_S)
    session.stop()
    assert isinstance(session.failure, BrokenPipeError)
    assert '"state"' in (session.folder / "game.jsonl").read_text()


def test_a_stopped_game_can_be_read_and_not_changed(rig):
    session, late = rig.play(SNAP), []
    session.stop()
    session.buzz("north")
    session.pause()
    session.subscribe(late.extend).join()
    assert [type(line) for line in late] == [type(SNAP), State]
    assert session.timing()["frames"] == 0
