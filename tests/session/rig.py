"""Stand-ins for the devices and the senses, so that a session can be put through anything in no time.

The threads, the engine, the arbiter, the rules and the disk are the real ones. tests/cli adds real senses.
"""

import shutil
import threading
import time
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf
from queue import Empty, Queue
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from calibration.table import Seat, Table
from snapref.capture import DeviceFailed, Dropped
from snapref.errors import Problem
from snapref.formats.log import Overrides
from snapref.hearing import HeardCall, Impact, Report, choose_engine
from snapref.recording import Recording
from snapref.recording.segments import Planes, SegmentWriter, SoundFormat, to_planes
from snapref.rules import Card, Flip, Game, Notice, Slap
from snapref.session import LiveOptions, play_live, replay_recording, replay_video, resume_live
from snapref.sound import Block
from tests.recording.media import RATE, clock_frame, stream
from vision.frame import Frame

PATIENCE_S = 120
"""Waits end as soon as their condition holds; this only keeps a failure from hanging."""
PLAYERS = ("north", "south")
SNAP, SLAPJACK = Game("snap", PLAYERS), Game("slapjack", PLAYERS)
TABLE = Table((Seat("north", (0.5, 0.0)), Seat("south", (0.5, 1.0))))
PAIR = (Flip(0.2, "north", Card("7", "H")), Flip(0.6, "south", Card("7", "S")))


def jack(t, winner="north"):
    loser = next(player for player in PLAYERS if player != winner)
    return (Flip(t, loser, Card("J", "S")), Slap(t + 0.4, winner), Slap(t + 0.52, loser))


def outcome(rulings):
    return [(ruling.kind, ruling.player) for ruling in rulings]


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


class Late(NamedTuple):
    """In a script, something that is only recognised at `t`."""

    t: float
    item: object


def take_due(script, t):
    """Takes out of the script, and returns, all that has been recognised by `t`."""
    due = [each for each in script if each.t <= t]
    script[:] = [each for each in script if each.t > t]
    return [each.item if isinstance(each, Late) else each for each in due]


class ScriptedPerception:
    """Reports what the rig's script says, once the pictures have reached it, and raises any error in it.

    Where a test is not about the arbiter, its script holds observations, which are logged as they are.
    """

    advice = ()

    def __init__(self, rig, *_, first_track=1, **__):
        self._rig, self.next_track, self.until = rig, first_track, -inf

    def see(self, frame):
        self._rig.before_frame(frame)
        due = take_due(self._rig.script, frame.t)
        for error in (each for each in due if isinstance(each, Exception)):
            raise error
        self.until = frame.t
        self.next_track = max([self.next_track, *(each.top.track + 1 for each in due if hasattr(each, "top"))])
        unnamed = [each for each in due if getattr(each, "id", "") is None]
        return [replace(each, id=f"{each.player}@{each.t:.2f}") if each in unnamed else each for each in due]

    def to_fractions(self, points):
        return tuple((x / 320, y / 180) for x, y in points)


class ScriptedHearing:
    """In place of the hearing process, which takes a second to start. It hears the rig's sounds."""

    lessons = ()

    def __init__(self, rig, *_):
        self._rig = rig
        self._changed = threading.Condition()
        self._reports = []
        self._closed = self._hung = False
        self._idle = True
        self.lag_s = 0.0
        """How much of the sound that was sent it keeps back."""

    def send(self, block):
        with self._changed:
            for at in np.linspace(block.t, block.end, round((block.end - block.t) * 50) + 1)[1:].round(3).tolist():
                self._reports.append(Report(at, tuple(take_due(self._rig.sounds, at)), at, at))
            self._idle = self._hung

    def wait(self, t=inf):
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._hung)
            due = [each for each in self._reports if each.at <= self._reports[-1].at - self.lag_s and not self._closed]
            del self._reports[: len(due)]
            self._idle = not due
            self._changed.notify_all()
            return due

    def finish(self):
        self.lag_s = 0.0
        return self.wait()

    def hang(self):
        self._hung = True

    def settle(self):
        """Returns once all that it has to say has been passed on."""
        with self._changed:
            assert self._changed.wait_for(lambda: self._idle or self._closed, PATIENCE_S)

    def close(self):
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def wait_until_ready(self):
        pass

    def learn(self, t, player):
        pass

    def unlearn(self, t):
        pass

    def learned(self):
        return ()


