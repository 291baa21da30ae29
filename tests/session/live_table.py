"""The scripted table of the arbiter's tests, played before a real live session."""

import numpy as np

from snapref.hearing import HeardCall, Impact
from snapref.sound import Block
from tests.arbiter.table import CARD, SIZE, ScriptedTable
from tests.recording.media import clock_frame
from tests.session.rig import Late, killed_copy
from vision.evidence import Found, Scale

STEP_S, RATE = 0.1, 8000


class LiveTable(ScriptedTable):
    """Its evidence goes through the session's threads, engine, arbiter and disk."""

    def __init__(self, rig, *arguments, **options):
        self.rig, self.session = rig, None
        super().__init__(*arguments, **options)

    def give(self, *inputs):
        self.session = self.session or self.rig.play(self.game, table=self.table, attended=True)
        for each in inputs:
            script = self.rig.sounds if isinstance(each, HeardCall | Impact) else self.rig.script
            script.append(Late(each.t, each))

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_S)):
            self.now = round(self.now + STEP_S, 3)
            silence = Block(self.now - STEP_S, np.zeros((round(RATE * STEP_S), 1), np.float32), RATE)
            self.rig.devices.give(clock_frame(self.now), silence)

    def kill_and_carry_on(self, folder):
        """The camera then finds the cards where they lie, and reads them as it did before."""
        killed = killed_copy(self.session, folder)
        self.session.stop()
        self.session = self.rig.resume(killed)
        self.now = round(self.rig.devices.t, 1)
        self.wait(0.2)
        self.give(Scale(self.now, SIZE, CARD, measured=True), *(Found(self.now, top) for top in self.tops))
        self.wait(1)

    @property
    def state(self):
        return self.session.snapshot().state

    @property
    def rulings(self):
        return [(ruling.kind, ruling.player) for ruling in self.session.rulings]
