"""Keeps the camera and microphones open outside a game, and passes what they give to one step at a time."""

import threading
import traceback
from collections.abc import Sequence

from snapref.capture import LiveSource, MicChannel
from snapref.engine.camera import VIEW_FAULTS
from snapref.errors import BadInput, Problem
from snapref.setup.table_cards import TableCards
from snapref.sound import Block
from vision.evidence import ViewFault
from vision.frame import Frame

LOOK_EVERY_S = 0.3
"""Often enough for the page to feel live, and seldom enough to read a whole picture each time."""
_POLL_S = 0.1


class Step:
    """One job of set-up that uses the devices. This base class does nothing.

    Its methods are called on the device loop's thread. It shows other threads what it has found by replacing whole
    attributes, so it needs no lock.
    """

    @property
    def view_fault(self) -> ViewFault | None:
        """Why the step cannot see the table at present, if it needs to."""
        return None

    def see(self, frame: Frame) -> None:
        """Takes every frame, so it must be quick."""

    def look(self, frame: Frame) -> None:
        """Takes a frame that `see` has just had, a few times a second, for slower work."""

    def hear(self, block: Block) -> None:
        """Takes every block of sound."""


class SeeingStep(Step):
    """A step that follows the cards on the table."""

    table: TableCards

    @property
    def view_fault(self) -> ViewFault | None:
        """Why perception cannot see the table at present."""
        return self.table.fault


class DeviceLoop:
    """Opens the devices, and feeds the current step from a thread of its own until it is closed."""

    def __init__(self, camera: str | None, mics: Sequence[MicChannel], sharp: bool = False) -> None:
        self.source = LiveSource(camera, mics, sharp=sharp)
        self._step = Step()
        self._failure: Problem | None = None
        self._looked_at = -LOOK_EVERY_S
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="snapref-setup", daemon=True)
        self._thread.start()

    @property
    def frame(self) -> Frame | None:
        """The camera's newest picture."""
        return self.source.frame

    def start_step(self, step: Step) -> None:
        """Feeds this step from now on, in place of the last."""
        self._step, self._failure = step, None

    def fail_step(self, why: str) -> None:
        """Stops the current step, and lists the reason among the problems until another starts."""
        self._step, self._failure = Step(), Problem("setup", "This step has stopped.", why)

    def problems(self) -> list[Problem]:
        """What is wrong with the devices, the picture or the step at present."""
        status = self.source.status()
        problems = [*status.problems, *status.advice]
        if (fault := self._step.view_fault) and all(problem.part != "camera" for problem in problems):
            problems.append(Problem("camera", *VIEW_FAULTS[fault], kind=fault))
        return problems + ([self._failure] if self._failure else [])

    def close(self) -> None:
        """Lets go of the devices, and waits for the thread to end."""
        if self._closing.is_set():
            return
        self._closing.set()
        self.source.close()
        self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set():
            event = self.source.get(_POLL_S)
            if event is None and self.source.ended:
                self._closing.wait(_POLL_S)
            try:
                self._feed(self._step, event)
            except Exception as error:  # The picture must stay live, and the other steps may well work.
                if not isinstance(error, BadInput):
                    traceback.print_exc()
                self.fail_step(str(error))

    def _feed(self, step: Step, event: object) -> None:
        if isinstance(event, Block):
            step.hear(event)
        elif isinstance(event, Frame):
            step.see(event)
            if event.t >= self._looked_at + LOOK_EVERY_S:
                step.look(event)
                self._looked_at = self.source.now()
