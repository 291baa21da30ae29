"""Which photo finish is on show, and the pause that goes with it.

The pause is ended here and never by a page, so a page that goes away cannot leave the game waiting.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from snapref.recording import PhotoFinish
from snapref.rules import Ruling
from snapref.screen.game.seek_controller import SeekController
from snapref.screen.game.viewmodel import GameViewModel
from snapref.screen.screens.base import View
from snapref.screen.views.wording import RACES, ruling_view
from snapref.session import Session, Snapshot

CLOSE_MS = 200
"""About the shortest gap at which the slower player knows that they were slower."""
SETTLING_S = 1.5
"""From the race until the slower claims have been recognised, and the ruling has been read."""
SHOWING_S = 6.0
"""One run in slow motion, and a moment to look at the finish."""
REASON = "replay"


@dataclass(frozen=True)
class _Showing:
    ruling: Ruling
    moment: int | None
    """The moment that was waiting for the next card when this was opened, if one was."""
    until: float | None
    """None stays until somebody closes it."""


class PhotoFinishController:
    def __init__(
        self,
        session: Session,
        story: GameViewModel,
        timeline: SeekController | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.automatic = True
        self._session = session
        self._story = story
        self._timeline = timeline
        self._clock = clock
        self._showing: _Showing | None = None
        self._considered: Ruling | None = None
        self._developing: Future[PhotoFinish | None] | None = None
        self._darkroom = ThreadPoolExecutor(1, "photo-finish")

    def view(self) -> View | None:
        if (showing := self._showing) is None:
            return None
        return {"ruling": ruling_view(showing.ruling), "automatic": showing.until is not None}

    def show(self, ruling: Ruling, seconds: float | None = None) -> None:
        if self._showing is None:
            self._freeze(True)
        self._considered, self._developing = self._fresh_race() or self._considered, None
        moment = self._story.moment
        waiting = moment.number if moment and not moment.played_on else None
        self._showing = _Showing(ruling, waiting, None if seconds is None else self._clock() + seconds)

    def close(self) -> None:
        if self._showing:
            self._showing = None
            self._freeze(False)

    def tick(self, watched: bool, now: Snapshot) -> None:
        if self._showing and (not watched or self._is_stale(self._showing)):
            self.close()
        elif watched and self.automatic and not self._showing:
            self._look_for_close_race(now)

    def _is_stale(self, showing: _Showing) -> bool:
        moment = self._story.moment
        played_on = moment is not None and moment.number == showing.moment and moment.played_on
        timed_out = showing.until is not None and self._clock() >= showing.until
        return played_on or timed_out or showing.ruling not in self._story.rulings

    def _fresh_race(self) -> Ruling | None:
        moment = self._story.moment
        first = moment.lines[0] if moment and not moment.played_on else None
        if moment and isinstance(first, Ruling) and first.kind in RACES and moment.t == first.t:
            return first  # A ruling that came of a correction begins its moment later.
        return None

    def _look_for_close_race(self, now: Snapshot) -> None:
        race = self._fresh_race()
        if race is None or (self._timeline and not self._timeline.is_playing(now)):
            return
        if race != self._considered:
            # A race that is long past, as in a resumed game, is left alone.
            if SETTLING_S <= now.now - race.t <= SETTLING_S + SHOWING_S and not self._shares_race(race):
                self._considered = race
                self._developing = self._darkroom.submit(self._session.photo_finish, race)
        elif self._developing and self._developing.done():
            developed, self._developing = self._developing, None
            finish = None if developed.exception() else developed.result()  # The game matters more than its replay.
            if finish and finish.stills and finish.margin_ms is not None and finish.margin_ms <= CLOSE_MS:
                self.show(race, SHOWING_S)

    def _shares_race(self, ruling: Ruling) -> bool:
        """The answer to an `ask` is not a new race."""
        return self._considered is not None and not set(ruling.claims).isdisjoint(self._considered.claims)

    def _freeze(self, on: bool) -> None:
        if self._timeline:
            self._timeline.hold(on, REASON)
        elif on:
            self._session.pause(REASON)
        else:
            self._session.resume(REASON)
