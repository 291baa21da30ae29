"""Takes a live game's sound to hearing, and hearing's reports to the engine, with no frame in the way."""

import math
import threading
from contextlib import suppress

from snapref.engine import EngineThread
from snapref.errors import BadInput
from snapref.hearing import HearingStopped
from snapref.session import hearing_supervisor
from snapref.session.faults import Faults
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.sound import Block

MAX_BACKLOG_S = 10.0
"""Hearing that is this far behind has hung, or will never catch up."""


class LiveHearing:
    """The thread that waits for hearing's reports, and starts hearing again when it stops."""

    def __init__(self, hearing: HearingSupervisor, thread: EngineThread, faults: Faults) -> None:
        self._hearing, self._engine_thread, self._faults = hearing, thread, faults
        self._sent = threading.Event()
        self._finishing = False
        self._heard_until = -math.inf
        self._thread = threading.Thread(target=self._run, name="hearing", daemon=True)
        self._thread.start()

    def send(self, block: Block) -> None:
        """Called on the microphone's thread."""
        self._hearing.send(block)
        self._sent.set()

    def check(self) -> None:
        """Called now and then, to end a process that has fallen hopelessly behind."""
        if self._hearing.backlog_s > MAX_BACKLOG_S:
            self._hearing.kill()

    def finish(self) -> None:
        """Returns once the last reports are in the engine's queue, or hearing has stopped giving any."""
        self._finishing = True
        self._sent.set()
        heard_until = None
        while self._thread.is_alive() and heard_until != self._heard_until:
            heard_until = self._heard_until
            self._thread.join(hearing_supervisor.LAST_WORDS_S)
        if self._thread.is_alive():
            self._hearing.kill()
            self._thread.join()

    def _run(self) -> None:
        while not self._finishing:
            self._sent.wait()
            self._sent.clear()
            try:
                self._pass_on_reports()
            except (HearingStopped, BadInput):  # A sample call may have been deleted before a restart.
                if not self._finishing:
                    self._hearing.restart()
                    self._engine_thread.post(self._faults.hearing_stopped, self._hearing.deaf)
        with suppress(HearingStopped, BadInput):
            self._pass_on_reports()
            self._engine_thread.post(self._faults.heard, self._hearing.finish())

    def _pass_on_reports(self) -> None:
        while reports := self._hearing.wait(self._heard_until, deadline=False):
            self._heard_until = reports[-1].at
            self._engine_thread.post(self._faults.heard, reports)
