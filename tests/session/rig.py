"""Stand-ins for the devices and the senses, so that a session can be put through anything in no time.

The rules and the disk are the real ones. tests/cli runs the same faults through the real pipeline.
"""

import time
from contextlib import closing
from dataclasses import replace
from itertools import count
from queue import Empty, Queue
from types import SimpleNamespace

import numpy as np

from calibration.table import Seat, Table
from snapref.capture import DeviceFailed
from snapref.errors import Problem
from snapref.hearing import HeardCall, Report
from snapref.recording.segments import Planes, SegmentWriter, SoundFormat, to_planes
from snapref.rules import Call, Card, Flip, Game, Observation, Slap
from snapref.sound import Block
from tests.recording.media import RATE, clock_frame, stream
from vision.frame import Frame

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
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


class ScriptedPipeline:
    """Sees what the script says, once the pictures have reached it, and logs whatever call is really heard."""

    def __init__(self, script, referee, table, *, listening):
        self.script = [each for each in script if all(each.t > seen.t for seen in referee.observations)]
        self.referee, self.listening = referee, listening
        self.given = []
        """Each frame and report, with whether there was sound then."""
        self._ids = count(len(referee.observations) + 1)

    def see(self, frame):
        self.given.append(("frame", frame.t, self.listening))
        due, self.script = [s for s in self.script if s.t <= frame.t], [s for s in self.script if s.t > frame.t]
        return [line for each in due for line in self.tell(each)] + self.referee.advance(frame.t)

    def hear(self, report):
        self.given.append(("report", report.at, self.listening))
        calls = [heard for heard in report.heard if isinstance(heard, HeardCall) and not heard.may_grow]
        return [line for call in calls for line in self.tell(Call(round(call.t, 3), call.player, call.words))]

    def tell(self, observation: Observation):
        observation = observation if observation.id else replace(observation, id=next(self._ids))
        return [observation, *self.referee.observe(observation)]

    def finish(self):
        return self.referee.finish()

    def set_listening(self, listening):
        self.listening = listening

    def table(self):
        return TABLE if self.referee.state.started else None

    def view(self):
        return None

    def timing(self):
        return {"frames": sum(kind == "frame" for kind, *_ in self.given)}


class HearsNothing:
    """In place of the hearing process, which takes a second to start."""

    def __init__(self, *_):
        self._reports = []

    def send(self, block):
        steps = np.linspace(block.t, block.end, round((block.end - block.t) * 50) + 1)[1:]
        self._reports += [Report(at, (), at, at) for at in steps.tolist()]

    def poll(self, t=None):
        reports, self._reports = self._reports, []
        return reports

    wait = finish = poll

    def close(self, *_):
        pass

    wait_until_ready = close


class FakeDevices:
    """A live source whose clock moves only as the test gives it events."""

    def __init__(self, camera, mics, tap=lambda _: None, *, start, sharp):
        self._tap = tap
        self.camera, self.t, self.closed = camera, start, False
        self._events, self._taken = Queue(), False

    def give(self, *events):
        """Returns once the session has dealt with them all."""
        for event in events:
            if isinstance(event, Frame | Block):
                self._tap(event)
            self._events.put(event)
        until(lambda: not self._events.unfinished_tasks)

    def run(self, seconds, **what):
        start = round(self.t * 25) / 25
        self.give(*stream(start, start + seconds, **what))
        self.t = start + seconds

    def fail(self, device, kind="unplugged"):
        self.give(DeviceFailed(self.t, Problem(device, f"The {device} is {kind}.", "Plug it in.", kind=kind)))

    def get(self, timeout):
        if self._taken:
            self._events.task_done()
        try:
            event = self._events.get(timeout=0.005)
        except Empty:
            event = None
        self._taken = event is not None
        self.t = max(self.t, event.t) if event else self.t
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

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def write_film(folder, *streams, sound=True):
    form = SoundFormat(RATE, 1) if sound else None
    with closing(SegmentWriter(folder, 0.0, to_planes(clock_frame(0).image), form)) as reel:
        for event in (event for events in streams for event in events):
            reel.add(event if isinstance(event, Block) else Planes(event.t, to_planes(event.image)))
    return folder / "000000000.mkv"
