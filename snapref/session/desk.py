"""The referee's desk: evidence and the players' word come in, and lines go out to the disk and then to subscribers."""

import threading
from collections.abc import Callable, Iterable, Sequence

from snapref.errors import Problem
from snapref.hearing import Report
from snapref.pipeline import Pipeline
from snapref.rules import Answer, Line, Notice, Observation, Recount, Referee
from vision.frame import Frame

Subscriber = Callable[[Sequence[Line]], object]
Part = str


class TurnLock:
    """A re-entrant lock that is taken in turn. With a plain one, a replay at full speed would never let a tap in."""

    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._lock = threading.RLock()
        self._owner: int | None = None
        self._depth = 0

    def __enter__(self) -> None:
        if self._owner == threading.get_ident():
            self._lock.acquire()
        else:
            with self._queue:
                self._lock.acquire()
        self._owner = threading.get_ident()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._owner = None
        self._lock.release()


class Desk:
    """Every method takes `lock`. With no pipeline there are no senses, and the players' word goes straight in."""

    def __init__(self, referee: Referee, pipeline: Pipeline | None, lines: Iterable[Line] = ()) -> None:
        self.referee = referee
        self.pipeline = pipeline
        self.lock = TurnLock()
        self.lines: list[Line] = [referee.game, *lines]
        self.problems: dict[Part, Problem] = {}
        self.frame: Frame | None = None
        self.listening = False
        self.now = max((getattr(line, "t", 0.0) for line in self.lines), default=0.0)
        """The time of the latest picture."""
        self._subscribers: list[Subscriber] = []

    @property
    def paused(self) -> tuple[str, ...]:
        """The reasons for a pause, even one that the senses have not yet caught up with."""
        with self.lock:
            return self.referee.preview().state.paused

    def subscribe(self, subscriber: Subscriber, *, from_the_start: bool = True) -> Callable[[], None]:
        """Subscribers are called in the order in which they came, so the log comes first."""

        def unsubscribe() -> None:
            with self.lock:
                self._subscribers = [other for other in self._subscribers if other is not subscriber]

        with self.lock:
            # First, so that one that is interrupted by Ctrl-C while it catches up still gets the last line.
            self._subscribers = [*self._subscribers, subscriber]
            try:
                if from_the_start:
                    subscriber(tuple(self.lines))
            except Exception:
                unsubscribe()
                raise
        return unsubscribe

    def see(self, frame: Frame) -> None:
        with self.lock:
            self.frame, self.now = frame, frame.t
            if self.pipeline:
                self.publish(self.pipeline.see(frame))

    def hear(self, reports: Iterable[Report]) -> None:
        with self.lock:
            if self.pipeline:
                for report in reports:
                    self.publish(self.pipeline.hear(report))

    def set_listening(self, listening: bool) -> None:
        if self.pipeline and listening != self.listening:
            with self.lock:
                self.listening = listening
                self.pipeline.set_listening(listening)

    def tell(self, observation: Observation) -> None:
        with self.lock:
            if self.pipeline:
                self.publish(self.pipeline.tell(observation))
                if isinstance(observation, Answer | Recount):  # The senses may never get there: a film can be held.
                    self.publish(self.referee.advance(observation.t))
            else:
                self.publish([observation, *self.referee.observe(observation), *self.referee.finish()])

    def finish(self) -> None:
        with self.lock:
            if self.pipeline:
                self.publish(self.pipeline.finish())

    def report(self, t: float, problem: Problem) -> None:
        with self.lock:
            if self.problems.get(problem.part) != problem:
                self.problems[problem.part] = problem
                self.publish([Notice(t, "fault", f"{problem.message} {problem.remedy}")])

    def clear(self, part: Part) -> None:
        with self.lock:
            self.problems.pop(part, None)

    def publish(self, lines: Sequence[Line]) -> None:
        if lines:
            with self.lock:
                self.lines += lines
                for subscriber in self._subscribers:
                    subscriber(lines)