class FakeDevices:
    """A live source whose clock moves only as the test gives it events."""

    def __init__(self, rig, camera, mics, *, start, sharp, on_event):
        self._rig, self._on_event = rig, on_event
        self.camera, self.t, self.closed = camera, start, False
        self._frames, self._taken = Queue(), False

    def deliver(self, *events):
        """As the devices' threads do, without waiting."""
        for event in events:
            self.t = max(self.t, event.t)
            if not isinstance(event, Dropped):
                self._on_event(event)
            if isinstance(event, Frame | Dropped):
                self._frames.put(event)

    def give(self, *events):
        """Returns once the session has dealt with them all."""
        events = iter(events)
        while few := list(islice(events, 15)):
            self.deliver(*few)
            self._frames.put(None)  # Even with no picture, the loop goes round.
            with (done := self._frames.all_tasks_done):
                while self._frames.unfinished_tasks and not self._rig.session.wait(0):
                    done.wait(0.1)
            self._rig.settle()

    def run(self, seconds, **what):
        start = round(self.t * 25) / 25
        self.give(*stream(start, start + seconds, **what))
        self.t = start + seconds

    def fail(self, device, kind="unplugged"):
        self.give(DeviceFailed(self.t, Problem(device, f"The {device} is {kind}.", "Plug it in.", kind=kind)))

    def get(self, timeout):
        if self._taken:
            self._frames.task_done()
        try:
            event, self._taken = self._frames.get(timeout=timeout), True
        except Empty:
            event, self._taken = None, False
        return event

    def now(self):
        return self.t

    @property
    def ended(self):
        return self.closed

    def status(self):
        return SimpleNamespace(frames_dropped=0)

    def close(self):
        self.closed = True
        self._frames.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Rig:
    """Starts sessions on the stand-ins, and stops them when it is closed."""

    def __init__(self, monkeypatch):
        self.engine = choose_engine("builtin")
        self.script, self.sounds = [], []
        self.session = self.devices = None
        self.listener, self.listeners, self.perceptions = partial(ScriptedHearing, self), [], []
        self.before_frame = lambda frame: None
        self.waits_for_disk, self.allows_warnings = True, False
        self._sessions = ExitStack()
        self.close = self._sessions.close
        monkeypatch.setattr("snapref.engine.camera.CardReader", lambda: None)
        monkeypatch.setattr("snapref.engine.camera.load_card_reader", lambda *_: None)
        monkeypatch.setattr("snapref.engine.camera.TablePerception", self._make_perception)
        monkeypatch.setattr("snapref.session.factory.LiveSource", self._make_devices)
        monkeypatch.setattr("snapref.session.live_runner.keep_awake", nullcontext)
        monkeypatch.setattr("snapref.session.hearing_supervisor.ListenerProcess", self._make_listener)
        monkeypatch.setattr("snapref.recording.video.MAX_WAITING_FRAMES", 10_000)

    def stage(self, script):
        """Sounds are recognised as they end, and all else as it happens, unless it is `Late`."""
        timed = [Late(each.end, each) if isinstance(each, HeardCall) else each for each in script]
        heard = [each for each in timed if isinstance(getattr(each, "item", each), HeardCall | Impact)]
        self.script, self.sounds = [each for each in timed if each not in heard], heard

    def keep(self, session):
        self.session = self._sessions.enter_context(session)
        return session

    def play(self, game, script=(), table=TABLE, **options):
        self.stage(script)
        return self.keep(play_live(game, table, LiveOptions(engine=self.engine, **options)))

    def resume(self, folder, script=()):
        self.stage(script)
        return self.keep(resume_live(Recording(folder), LiveOptions(engine=self.engine)))

    def replay(self, video, script=(), game=SLAPJACK, **options):
        self.stage(script)
        return self.keep(replay_video(video, game, TABLE, self.engine, **options))

    def afresh(self, folder, script=(), **rules):
        self.stage(script)
        session = self.keep(replay_recording(Recording(folder), Overrides(rules=rules), None, self.engine))
        session.wait()
        assert session.failure is None
        return session

    def settle(self):
        """Returns once every queue behind vision's is empty."""
        if isinstance(self.listeners[-1], ScriptedHearing):
            self.listeners[-1].settle()
        thread = self.session._thread
        thread.read(lambda: None)
        if self.session.failure:
            raise self.session.failure
        assert self.allows_warnings or self.session.warnings == ()
        if self.waits_for_disk and (saved := thread.on_disk_thread(lambda: None)):
            saved.result(PATIENCE_S)

    def _make_perception(self, *arguments, **options):
        self.perceptions.append(ScriptedPerception(self, *arguments, **options))
        return self.perceptions[-1]

    def _make_listener(self, *arguments):
        self.listeners.append(self.listener(*arguments))
        return self.listeners[-1]

    def _make_devices(self, *arguments, **options):
        self.devices = FakeDevices(self, *arguments, **options)
        return self.devices


def killed_copy(session, tmp_path):
    """The folder as a kill would leave it now."""
    session._thread.on_disk_thread(lambda: None).result(PATIENCE_S)
    return shutil.copytree(session.folder, tmp_path / "killed")


def notices(session, kind):
    return [line.text for line in session.lines if isinstance(line, Notice) and line.kind == kind]


def write_video(folder, *streams, sound=True):
    form = SoundFormat(RATE, 1) if sound else None
    with closing(SegmentWriter(folder, 0.0, to_planes(clock_frame(0).image), form)) as segment:
        for event in (event for events in streams for event in events):
            segment.add(event if isinstance(event, Block) else Planes(event.t, to_planes(event.image)))
    return folder / "000000000.mkv"
