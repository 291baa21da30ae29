from contextlib import ExitStack

import pytest

from snapref.hearing import choose_engine
from snapref.recording import Recording
from snapref.session import LiveOptions, play_live, resume_live
from tests.session.rig import TABLE, FakeDevices, HearsNothing, ScriptedPipeline


class Rig:
    def __init__(self, sessions):
        self.engine = choose_engine("builtin")
        self.script = ()
        self.pipeline = self.devices = None
        self.listener, self.listeners = HearsNothing, []
        self.keep = sessions.enter_context

    def make_pipeline(self, *arguments, **options):
        self.pipeline = ScriptedPipeline(self.script, *arguments, **options)
        return self.pipeline

    def make_listener(self, *arguments):
        self.listeners.append(self.listener(*arguments))
        return self.listeners[-1]

    def make_devices(self, *arguments, **options):
        self.devices = FakeDevices(*arguments, **options)
        return self.devices

    def play(self, game, script=(), table=TABLE, **options):
        self.script = script
        return self.keep(play_live(game, table, LiveOptions(engine=self.engine, **options)))

    def resume(self, folder, script=()):
        self.script = script
        return self.keep(resume_live(Recording(folder), LiveOptions(engine=self.engine)))


@pytest.fixture
def rig(monkeypatch):
    with ExitStack() as sessions:
        rig = Rig(sessions)
        monkeypatch.setattr("snapref.session.factory.Pipeline", rig.make_pipeline)
        monkeypatch.setattr("snapref.session.factory.LiveSource", rig.make_devices)
        monkeypatch.setattr("snapref.session.factory.TappedSource", rig.make_devices)
        monkeypatch.setattr("snapref.session.hearing_supervisor.ListenerProcess", rig.make_listener)
        monkeypatch.setattr("snapref.recording.video.MAX_WAITING_FRAMES", 10_000)
        yield rig
