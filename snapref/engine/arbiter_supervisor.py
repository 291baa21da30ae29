"""Keeps a game going when the arbiter raises an error, by starting a new one from the log and the cards in view."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibration.table import Table
from snapref.arbiter import Arbiter
from snapref.arbiter.inputs import End, Input, Sense, Watermark
from snapref.engine.camera import VIEW
from snapref.rules import Game, Line, Notice, Observation, Resume, Retract, standing_rulings
from vision.evidence import Clearing, Found, Landing, Resighting, Scale, TopCard, Visibility

MAX_RESTARTS = 5
"""An arbiter that fails more often than this in one game cannot be trusted with it, and its error is raised."""
LOST_TRACK = "I lost track for a moment, and may have missed a card or a claim. Check the counts."

_log = logging.getLogger(__name__)


class ArbiterSupervisor:
    """Holds the arbiter and the log. Like the arbiter it is a pure function of its inputs, restarts included."""

    def __init__(self, game: Game, table: Table | None, log: Sequence[Line]) -> None:
        """`log` holds the lines, after the first, of a game that is resumed."""
        self.lines: list[Line] = [game, *log]
        self.warnings: list[str] = []
        """A line for each restart."""
        self._game = game
        self._scale: Scale | None = None
        self._visibility: Visibility | None = None
        self._tops: dict[int, TopCard] = {}
        self._watermarks: dict[Sense, Watermark] = {}
        self._ended = False
        self._start(table, max((getattr(line, "t", 0.0) for line in log), default=0.0))

    def take(self, item: Input) -> None:
        """Gives the arbiter an input, and adds what comes of it to the log."""
        self._remember(item)
        try:
            self.lines += self.arbiter.take(item)
        except Exception as error:
            if len(self.warnings) == MAX_RESTARTS:
                raise
            self._restart(error, item)

    def _start(self, table: Table | None, t: float) -> None:
        self.arbiter = Arbiter(self._game, table, [line for line in self.lines if isinstance(line, Observation)])
        # A kill or an error can come between an observation and its ruling.
        logged, standing = standing_rulings(self.lines), self.arbiter.referee.rulings
        self.lines += [Retract(t, ruling) for ruling in logged if ruling not in standing]
        self.lines += [ruling for ruling in standing if ruling not in logged]

    def _restart(self, error: Exception, item: Input) -> None:
        camera = self._watermarks.get("camera")
        t = round((camera and camera.until) or 0.0, 3)
        _log.error("The arbiter failed at %.3f s, and is starting again.", t, exc_info=error)
        self.warnings.append(f"the arbiter failed at {t:.1f} s, so a ruling may be missing: {type(error).__name__}")
        self._start(self.arbiter.table(), t)
        for each in (Notice(t, "fault", LOST_TRACK), *self._table_as_seen(t), *[item] * isinstance(item, Observation)):
            self.lines += self.arbiter.take(each)

    def _table_as_seen(self, t: float) -> Iterator[Input]:
        """What a camera that started at `t` would report."""
        if VIEW in self.arbiter.referee.preview().state.paused:
            yield Resume(t, VIEW)
        if self._scale:
            yield replace(self._scale, t=t)
        yield from (Found(t, top) for top in self._tops.values())
        if self._visibility and self._visibility.fault:
            yield replace(self._visibility, t=t)
        yield from (self._watermarks[sense] for sense in sorted(self._watermarks))
        if self._ended:
            yield End()

    def _remember(self, item: Input) -> None:
        match item:
            case Watermark():
                self._watermarks[item.sense] = item
            case Scale():
                self._scale = item
            case Visibility():
                self._visibility, self._tops = item, {} if item.fault else self._tops
            case Found() | Resighting() | Landing():
                for track in item.covers if isinstance(item, Landing) else ():
                    self._tops.pop(track, None)
                self._tops[item.top.track] = item.top
            case Clearing():
                self._tops.pop(item.track, None)
            case End():
                self._ended = True
