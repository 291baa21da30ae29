"""A game at one moment, as a value that any thread may read."""

from dataclasses import dataclass

from calibration.table import Table
from snapref.arbiter import TableView
from snapref.engine.camera import PictureMap
from snapref.errors import Problem
from snapref.rules import Flip, Line, Ruling, State
from vision.cards.gallery import Picture


@dataclass(frozen=True)
class Snapshot:
    """Everything there is to show of a game. It never changes: the engine makes a new one."""

    now: float
    """In seconds of media time."""
    state: State
    lines: tuple[Line, ...]
    """The whole log so far."""
    rulings: tuple[Ruling, ...]
    """Those that stand."""
    flips: tuple[Flip, ...]
    """Those that stand, as corrected, oldest first."""
    paused: frozenset[str]
    """The reasons for a pause."""
    view: TableView
    """Where the seats and piles are."""
    to_fractions: PictureMap | None
    """Finds a pile's outline in the newest picture. None while there is no picture."""
    table: Table | None
    """As given, or as learned once every seat is known."""
    problems: tuple[Problem, ...]
    advice: tuple[str, ...]
    """What would make the cards easier to read."""
    listening: bool
    pictures: tuple[Picture, ...] = ()
    """What has been gathered of a picture deck."""

    # A session fills these in.
    duration: float | None = None
    """A video's length, if it is known."""
    ended: bool = False
    """The source has run out or failed, or the session was stopped."""
    error: str | None = None
    """What ended it early."""
    speech_engine: str | None = None
