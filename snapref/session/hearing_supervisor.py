"""Hearing in its own process: started again if it dies or hangs, and taught by the answers that the players tap."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from calibration.table import Seat
from snapref.hearing import Engine, HeardCall, HearingStopped, Lesson, ListenerProcess, Report
from snapref.rules import Answer, Call, Line, Referee, Retract, Ruling
from snapref.sound import Block

T = TypeVar("T")

MAX_RESTARTS, RESTART_MEMORY_S = 3, 60.0
"""One that dies more often than this would only die again."""
HUNG_S = 60.0
"""Hearing that has not answered for this long has hung. Loading its models takes a few seconds on a slow laptop."""
ANSWER_S = 10.0
"""The same once it has given a report, and so has loaded them. A replay waits this long before it starts another."""
LAST_WORDS_S = 1.5
"""How long a game that is being stopped waits for hearing's next report."""
SAME_CALL_S = 0.25
"""The arbiter may move a call a little: to the time of one that it cannot be told from, say."""
RECENT_CALLS = 50


class HearingSupervisor:
    """Looks after the listening process. Any thread may call it, and one at a time may wait for reports."""

    def __init__(self, words: Sequence[str], seats: Sequence[Seat], engine: Engine) -> None:
        """Returns at once; the process loads its models while the caller loads theirs."""
        self.speech_engine = engine if words else None
        self.deaf = False
        """It has been closed, or has died too often to be started again."""
        self.backlog_s = 0.0
        """How much of the sound that was sent is still to be heard."""
        self._sent_until = -math.inf
        self._start = partial(ListenerProcess, words, seats, engine)
        self._process = self._start()
        self._killed = self._has_reported = False
        self._lock = threading.Lock()
        self._restarts: deque[float] = deque(maxlen=MAX_RESTARTS)
        self._calls: deque[float] = deque(maxlen=RECENT_CALLS)
        self._lessons: dict[Ruling, float] = {}

    def wait_until_ready(self) -> None:
        """Raises BadInput for a word, sample call or model that cannot be used. A death shows at the next wait."""
        with suppress(HearingStopped):
            self._within(HUNG_S, self._process.wait_until_ready)

    def send(self, block: Block) -> None:
        """Queues sound to be heard. It never waits."""
        with self._lock:
            if not self.deaf:
                self._process.send(block)
                self.backlog_s, self._sent_until = self.backlog_s + block.end - block.t, block.end

    def wait(self, t: float, *, deadline: bool = True) -> list[Report]:
        """The new reports, once one is later than `t` or all that was sent has been heard.

        Raises HearingStopped if the process has died or hung. With no `deadline`, only `kill` shows that it has hung.
        """
        wait = partial(self._process.wait, math.nextafter(t, math.inf))
        return [] if self.deaf else self._noted(self._within(self._patience_s if deadline else None, wait))

    def finish(self) -> list[Report]:
        """The last reports, at the end of the sound. Raises HearingStopped if the process has died or hung."""
        return [] if self.deaf else self._noted(self._within(self._patience_s + self.backlog_s, self._process.finish))

    def kill(self) -> None:
        """Ends a process that has hung, so that whoever waits for it gets HearingStopped."""
        self._killed = True
        self._process.close()

    def restart(self) -> None:
        """Starts a new process after HearingStopped, unless that has happened too often."""
        self._process.close()
        now = time.monotonic()
        gave_up = self.deaf or (len(self._restarts) == MAX_RESTARTS and now - self._restarts[0] < RESTART_MEMORY_S)
        self._restarts.append(now)
        process = self._process if gave_up else self._start()
        with self._lock:
            if lessons := self.lessons:
                process.relearn(lessons)
            self._process, self._killed, self.backlog_s, self.deaf = process, False, 0.0, self.deaf or gave_up
            self._calls.clear()
            self._has_reported = False
        if self.deaf:  # It may have been closed meanwhile.
            process.close()

    def study(self, lines: Sequence[Line], referee: Referee, delay_s: float) -> None:
        """Learns a voice from each win that a tapped answer gave, and unlearns it if that win is taken back.

        Whoever the camera sees taking the cards is not always who called, so that teaches nothing.
        """
        with self._lock:
            for line in lines:
                if isinstance(line, Retract) and line.ruling in self._lessons:
                    self._process.unlearn(self._lessons.pop(line.ruling))
                elif isinstance(line, Ruling) and line.player and (call := _named_by_a_tap(line, referee)):
                    heard = min(self._calls, key=lambda t: abs(t - delay_s - call.t), default=math.inf)
                    if abs(heard - delay_s - call.t) <= SAME_CALL_S:
                        self._process.learn(heard, line.player)
                        self._lessons[line] = heard

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        """The calls that have been learned and not unlearned so far. It never waits."""
        return self._process.lessons

    def learned(self) -> tuple[Lesson, ...]:
        """The same, once hearing has caught up with the latest answers."""
        with suppress(HearingStopped):
            return self._within(LAST_WORDS_S, self._process.learned) if self._lessons else ()
        return self._process.learned()  # It has been closed, so it answers at once with what it last said.

    def close(self) -> None:
        """Ends the process for good, and with it any wait."""
        with self._lock:
            self.deaf = True
        self._process.close()

    @property
    def _patience_s(self) -> float:
        return min(HUNG_S, ANSWER_S) if self._has_reported else HUNG_S

    def _within(self, seconds: float | None, wait: Callable[[], T]) -> T:
        watchdog = threading.Timer(seconds, self.kill) if seconds else None
        if watchdog:
            watchdog.daemon = True
            watchdog.start()
        try:
            result = wait()
        finally:
            if watchdog:
                watchdog.cancel()
        if self._killed:
            raise HearingStopped("hearing has hung")
        return result

    def _noted(self, reports: list[Report]) -> list[Report]:
        with self._lock:
            self._has_reported |= bool(reports)
            self._calls.extend(each.t for report in reports for each in report.heard if isinstance(each, HeardCall))
            if reports:
                self.backlog_s = min(self.backlog_s, max(0.0, self._sent_until - reports[-1].at))
        return reports


def _named_by_a_tap(ruling: Ruling, referee: Referee) -> Call | None:
    """The one call behind a win, if it was the players who said whose it was."""
    claims = referee.named(ruling.claims) if ruling.kind == "win" else []
    calls = [claim for claim in claims if isinstance(claim, Call)]
    tapped = any(isinstance(claim, Answer) and claim.source == "tapped" for claim in claims)
    return calls[0] if tapped and len(calls) == 1 and referee.game.by_shout else None
