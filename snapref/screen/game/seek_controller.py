"""Moving about in a video. The referee only ever goes forward, so the past is shown from the log while it waits."""

import time
from dataclasses import replace
from functools import lru_cache, partial

from snapref.rules import Flip, Notice, Ruling, State
from snapref.screen.game.viewmodel import GameViewModel
from snapref.screen.screens.base import View
from snapref.screen.views.pictures import Picture
from snapref.session import Session, Snapshot


class SeekController:
    """The timeline under a video: where the viewer is, and whether the video is playing, held or being rushed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._holds: set[str] = set()
        self._cursor: float | None = None
        self._rushing_to = 0.0
        self._ticked = time.monotonic()
        self._recall = lru_cache(1)(self._judge_until)

    @property
    def cursor(self) -> float | None:
        """Where the viewer is, or None if they are level with the referee."""
        return self._cursor

    def is_playing(self, now: Snapshot) -> bool:
        """Going forward at real speed, into what has not been seen yet."""
        return not self._holds and self._cursor is None and not self._is_rushing(now)

    def view(self, now: Snapshot) -> View:
        """The timeline as the page takes it."""
        return {
            "at": round(now.now if self._cursor is None else self._cursor, 1),
            "judged": round(now.now, 1),
            "duration": max(now.duration or 0, now.now),
            "held": "viewer" in self._holds or (now.ended and self._cursor is None),
            "rushing": self._is_rushing(now) and self._cursor is None,
        }

    def past(self, now: Snapshot) -> tuple[Snapshot, GameViewModel] | None:
        """The game as it stood where the viewer is, or None if they are level with the referee."""
        if (t := self._cursor) is None:
            return None
        state, log = self._recall(t, len(now.lines))
        return replace(now, now=t, state=state, to_fractions=None, advice=(), problems=(), ended=False), log

    def picture(self) -> Picture | None:
        """The picture where the viewer is, or None if they are level with the referee."""
        t = self._cursor
        return None if t is None else Picture(t, partial(self._session.picture_at, t))

    def jump(self, t: float) -> None:
        """Back to look at a moment, which holds the video; or ahead, ruling on everything on the way."""
        if t <= self._session.snapshot().now:
            self._cursor = max(t, 0)
            self.hold(True)
        else:
            self._cursor, self._rushing_to = None, t
            self._session.rush_to(t)
            self._holds.clear()
            self._apply()

    def hold(self, on: bool, reason: str = "viewer") -> None:
        """Holds the video or lets it play. Playing one that has ended starts it again."""
        if on:
            self._holds.add(reason)
        else:
            self._holds.discard(reason)
            if reason == "viewer" and self._cursor is None and self._session.snapshot().ended:
                self._cursor = 0.0
        self._apply()

    def tick(self, now: Snapshot) -> None:
        """Moves the viewer on through the past, at real speed."""
        before, self._ticked = self._ticked, time.monotonic()
        if self._cursor is not None and not self._holds:
            t = self._cursor + self._ticked - before
            self._cursor = t if t < now.now else None
            self._apply()

    def _judge_until(self, t: float, log_length: int) -> tuple[State, GameViewModel]:
        """With hindsight, so without the rulings that were taken back. The log's length is there to key the cache."""
        session = self._session
        lines: list[Flip | Notice | Ruling] = [
            *(line for line in session.lines if isinstance(line, Flip | Notice)),
            *session.rulings,
        ]
        earlier = sorted((line for line in lines if line.t <= t), key=lambda line: (line.t, isinstance(line, Notice)))
        return session.state_at(t), GameViewModel(session.game, earlier)

    def _apply(self) -> None:
        self._session.hold(bool(self._holds) or self._cursor is not None)

    def _is_rushing(self, now: Snapshot) -> bool:
        return now.now < self._rushing_to and not now.ended
