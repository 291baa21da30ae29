"""The screens for a film: tapping its seats if nobody has said where they are, its rules, then the scoreboard."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

from calibration.errors import BadInput
from calibration.table import Seat, Table
from snapref.capture import FileSource
from snapref.rules import MAX_PLAYERS, Game
from snapref.screen.host import Host
from snapref.screen.lobby import Lobby
from snapref.screen.pictures import Picture, picture_of, shape_of
from snapref.screen.playing import Playing
from snapref.screen.stage import Place, Stage, View, command
from snapref.screen.wishes import StartReplay, Wishes
from snapref.setup.draft import tidy_names
from snapref.setup.seating import clockwise, edge_beyond


def show_film(host: Host, video: Path, wishes: Wishes, start: StartReplay) -> None:
    def play(table: Table | None, game: Game, hints: bool = False) -> None:
        host.show(Playing(start(game, table, game.mid_game), host.soon, hints=hints))

    def choose_rules(table: Table) -> None:
        game, tapping = wishes.overrides.new_game(table.players), host.stage
        host.show(Lobby(game, lambda game, hints: play(table, game, hints), back=lambda: host.show(tapping)))

    if players := wishes.table.players if wishes.table else wishes.players:
        play(wishes.table, wishes.overrides.new_game(players))
    else:
        host.show(Tapping(FileSource(video), choose_rules))


class Tapping(Stage):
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
