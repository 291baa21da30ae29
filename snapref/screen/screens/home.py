"""The first screen: an unfinished game, the remembered tables, or a new one."""

from pathlib import Path
from typing import Protocol

from snapref.errors import BadInput
from snapref.recording import Recording, resumable
from snapref.rules import Game
from snapref.screen.screens.base import Screen, View, command
from snapref.screen.views.wording import title
from snapref.setup import tables


class Ways(Protocol):
    """Where this screen can lead."""

    def usual_game(self, players: tuple[str, ...]) -> Game: ...
    def sit_at(self, path: Path) -> Game: ...
    def set_up(self, path: Path | None) -> None: ...
    def choose(self, game: Game) -> None: ...
    def play(self, game: Game) -> None: ...
    def resume(self, recording: Recording) -> None: ...


class Home(Screen):
    name = "home"

    def __init__(self, ways: Ways, wished: Game | None = None) -> None:
        self._ways = ways
        self._wished = wished
        self._view = self._look()

    def view(self) -> View:
        return self._view

    @command
    def play(self, table: str) -> None:
        self._ways.play(self._ways.sit_at(tables.path_of(table)))

    @command
    def play_wished(self) -> None:
        if self._wished:
            self._ways.play(self._wished)

    @command
    def choose(self, table: str) -> None:
        self._ways.choose(self._ways.sit_at(tables.path_of(table)))

    @command
    def set_up(self, table: str | None = None) -> None:
        self._ways.set_up(tables.path_of(table) if table else None)

    @command
    def forget(self, table: str) -> None:
        tables.forget(table)
        self.look_again()

    @command
    def carry_on(self) -> None:
        if (recording := resumable()) is None:
            self.look_again()
            raise BadInput("That game is no longer there.")
        self._ways.resume(recording)

    @command
    def look_again(self) -> None:
        self._view = self._look()

    def _look(self) -> View:
        unfinished = resumable()
        return {
            "unfinished": unfinished and {**_game_view(unfinished.game), "started": unfinished.started.isoformat()},
            "wished": self._wished and _game_view(self._wished),
            "tables": [self._table_view(kept) for kept in tables.remembered()],
        }

    def _table_view(self, kept: tables.Remembered) -> View:
        about = {"name": kept.name, "used": kept.used.isoformat(), "problem": kept.problem}
        return about if kept.problem else about | _game_view(self._ways.usual_game(kept.players))


def _game_view(game: Game) -> View:
    return {"title": title(game), "players": game.players}
