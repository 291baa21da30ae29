"""A Listener in a process of its own, as the models would hold up the picture's work."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Self

from calibration.table import Seat
from snapref.hearing.reports import Report
from snapref.hearing.speaker.identify import Lesson
from snapref.hearing.words.engine import Engine
from snapref.sound import Block

START_DEADLINE_S = 120.0
"""For loading the engine and the samples, which takes a few seconds on a laptop."""
DEADLINE_S = 15.0
"""For any later answer. The slowest, which recognises a shout several times over, takes under a second."""

_TICK_S = 0.25
_Lessons = tuple[Lesson, ...]
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


class HearingStopped(RuntimeError):  # noqa: N818
    """The listening process has died, or has been ended because it no longer answered."""


class ListenerProcess:
    """Starts at once and loads in the background. Any thread may call it.

    What waits for reports raises BadInput for a bad word, sample call or model, and HearingStopped if the process
    has died or has missed its deadline. So no method waits for ever.
    """

    def __init__(
        self, words: Iterable[str], seats: Sequence[Seat], engine: Engine, *, deadline_s: float = DEADLINE_S
    ) -> None:
        # Not multiprocessing or concurrent.futures, which would run the caller's own script a second time.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "snapref.hearing.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent, which decides when this ends.
        )
        self._outbox: SimpleQueue[tuple[object, ...] | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._asked = self._answered = 0
        self._reports: list[Report] = []
        self._at = float("-inf")
        self.lessons: _Lessons = ()
        """What the listener last said that it had learned."""
        self._error: Exception | None = None
        self._closed = False
        self._ask(tuple(words), tuple(seats), engine)
        threading.Thread(target=self._write, args=(self._process.stdin,), name="to hearing", daemon=True).start()
        threading.Thread(target=self._read, args=(self._process.stdout,), name="from hearing", daemon=True).start()
        threading.Thread(target=self._watch, args=(deadline_s,), name="hearing's deadline", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int:
        """The id of the listening process."""
        return self._process.pid

    def wait_until_ready(self) -> None:
        """Waits until the engine and the sample calls have loaded."""
        with self._changed:
            self._wait_for(lambda: self._answered > 0)
            if self._error:
                raise self._error

    def send(self, block: Block) -> None:
        """Queues a block of sound. It never waits."""
        self._ask("feed", block)

    def poll(self) -> list[Report]:
        """The reports that have arrived and not yet been taken."""
        with self._changed:
            if self._error and not self._reports:
                raise self._error
            reports, self._reports = self._reports, []
            return reports

    def wait(self, t: float = float("inf")) -> list[Report]:
        """Like `poll`, once the sound up to `t` has been heard, or all that was sent if that is less."""
        with self._changed:
            asked = self._asked
            self._wait_for(lambda: self._at >= t or self._answered >= asked)
            return self.poll()

    def finish(self) -> list[Report]:
        """Settles every open call, and waits for the reports."""
        self._ask("finish")
        return self.wait()

    def learn(self, call_t: float, player: str) -> None:
        """Queues `Listener.learn`."""
        self._ask("learn", call_t, player)

    def unlearn(self, call_t: float) -> None:
        """Queues `Listener.unlearn`."""
        self._ask("unlearn", call_t)

    def relearn(self, lessons: _Lessons) -> None:
        """Queues `Listener.relearn`."""
        self.lessons = lessons
        self._ask("relearn", lessons)

    def learned(self) -> _Lessons:
        """`lessons`, once all that was asked has been done. It still answers once closed."""
        with self._changed:
            asked = self._asked
            self._wait_for(lambda: self._answered >= asked)
            return self.lessons

    def close(self) -> None:
        """Ends the process at once, and wakes any thread that is waiting for it."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._outbox.put(None)
        self._process.kill()
        self._process.wait()

    def _wait_for(self, done: Callable[[], bool]) -> None:
        while not (done() or self._error or self._closed):
            self._changed.wait(0.5)  # With no limit, Windows would not let Ctrl-C through.

    def _ask(self, *request: object) -> None:
        with self._changed:
            if not (self._closed or self._error):
                self._asked += 1
                self._outbox.put(request)

    def _watch(self, deadline_s: float) -> None:
        """Kills a process that owes an answer for too long. It counts ticks, as the clock runs on while a PC sleeps."""
        waited_s, answered = 0.0, 0
        while self._process.poll() is None:
            time.sleep(_TICK_S)
            with self._changed:
                waited_s = waited_s + _TICK_S if answered == self._answered < self._asked else 0.0
                answered = self._answered
            if waited_s > (deadline_s if answered else START_DEADLINE_S):
                self._process.kill()

    def _write(self, requests: IO[bytes]) -> None:
        with suppress(OSError), requests:
            while request := self._outbox.get():
                pickle.dump(request, requests)
                requests.flush()

    def _read(self, replies: IO[bytes]) -> None:
        error: Exception = HearingStopped("hearing has stopped; start the game again, or try the other --engine")
        with suppress(EOFError, OSError, pickle.UnpicklingError), replies:
            while not isinstance(reply := pickle.load(replies), Exception):
                self._accept(*reply)
            error = reply
        with self._changed:
            self._error = None if self._closed else error
            self._changed.notify_all()

    def _accept(self, reports: list[Report], lessons: _Lessons | None) -> None:
        with self._changed:
            self._answered += 1
            self._reports += reports
            self._at = reports[-1].at if reports else self._at
            self.lessons = self.lessons if lessons is None else lessons
            self._changed.notify_all()
