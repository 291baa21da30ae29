"""How fast a video is played."""

import threading
import time

MAX_WAIT_S = 1.0
"""A longer gap in the video is skipped, and a longer delay of ours is not made up for."""


class Pacer:
    """Keeps a replay to real speed, holds it, or lets it run. Any thread may call it."""

    def __init__(self, *, real_speed: bool = False) -> None:
        self._changed = threading.Condition()
        self._real_speed = real_speed
        self._rush_until = -1.0
        self._holds: set[str] = set()
        self._offset: float | None = None
        self.stopped = False

    def pace(self, real_speed: bool) -> None:
        """Plays at real speed, or else as fast as it can."""
        with self._changed:
            self._real_speed = real_speed
            self._changed.notify_all()

    def rush_to(self, t: float) -> None:
        """Goes as fast as it can up to `t`, even while held."""
        with self._changed:
            self._rush_until = t
            self._changed.notify_all()

    def hold(self, reason: str, on: bool) -> None:
        """Holds the video until every reason to has been lifted."""
        with self._changed:
            self._holds = self._holds | {reason} if on else self._holds - {reason}
            self._changed.notify_all()

    def stop(self) -> None:
        """Ends every wait, for good."""
        with self._changed:
            self.stopped = True
            self._changed.notify_all()

    def wait_for(self, t: float) -> bool:
        """Returns when the picture at `t` is due, or False once stopped."""
        with self._changed:
            while not self.stopped and (wait := self._time_until(t)) != 0:
                self._changed.wait(wait)
            return not self.stopped

    def _time_until(self, t: float) -> float | None:
        rushing = t <= self._rush_until
        if rushing or self._holds or not self._real_speed:
            self._offset = None
            return None if self._holds and not rushing else 0
        now = time.perf_counter()
        if self._offset is None or abs(t + self._offset - now) > MAX_WAIT_S:
            self._offset = now - t
        return max(0.0, t + self._offset - now)
