"""The one thread that owns a game's engine. It waits for nothing but its own queue."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import TypeVar

from snapref.engine.core import GameEngine
from snapref.engine.worker import Worker
from snapref.formats.evidence_log import EvidenceEntry
from snapref.rules import Line, State

T = TypeVar("T")
Subscriber = Callable[[Sequence[Line]], object]
SaveLines = Callable[[Sequence[EvidenceEntry], Sequence[Line]], object]

DISK_WAIT_S = 0.15
"""How long new lines wait to be on disk before they are shown anyway. A healthy disk takes a tenth of this."""
FAREWELL_S = 2.0
"""How long closing waits for subscribers to take the last lines. One that is blocked gets them when it can."""


class Subscription:
    """A subscriber with a thread and a queue of its own, so that it holds up nobody else."""

    def __init__(self, subscriber: Subscriber, on_failure: Callable[[Exception], None]) -> None:
        self._subscriber: Subscriber | None = subscriber
        self._on_failure = on_failure
        self._worker = Worker("subscriber")

    def cancel(self) -> None:
        """The subscriber gets no more lines."""
        self._subscriber = None
        self.end()

    def end(self) -> None:
        """The subscriber gets the lines that are queued, and no more."""
        self._worker.close()

    def join(self, timeout: float | None = None) -> None:
        """Waits until the game has been stopped and the subscriber has taken its last line."""
        self._worker.join(timeout)

    def send(self, lines: Sequence[Line], saved: Future[None] | None) -> None:
        """Queues lines, to be given once `saved` is done or the disk has had its time."""
        self._worker.submit(partial(self._deliver, lines, saved, time.monotonic() + DISK_WAIT_S))

    def _deliver(self, lines: Sequence[Line], saved: Future[None] | None, deadline: float) -> None:
        if saved:
            wait([saved], max(0.0, deadline - time.monotonic()))
        try:
            if subscriber := self._subscriber:
                subscriber(lines)
        except Exception as error:
            self.cancel()
            self._on_failure(error)


class EngineThread:
    """Does every job on a game's engine in the order in which they were queued. Any thread may call any method.

    After each job it publishes a snapshot, and queues the new lines for the disk and for each subscriber.
    `on_failure` is told of any error that has no caller to be raised to.
    """

    def __init__(self, engine: GameEngine, on_failure: Callable[[Exception], None]) -> None:
        self.snapshot = engine.snapshot()
        self._engine = engine
        self._on_failure = on_failure
        self._owner = Worker("engine")
        self._disk: Worker | None = None
        self._save: SaveLines | None = None
        self._saved: Future[None] | None = None
        self._watchers: list[Subscriber] = []
        self._subscriptions: list[Subscription] = []
        self._entries_sent, self._lines_sent = len(engine.entries), len(engine.lines)

    def save_with(self, save: SaveLines) -> None:
        """Before the first job, or in one: has new evidence and lines given to `save`, on a thread for the disk."""
        self._disk, self._save = Worker("disk"), save

    def watch_with(self, watcher: Subscriber) -> None:
        """Before the first job, or in one: gives new lines to `watcher` on the engine's thread. It must not block."""
        self._watchers.append(watcher)

    def post(self, job: Callable[..., object], *arguments: object) -> Future[None] | None:
        """Queues a job and returns at once. It is dropped if the game has been closed."""
        return self._owner.submit(partial(self._reporting, partial(self._run, partial(job, *arguments))))

    def change(self, job: Callable[[], T]) -> T | None:
        """Waits for a job, and gives its result or raises its error. It is dropped if the game has been closed."""
        future = self._owner.submit(partial(self._run, job))
        return future.result() if future else None

    def read(self, job: Callable[[], T]) -> T:
        """Waits for a job that changes nothing. It still works once the game has been closed."""
        if future := self._owner.submit(job):
            return future.result()
        self._owner.join()
        return job()

    def on_disk_thread(self, job: Callable[[], object]) -> Future[None] | None:
        """Queues other work that needs the disk, behind the lines that are waiting for it."""
        return self._disk.submit(partial(self._reporting, job)) if self._disk else None

    def subscribe(self, subscriber: Subscriber) -> Subscription:
        """Gives the subscriber every line so far, and then each new batch. An error in it ends the game."""
        subscription = Subscription(subscriber, self._on_failure)

        def enrol() -> None:
            subscription.send(self.snapshot.lines, self._saved)
            self._subscriptions.append(subscription)
            if isinstance(self.snapshot.lines[-1], State):
                subscription.end()

        self.read(enrol)
        return subscription

    def close(self) -> None:
        """Ends the log with the state, after every job in the queue. Returns once all of it is on disk."""
        self.post(self._engine.close)
        self._owner.close()
        self._owner.join()
        for subscription in self._subscriptions:
            subscription.end()
        if self._disk:
            self._disk.close()
            self._disk.join()

    def see_subscribers_out(self) -> None:
        """After `close`, gives the subscribers a little time to take the last lines."""
        deadline = time.monotonic() + FAREWELL_S
        for subscription in self._subscriptions:
            subscription.join(max(0.0, deadline - time.monotonic()))

    def _reporting(self, job: Callable[[], object]) -> None:
        try:
            job()
        except Exception as error:
            self._on_failure(error)

    def _run(self, job: Callable[[], T]) -> T:
        try:
            return job()
        finally:
            self._publish()

    def _publish(self) -> None:
        engine = self._engine
        entries, lines = engine.entries[self._entries_sent :], tuple(engine.lines[self._lines_sent :])
        self._entries_sent, self._lines_sent = len(engine.entries), len(engine.lines)
        if self._save and (entries or lines):
            self._saved = self.on_disk_thread(partial(self._save, entries, lines))
        self.snapshot = engine.snapshot()
        if lines:
            for subscription in self._subscriptions:
                subscription.send(lines, self._saved)
            for watcher in self._watchers:
                watcher(lines)
