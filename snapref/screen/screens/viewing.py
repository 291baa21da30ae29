"""The screens for a film: tapping its seats if nobody has said where they are, its rules, then the scoreboard."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from calibration.seats import clockwise, edge_beyond
from calibration.table import Seat, Table
from snapref.capture import FileSource
from snapref.errors import BadInput
from snapref.rules import MAX_PLAYERS, Game
from snapref.screen.launch_options import LaunchOptions, StartReplay
from snapref.screen.screens.base import Place, Screen, View, command
from snapref.screen.screens.lobby import Lobby
from snapref.screen.screens.playing import Playing
from snapref.screen.ui_loop import UiLoop
from snapref.screen.views.pictures import Picture, picture_of, shape_of
from snapref.setup.draft import tidy_names


def show_film(host: UiLoop, video: Path, wishes: LaunchOptions, start: StartReplay) -> None:
    def play(table: Table | None, game: Game, hints: bool = False) -> None:
        host.show(Playing(start(game, table, game.mid_game), host.soon, hints=hints))

    def choose_rules(table: Table) -> None:
        game, tapping = wishes.overrides.new_game(table.players), host.stage
        host.show(Lobby(game, lambda game, hints: play(table, game, hints), back=lambda: host.show(tapping)))

    if players := wishes.table.players if wishes.table else wishes.players:
        play(wishes.table, wishes.overrides.new_game(players))
    else:
        host.show(SeatPicker(FileSource(video), choose_rules))


class SeatPicker(Screen):
    name = "tapping"

    def __init__(self, film: FileSource, done: Callable[[Table], None]) -> None:
        self._film = film
        self._done = done
        self._frame = film.frame_at(0)
        self._seats: list[Seat] = []

    def view(self) -> View:
        return {
            "picture": shape_of(self._frame),
            "duration": self._film.duration,
            "seats": [{"name": seat.name, "at": seat.at} for seat in self._seats],
        }

    def picture(self) -> Picture | None:
        return picture_of(self._frame)

    @command
    def look_at(self, t: float) -> None:
        self._frame = self._film.frame_at(max(t, 0)) or self._frame

    @command
    def add_seat(self, at: Place) -> None:
        if len(self._seats) == MAX_PLAYERS:
            raise BadInput(f"A game takes at most {MAX_PLAYERS} players.")
        names = (f"Player {number}" for number in count(len(self._seats) + 1))
        name = next(name for name in names if all(seat.name != name for seat in self._seats))
        self._seats.append(Seat(name, edge_beyond(at)))

    @command
    def move_seat(self, seat: int, at: Place) -> None:
        self._seats[seat] = replace(self._seat(seat), at=at)

    @command
    def name_seat(self, seat: int, name: str) -> None:
        self._seats[seat] = replace(self._seat(seat), name=name)

    @command
    def remove_seat(self, seat: int) -> None:
        self._seats.remove(self._seat(seat))

    @command
    def finish(self) -> None:
        names = tidy_names([seat.name for seat in self._seats])
        seats = [replace(seat, name=name) for seat, name in zip(self._seats, names, strict=True)]
        self._done(Table(clockwise(seats)))

    def _seat(self, seat: int) -> Seat:
        if not 0 <= seat < len(self._seats):
            raise BadInput("That seat is no longer there.")
        return self._seats[seat]
