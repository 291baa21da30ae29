"""The base of the classes that read a live device."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable

from snapref.capture.events import Device, SourceEvent
from snapref.errors import Problem

Clock = Callable[[], float]
Deliver = Callable[["Reader", SourceEvent], None]

START_S = 1.7
"""A device that has given nothing by now is named, though it may yet start."""
RETRY_S = 0.5
_LETTING_GO_S = 5.0


class Reader(ABC):
    """Reads one kind of device on a thread of its own, stamps events by `now`, and passes them to `deliver`."""

    device: Device
    advice: tuple[Problem, ...] = ()
    """What could be better about a device that works."""

    def __init__(self, now: Clock, deliver: Deliver) -> None:
        self._now = now
        self._deliver = deliver
        self._started = now()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"snapref-{self.device}", daemon=True)

    def prepare(self) -> None:  # noqa: B027
        """Does whatever must be done on the caller's thread, after the previous reader has let go of the device."""

    def start(self) -> None:
        """Starts the thread."""
        self._started = self._now()
        self._thread.start()

    def stop(self) -> None:
        """Asks the thread to end, without waiting for it."""
        self._stopping.set()

    def wait(self) -> None:
        """Waits until the device is free for others. A driver that hangs is left behind after a few seconds."""
        self._thread.join(_LETTING_GO_S)

    @property
    def is_done(self) -> bool:
        """Whether the thread has run and ended."""
        return self._thread.ident is not None and not self._thread.is_alive()

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """The names of the devices in use."""

    @abstractmethod
    def problem(self, now: float) -> Problem | None:
        """What is wrong at present, or None. Another thread asks, as this one may be stuck in a driver."""

    @abstractmethod
    def _run(self) -> None: ...
