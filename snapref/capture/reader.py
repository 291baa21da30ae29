"""What every live reader has: a thread, a clock, somewhere to deliver, and an answer to "what is wrong?"."""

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
    device: Device

    def __init__(self, now: Clock, deliver: Deliver) -> None:
        self._now = now
        self._deliver = deliver
        self._started = now()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"snapref-{self.device}", daemon=True)

    def prepare(self) -> None:  # noqa: B027
        """What must be done on the caller's thread, once the reader before it has let go."""

    def start(self) -> None:
        self._started = self._now()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def wait(self) -> None:
        """Until the device is free for others. A driver that hangs is left behind."""
        self._thread.join(_LETTING_GO_S)

    @property
    def is_done(self) -> bool:
        return self._thread.ident is not None and not self._thread.is_alive()

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def problem(self, now: float) -> Problem | None:
        """Asked from another thread, as this one may be stuck in a driver."""

    @abstractmethod
    def _run(self) -> None: ...
