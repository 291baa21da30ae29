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
    until_flip_after: float
    """A card that lands later than this ends it."""
    pauses: bool
    """It does not if a match stood when it was opened, as that race is about to be run."""
    rulings: int
    """How many stood when it was opened. A new one ends it."""
    until: float | None
    """None stays until somebody closes it."""


class PhotoFinishController:
    """Opens the photo finish of a close race by itself, or of any ruling when asked, and pauses play meanwhile."""

    def __init__(
        self,
        session: Session,
        log: GameViewModel,
        timeline: SeekController | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.automatic = True
        self._session = session
        self._log = log
        self._timeline = timeline
        self._clock = clock
        self._showing: _Showing | None = None
        self._considered: Ruling | None = None
        self._loading: Future[PhotoFinish | None] | None = None
        self._loader = ThreadPoolExecutor(1, "photo-finish")

    def view(self) -> View | None:
        """The open photo finish as the page takes it."""
        if (showing := self._showing) is None:
            return None
        return {"ruling": ruling_view(showing.ruling), "automatic": showing.until is not None, "pauses": showing.pauses}

    def show(self, ruling: Ruling, seconds: float | None = None) -> None:
        """Opens a ruling's photo finish, for this long or until it is closed."""
        moment, now = self._log.moment, self._session.snapshot()
        after = self._log.goes_on_after(moment) if moment and not moment.played_on else 0.0
        after, pauses = max(after, self._log.last_flip), not now.state.matches or bool(now.state.ask)
        if self._showing:
            after, pauses = self._showing.until_flip_after, self._showing.pauses
        elif self._timeline:
            self._timeline.hold(True, REASON)
        elif pauses:
            self._session.pause(REASON, after)
        self._considered, self._loading = self._fresh_race() or self._considered, None
        self._showing = _Showing(
            ruling, after, pauses, len(now.rulings), None if seconds is None else self._clock() + seconds
        )

    def close(self) -> None:
        """Closes the photo finish, if one is open, and lets play go on."""
        showing, self._showing = self._showing, None
        if showing and self._timeline:
            self._timeline.hold(False, REASON)
        elif showing:
            self._session.resume(REASON)

    def tick(self, watched: bool, now: Snapshot) -> None:
        """Opens or closes it as time passes. `watched` says that a page is there to see it."""
        if self._showing and (not watched or self._is_stale(self._showing, now)):
            self.close()
        elif watched and self.automatic and not self._showing:
            self._look_for_close_race(now)

    def _is_stale(self, showing: _Showing, now: Snapshot) -> bool:
        played_on = self._log.last_flip > showing.until_flip_after or (
            not showing.pauses and len(now.rulings) > showing.rulings
        )
        timed_out = showing.until is not None and self._clock() >= showing.until
        return (played_on and not self._timeline) or timed_out or showing.ruling not in now.rulings

    def _fresh_race(self) -> Ruling | None:
        moment = self._log.moment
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
                self._loading = self._loader.submit(self._session.photo_finish, race)
        elif self._loading and self._loading.done():
            loaded, self._loading = self._loading, None
            finish = None if loaded.exception() else loaded.result()  # The game matters more than its replay.
            if finish and finish.stills and finish.margin_ms is not None and finish.margin_ms <= CLOSE_MS:
                self.show(race, SHOWING_S)

    def _shares_race(self, ruling: Ruling) -> bool:
        """The answer to an `ask` is not a new race."""
        return self._considered is not None and not set(ruling.claims).isdisjoint(self._considered.claims)
