"""The camera and microphone outside a game, with one task at a time looking and listening."""

import threading
import traceback
from collections.abc import Sequence

from snapref.capture import Input, LiveSource
from snapref.errors import BadInput
from snapref.sound import Block
from vision.frame import Frame

LOOK_EVERY_S = 0.3
"""Reading a whole picture is too dear for every frame."""
_POLL_S = 0.1


class Step:
    """Its methods are called on the bench's thread. It shows what it has found by replacing whole attributes."""

    def see(self, frame: Frame) -> None:
        """Every frame, so it must be quick."""

    def look(self, frame: Frame) -> None:
        """The newest frame, a few times a second."""

    def hear(self, block: Block) -> None:
        pass


class DeviceLoop:
    def __init__(self, camera: str | None, mics: Sequence[Input], sharp: bool = False) -> None:
        self.source = LiveSource(camera, mics, sharp=sharp)
        self._task = Step()
        self._failure: str | None = None
        self._looked_at = -LOOK_EVERY_S
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="bench", daemon=True)
        self._thread.start()

    @property
    def frame(self) -> Frame | None:
        return self.source.frame

    def take_up(self, task: Step) -> None:
        self._task, self._failure = task, None

    def give_up(self, why: str) -> None:
        self._task, self._failure = Step(), why

    def troubles(self) -> list[dict[str, str]]:
        found = [{"message": each.message, "remedy": each.remedy} for each in self.source.status().problems]
        return found + ([{"message": "This step has stopped.", "remedy": self._failure}] if self._failure else [])

    def close(self) -> None:
        self._closing.set()
        self.source.close()
        self._thread.join()

    def _run(self) -> None:
        while not self._closing.is_set():
            event = self.source.get(_POLL_S)
            if event is None and self.source.ended:
                self._closing.wait(_POLL_S)
            try:
                self._hand_over(event, self._task)
            except Exception as error:  # The picture must stay live, and the other steps may well work.
                if not isinstance(error, BadInput):
                    traceback.print_exc()
                self.give_up(str(error))

    def _hand_over(self, event: object, task: Step) -> None:
        if isinstance(event, Block):
            task.hear(event)
        elif isinstance(event, Frame):
            task.see(event)
            if event.t >= self._looked_at + LOOK_EVERY_S:
                task.look(event)
                self._looked_at = self.source.now()
