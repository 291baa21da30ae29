"""Keeps the host's own copy of a game, so that showing a ruling never waits for the referee to finish a frame."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from calibration.table import Table
from snapref.rules import Line, Statistics
from snapref.screen.game.viewmodel import GameViewModel
from snapref.session import Session, Snapshot

SAMPLE_S = 0.12
"""How often the clock, the faults and the marks on the picture are fetched. Rulings bring their own news."""


class SessionObserver:
    """Its attributes change only in jobs that it hands to `soon`. It calls `on_lines` after each batch of the log."""

    def __init__(
        self, session: Session, soon: Callable[[Callable[[], None]], None], on_lines: Callable[[], None]
    ) -> None:
        self.story = GameViewModel(session.game)
        self.now = session.snapshot()
        self.table = session.table()
        self.statistics: Statistics | None = None
        """Once the game is over."""
        self._session = session
        self._soon = soon
        self._on_lines = on_lines
        self._batches = 0
        self._closed = threading.Event()
        self._unsubscribe = session.subscribe(self._hear)
        threading.Thread(target=self._sample, name="follower", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._unsubscribe()

    def _hear(self, lines: Sequence[Line]) -> None:
        """On the referee's thread, which already holds the session's lock."""
        now = self._session.snapshot()
        statistics = self._session.statistics() if now.state.over else None
        self._soon(partial(self._take_lines, lines, now, statistics))

    def _sample(self) -> None:
        while not self._closed.wait(SAMPLE_S):
            self._soon(partial(self._take_sample, self._batches, self._session.snapshot(), self._session.table()))

    def _take_lines(self, lines: Sequence[Line], now: Snapshot, statistics: Statistics | None) -> None:
        self._batches += 1
        self.story.add(lines)
        self.now, self.statistics = now, statistics
        self._on_lines()

    def _take_sample(self, batches: int, now: Snapshot, table: Table | None) -> None:
        if batches == self._batches:  # Otherwise it may be older than the last batch.
            self.now, self.table = now, table
