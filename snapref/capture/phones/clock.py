"""Turns the times that a phone stamps into this computer's, whatever the network does to the messages."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

MEMORY_S = 30.0
"""Two clocks drift apart by at most about 100 parts in a million, which is 3 ms in this time."""
LEAST_EXCHANGES = 5
_CROSSED_S = 0.01
"""Bounds that contradict each other by more than drift and rounding can explain mean that a clock has jumped."""


def computer_time() -> float:
    """The clock to which every phone is synchronised, in seconds."""
    return perf_counter()


def zero_of(now: Callable[[], float]) -> float:
    """The computer's time at which another of its clocks read zero. Of three readings, one will not be interrupted."""
    return min(-now() + computer_time() for _ in range(3))


class PhoneClock:
    """No message arrives before it was sent. So each one bounds the offset between the clocks from one side.

    The quickest message each way gives the tightest bound, and the offset is taken to lie midway. Delays to all the
    other messages change nothing.
    """

    def __init__(self) -> None:
        self._bounds: deque[tuple[float, float, float]] = deque()
        self.offset: float | None = None
        """What to add to the phone's time, once that is known."""
        self.error_s = float("inf")
        """The most by which the offset can be wrong."""

    def note(self, answered: float, received: float, sent: float, arrived: float) -> None:
        """Takes one exchange: we `answered`, the phone `received` that and `sent` its next, which has `arrived`."""
        low, high = answered - received, arrived - sent
        while self._bounds and self._bounds[0][0] < arrived - MEMORY_S:
            self._bounds.popleft()
        self._bounds.append((arrived, low, high))
        low, high = max(each[1] for each in self._bounds), min(each[2] for each in self._bounds)
        if low > high + _CROSSED_S:
            self.restart()
        elif len(self._bounds) >= LEAST_EXCHANGES:
            self.offset, self.error_s = (low + high) / 2, max(0.0, high - low) / 2

    def restart(self) -> None:
        """Forgets the offset, as a phone's clock may stop while it sleeps."""
        self._bounds.clear()
        self.offset, self.error_s = None, float("inf")
