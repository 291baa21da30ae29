"""The first screen: an unfinished game, the remembered tables, or a new one."""

from pathlib import Path
from typing import Literal, Protocol, TypedDict

from snapref.errors import BadInput
from snapref.messages import title
from snapref.recording import Recording, resumable
from snapref.rules import Game
from snapref.screen.screens.base import Screen, command
from snapref.setup import tables
from snapref.setup.preferences import prefer, preferences
from snapref.setup.shortcut import make_shortcut, shortcut_path


class Navigator(Protocol):
    """Where the first screen can lead. `Navigation` provides it."""

    def usual_game(self, players: tuple[str, ...], path: Path | None = None) -> Game:
        """The game that these players usually play, at the table in this file."""

    def sit_at(self, path: Path) -> Game:
        """Chooses a table, and returns its usual game."""

    def set_up(self, path: Path | None) -> None:
        """Shows set-up."""

    def choose(self, game: Game) -> None:
        """Shows the lobby."""

    def play(self, game: Game) -> None:
        """Starts a game."""

    def resume(self, recording: Recording) -> None:
        """Goes on with a game that was cut short."""

    def show_demo(self) -> None:
        """Referees the bundled video."""

    def check_up(self) -> None:
        """Shows the doctor's checks."""


class _Entry(TypedDict, total=False):
    """A game or a table that the first screen offers. A table that cannot be opened has a problem and no game."""

    title: str
    players: tuple[str, ...]
    started: str
    name: str
    used: str
    problem: str | None
    lost: str | None


class _HomeView(TypedDict):
    unfinished: _Entry | None
    requested: _Entry | None
    tables: list[_Entry]
    shortcut: Literal["offered", "declined", "made", "there", "impossible"]


class Home(Screen):
    """Offers an unfinished game, the game that the command line `requested`, and each remembered table."""

    name = "home"

    def __init__(self, navigator: Navigator, requested: Game | None = None) -> None:
        self._navigator = navigator
        self._requested = requested
        self._view = self._look()

    def view(self) -> _HomeView:
        """What was on the disk at the last look."""
        return self._view

    @command
    def play(self, table: str) -> None:
        """Starts the usual game at a remembered table."""
        self._navigator.play(self._navigator.sit_at(tables.path_of(table)))

    @command
    def play_requested(self) -> None:
        """Starts the game that the command line asked for."""
        if self._requested:
            self._navigator.play(self._requested)

    @command
    def choose(self, table: str) -> None:
        """Opens the lobby for a remembered table."""
        self._navigator.choose(self._navigator.sit_at(tables.path_of(table)))

    @command
    def set_up(self, table: str | None = None) -> None:
        """Opens set-up, for a remembered table or a new one."""
        self._navigator.set_up(tables.path_of(table) if table else None)

    @command
    def forget(self, table: str, with_games: bool = False) -> None:
        """Deletes a remembered table, and if asked its past games."""
        tables.forget(table, with_games=with_games)
        self.look_again()

    @command
    def carry_on(self) -> None:
        """Goes on with the unfinished game."""
        if (recording := resumable()) is None:
            self.look_again()
            raise BadInput("That game is no longer there.")
        self._navigator.resume(recording)

    @command
    def show_demo(self) -> None:
        """Shows the demo game."""
        self._navigator.show_demo()

    @command
    def check_up(self) -> None:
        """Checks the camera, the microphone and the computer."""
        self._navigator.check_up()

    @command
    def answer_shortcut(self, wanted: bool) -> None:
        """Takes the offer of a desktop shortcut, or turns it down."""
        if wanted:
            make_shortcut()
        prefer(shortcut_answered=True)
        self._view = {**self._view, "shortcut": "made" if wanted else "declined"}

    @command
    def look_again(self) -> None:
        """Reads the tables and recordings from the disk again."""
        self._view = self._look()

    def _look(self) -> _HomeView:
        unfinished, shortcut = resumable(), shortcut_path()
        offer: Literal["offered", "declined"] = "declined" if preferences().shortcut_answered else "offered"
        return {
            "shortcut": "impossible" if shortcut is None else "there" if shortcut.exists() else offer,
            "unfinished": _unfinished_view(unfinished) if unfinished else None,
            "requested": _game_view(self._requested) if self._requested else None,
            "tables": [self._table_view(kept) for kept in tables.remembered()],
        }

    def _table_view(self, kept: tables.Remembered) -> _Entry:
        about: _Entry = {"name": kept.name, "used": kept.used.isoformat(), "problem": kept.problem, "lost": kept.lost}
        return about if kept.problem else {**about, **_game_view(self._navigator.usual_game(kept.players, kept.path))}


def _unfinished_view(recording: Recording) -> _Entry:
    return {**_game_view(recording.game), "started": recording.started.isoformat()}


def _game_view(game: Game) -> _Entry:
    return {"title": title(game), "players": game.players}
