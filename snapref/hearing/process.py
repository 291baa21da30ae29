"""A Listener in a process of its own, as the recognisers would hold up the picture's work."""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, Self

from calibration.errors import BadInput
from calibration.table import Seat
from snapref.hearing.engine import Engine
from snapref.hearing.listener import Listener
from snapref.hearing.reports import Report
from snapref.sound import Block

_Request = tuple[str, tuple[object, ...]]
"""A method of Listener, and its arguments."""
_Lessons = tuple[tuple[str, Block], ...]


class HearingStopped(RuntimeError):  # noqa: N818
    """The listening process has ended, and not by being closed."""


@dataclass(frozen=True)
class _Reply:
    reports: list[Report]
    lessons: _Lessons | None = None


class ListenerProcess:
    """Starts at once and loads in the background. Any thread may call it.

    `poll`, `wait` and `finish` raise BadInput for a bad word, sample call or model, and HearingStopped if it has died.
    """

    def __init__(self, words: Iterable[str], seats: Sequence[Seat], engine: Engine) -> None:
        context = multiprocessing.get_context("spawn")
        their_requests, requests = context.Pipe(duplex=False)
        replies, their_replies = context.Pipe(duplex=False)
        arguments = (their_requests, their_replies, tuple(words), tuple(seats), engine)
        self._process = context.Process(target=_serve, args=arguments, name="hearing", daemon=True)
        self._process.start()
        their_requests.close()
        their_replies.close()
        self._outbox: SimpleQueue[_Request | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._asked = self._answered = 0
        self._reports: list[Report] = []
        self._at = float("-inf")
        self._lessons: _Lessons = ()
        self._error: Exception | None = None
        self._closed = False
        threading.Thread(target=self._write, args=(requests,), name="to hearing", daemon=True).start()
        threading.Thread(target=self._read, args=(replies,), name="from hearing", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, block: Block) -> None:
        """Never blocks."""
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
        self._ask("finish")
        return self.wait()

    def learn(self, call_t: float, player: str) -> None:
        self._ask("learn", call_t, player)

    def unlearn(self, call_t: float) -> None:
        self._ask("unlearn", call_t)

    def learned(self) -> _Lessons:
        """Each player and sound that has been learned and not unlearned. It still answers once closed."""
        with self._changed:
            asked = self._asked
            self._wait_for(lambda: self._answered >= asked)
            return self._lessons

    def close(self) -> None:
        with self._changed:
            if self._closed:
                return
            self._closed = True
            self._changed.notify_all()
        self._outbox.put(None)
        self._process.kill()
        self._process.join()

    def _wait_for(self, done: Callable[[], bool]) -> None:
        while not (done() or self._error or self._closed):
            self._changed.wait(0.5)  # With no limit, Windows would not let Ctrl-C through.

    def _ask(self, method: str, *arguments: object) -> None:
        with self._changed:
            if not (self._closed or self._error):
                self._asked += 1
                self._outbox.put((method, arguments))

    def _write(self, requests: Connection) -> None:
        with suppress(OSError), requests:
            while request := self._outbox.get():
                requests.send(request)

    def _read(self, replies: Connection) -> None:
        error: Exception = HearingStopped("hearing has stopped; start the game again, or try the other --engine")
        with suppress(EOFError, OSError), replies:
            while isinstance(reply := replies.recv(), _Reply):
                self._accept(reply)
            error = reply
        with self._changed:
            self._error = None if self._closed else error
            self._changed.notify_all()

    def _accept(self, reply: _Reply) -> None:
        with self._changed:
            self._answered += 1
            self._reports += reply.reports
            self._at = reply.reports[-1].at if reply.reports else self._at
            self._lessons = self._lessons if reply.lessons is None else reply.lessons
            self._changed.notify_all()


def _serve(
    requests: Connection, replies: Connection, words: Sequence[str], seats: Sequence[Seat], engine: Engine
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent decides when this ends.
    with suppress(EOFError, ConnectionError):
        try:
            listener = Listener(words, seats, engine)
        except BadInput as error:
            replies.send(error)
            return
        while True:
            method, arguments = requests.recv()
            result: Any = getattr(listener, method)(*arguments)
            replies.send(_Reply(result) if method in ("feed", "finish") else _Reply([], listener.learned()))
