"""A thread with a queue of jobs."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_INTERRUPTIBLE_S = 0.2  # Windows lets no Ctrl-C into an endless wait.


class Worker:
    """Does jobs one at a time, in order. Unlike an executor's, a stuck one does not keep the program from ending."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[], T]) -> Future[T] | None:
        """Never waits. Once the worker is closed, the job is not done and the answer is None."""
        future: Future[T] = Future()
        with self._lock:
            if self._closed:
                return None
            self._jobs.put((job, future))
        return future

    def close(self) -> None:
        """Takes no more jobs. Those in the queue are still done."""
        with self._lock:
            self._closed = True
            self._jobs.put(None)

    def join(self, timeout: float | None = None) -> None:
        """Waits until it has been closed and every job is done."""
        self._thread.join(timeout if timeout is not None else 0)
        while timeout is None and self._thread.is_alive():
            self._thread.join(_INTERRUPTIBLE_S)

    def _run(self) -> None:
        for job, future in iter(self._jobs.get, None):
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
