"""Hearing in its own process: started again if it dies, and taught by the answers that the players tap."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from calibration.table import Seat
from snapref.hearing import Engine, HeardCall, HearingStopped, ListenerProcess, Report
from snapref.rules import Answer, Call, Correction, Id, Line, Referee
from snapref.sound import Block

MAX_RESTARTS, RESTART_MEMORY_S = 3, 60.0
"""One that dies more often than this would only die again."""
SAME_CALL_S = 0.25
"""The arbiter may move a call a little: to the time of one that it cannot be told from, say."""
RECENT_CALLS = 50


class Ears:
    def __init__(self, words: Sequence[str], seats: Sequence[Seat], engine: Engine) -> None:
        """Returns at once; the process loads its models while the caller loads theirs."""
        self.engine = engine.name if words else None
        self.deaf = False
        """It has died too often, and is not started again."""
        self._start: Callable[[], ListenerProcess] = lambda: ListenerProcess(words, seats, engine)
        self._process = self._start()
        self._restarts: deque[float] = deque(maxlen=MAX_RESTARTS)
        self._calls: deque[float] = deque(maxlen=RECENT_CALLS)
        self._lessons: dict[tuple[Id | None, ...], float] = {}

    def wait_until_ready(self) -> None:
        """Raises BadInput for a word, sample call or model that cannot be used. A death shows at the next poll."""
        with suppress(HearingStopped):
            self._process.wait_until_ready()

    def send(self, block: Block) -> None:
        if not self.deaf:
            self._process.send(block)

    def poll(self) -> list[Report]:
        return [] if self.deaf else self._noted(self._process.poll())

    def wait(self, t: float) -> list[Report]:
        return [] if self.deaf else self._noted(self._process.wait(t))

    def finish(self) -> list[Report]:
        return [] if self.deaf else self._noted(self._process.finish())

    def restart(self) -> None:
        """For when a method has raised HearingStopped."""
        self._process.close()
        self._calls.clear()
        self._lessons.clear()
        now = time.monotonic()
        self.deaf = len(self._restarts) == MAX_RESTARTS and now - self._restarts[0] < RESTART_MEMORY_S
        self._restarts.append(now)
        if not self.deaf:
            self._process = self._start()

    def study(self, lines: Sequence[Line], referee: Referee, delay_s: float) -> None:
        """Learns a voice from each answer that was tapped, and unlearns it when the answer or the call is corrected.

        Whoever the camera sees taking the cards is not always who called, so that teaches nothing.
        """
        with suppress(HearingStopped):
            for line in lines:
                if isinstance(line, Answer) and line.source == "tapped" and line.player:
                    self._learn(line, line.player, referee, delay_s)
                elif isinstance(line, Correction):
                    for ids in [ids for ids in self._lessons if not set(ids).isdisjoint(line.of)]:
                        self._process.unlearn(self._lessons.pop(ids))

    def learned(self) -> tuple[tuple[str, Block], ...]:
        """The calls that were learned and not unlearned, each with its player."""
        with suppress(HearingStopped):
            return tuple(self._process.learned()) if self._lessons else ()
        return ()

    def close(self) -> None:
        self._process.close()

    def _learn(self, answer: Answer, player: str, referee: Referee, delay_s: float) -> None:
        win = next((r for r in reversed(referee.rulings) if r.kind == "win" and answer.id in r.claims), None)
        calls = (
            [claim for claim in referee.race(win) if isinstance(claim, Call) and claim.id in win.claims] if win else []
        )
        if len(calls) == 1 and calls[0].player is None and self._calls:
            heard = min(self._calls, key=lambda t: abs(t - delay_s - calls[0].t))
            if abs(heard - delay_s - calls[0].t) <= SAME_CALL_S:
                self._process.learn(heard, player)
                self._lessons[answer.id, calls[0].id] = heard

    def _noted(self, reports: list[Report]) -> list[Report]:
        self._calls.extend(heard.t for report in reports for heard in report.heard if isinstance(heard, HeardCall))
        return reports
