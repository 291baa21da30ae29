"""Hearing in its own process: started again if it dies, and taught by the answers that the players tap."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from calibration.table import Seat
from snapref.hearing import Engine, HeardCall, HearingStopped, ListenerProcess, Report
from snapref.rules import Answer, Call, Line, Referee, Retract, Ruling
from snapref.sound import Block

MAX_RESTARTS, RESTART_MEMORY_S = 3, 60.0
"""One that dies more often than this would only die again."""
SAME_CALL_S = 0.25
"""The arbiter may move a call a little: to the time of one that it cannot be told from, say."""
RECENT_CALLS = 50


class HearingSupervisor:
    def __init__(self, words: Sequence[str], seats: Sequence[Seat], engine: Engine) -> None:
        """Returns at once; the process loads its models while the caller loads theirs."""
        self.engine = engine if words else None
        self.deaf = False
        """It has died too often, and is not started again."""
        self.backlog_s = 0.0
        """How much of the sound that was sent is still to be heard."""
        self._unheard: deque[Block] = deque()
        self._start: Callable[[], ListenerProcess] = lambda: ListenerProcess(words, seats, engine)
        self._process = self._start()
        self._restarts: deque[float] = deque(maxlen=MAX_RESTARTS)
        self._calls: deque[float] = deque(maxlen=RECENT_CALLS)
        self._lessons: dict[Ruling, float] = {}

    def wait_until_ready(self) -> None:
        """Raises BadInput for a word, sample call or model that cannot be used. A death shows at the next poll."""
        with suppress(HearingStopped):
            self._process.wait_until_ready()

    def send(self, block: Block) -> None:
        if not self.deaf:
            self._process.send(block)
            self.backlog_s += block.end - block.t
            self._unheard.append(block)

    def poll(self) -> list[Report]:
        return [] if self.deaf else self._noted(self._process.poll())

    def wait(self, t: float) -> list[Report]:
        return [] if self.deaf else self._noted(self._process.wait(t))

    def finish(self) -> list[Report]:
        return [] if self.deaf else self._noted(self._process.finish())

    def restart(self) -> None:
        """For when a method has raised HearingStopped."""
        self._process.close()
        self.backlog_s = 0.0
        self._unheard.clear()
        self._calls.clear()
        self._lessons.clear()
        now = time.monotonic()
        self.deaf = len(self._restarts) == MAX_RESTARTS and now - self._restarts[0] < RESTART_MEMORY_S
        self._restarts.append(now)
        if not self.deaf:
            self._process = self._start()

    def study(self, lines: Sequence[Line], referee: Referee, delay_s: float) -> None:
        """Learns a voice from each win that a tapped answer gave, and unlearns it if that win is taken back.

        Whoever the camera sees taking the cards is not always who called, so that teaches nothing.
        """
        for line in lines:
            if isinstance(line, Retract) and line.ruling in self._lessons:
                self._process.unlearn(self._lessons.pop(line.ruling))
            elif isinstance(line, Ruling) and line.player and (call := _named_by_a_tap(line, referee)):
                heard = min(self._calls, key=lambda t: abs(t - delay_s - call.t), default=math.inf)
                if abs(heard - delay_s - call.t) <= SAME_CALL_S:
                    self._process.learn(heard, line.player)
                    self._lessons[line] = heard

    def learned(self) -> tuple[tuple[str, Block], ...]:
        """The calls that were learned and not unlearned, each with its player."""
        return self._process.learned() if self._lessons else ()

    def close(self) -> None:
        self._process.close()

    def _noted(self, reports: list[Report]) -> list[Report]:
        self._calls.extend(heard.t for report in reports for heard in report.heard if isinstance(heard, HeardCall))
        while reports and self._unheard and self._unheard[0].t < reports[-1].at:
            block = self._unheard.popleft()
            self.backlog_s -= block.end - block.t
        return reports


def _named_by_a_tap(ruling: Ruling, referee: Referee) -> Call | None:
    """The one call behind a win, if it was the players who said whose it was."""
    claims = referee.named(ruling.claims) if ruling.kind == "win" else []
    calls = [claim for claim in claims if isinstance(claim, Call)]
    tapped = any(isinstance(claim, Answer) and claim.source == "tapped" for claim in claims)
    return calls[0] if tapped and len(calls) == 1 and referee.game.own_piles else None
