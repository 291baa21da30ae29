"""The screens for a video: tapping its seats if nobody has said where they are, its rules, then the scoreboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypedDict

from calibration.seats import clockwise, edge_beyond
from calibration.table import PicturePoint, Seat, Table
from snapref.capture import FileSource
from snapref.errors import BadInput
from snapref.rules import MAX_PLAYERS, Game
from snapref.screen.launch_options import LaunchOptions, StartReplay
from snapref.screen.screens.base import Place, Screen, command
from snapref.screen.screens.lobby import Lobby
from snapref.screen.screens.playing import Playing, WayBack
from snapref.screen.ui_loop import UiLoop
from snapref.screen.views.pictures import Picture, PictureShape, picture_of, shape_of
from snapref.setup.draft import tidy_names


def show_video(
    ui: UiLoop, video: Path, launch: LaunchOptions, start: StartReplay, home: Callable[[], None] | None = None
) -> None:
    """Shows the first screen for a video: the scoreboard if its players are known, or else the seat picker.

    `home` is the way out, for a video that was opened on the page.
    """

    def play(table: Table | None, game: Game, hints: bool = False) -> None:
        back = None if video.is_dir() else WayBack("Change the game or the seats", partial(choose_rules, table, game))
        back = WayBack("Done", home) if home else back
        ui.show(Playing(start(game, table, game.mid_game), ui.soon, hints=hints, way_back=back))

    def choose_rules(table: Table | None, game: Game) -> None:
        ui.show(Lobby(game, partial(play, table), launch.speech_engine, back=partial(pick_seats, table, game)))

    def pick_seats(table: Table | None, game: Game | None) -> None:
        def done(seats: tuple[Seat, ...]) -> None:
            seated = replace(table, seats=seats) if table else Table(seats)
            same_players = game and game.players == seated.players
            choose_rules(seated, game if game and same_players else launch.overrides.new_game(seated.players))

        ui.show(SeatPicker(FileSource(video), done, table.seats if table else (), has_home=home is not None))

    if players := launch.table.players if launch.table else launch.players:
        play(launch.table, launch.overrides.new_game(players))
    else:
        pick_seats(None, None)


class _SeatView(TypedDict):
    name: str
    at: PicturePoint


class _SeatPickerView(TypedDict):
    picture: PictureShape | None
    duration: float | None
    seats: list[_SeatView]
    has_home: bool


class SeatPicker(Screen):
    """Lets the user tap where each player sits in a frame of the video, and passes the seats to `done`."""

    name = "seat_picker"

    def __init__(
        self,
        video: FileSource,
        done: Callable[[tuple[Seat, ...]], None],
        seats: Sequence[Seat] = (),
        *,
        has_home: bool = False,
    ) -> None:
        self._has_home = has_home
        self._video = video
        self._done = done
        self._frame = video.frame_at(0)
        self._seats = list(seats)
        self._names = [seat.name for seat in seats]
        """As typed. They are checked only at the end, as they may be blank or alike on the way."""

    def view(self) -> _SeatPickerView:
        """The seats so far."""
        return {
            "picture": shape_of(self._frame),
            "duration": self._video.duration,
            "has_home": self._has_home,
            "seats": [{"name": name, "at": seat.at} for name, seat in zip(self._names, self._seats, strict=True)],
        }

    def picture(self) -> Picture | None:
        """The chosen frame."""
        return picture_of(self._frame)

    @command
    def look_at(self, t: float) -> None:
        """Shows the frame at this time."""
        self._frame = self._video.frame_at(max(t, 0)) or self._frame

    @command
    def add_seat(self, at: Place) -> None:
        """Adds a player, at the picture's edge behind the point that was tapped."""
        if len(self._seats) == MAX_PLAYERS:
            raise BadInput(f"A game takes at most {MAX_PLAYERS} players.")
        names = (f"Player {number}" for number in count(len(self._seats) + 1))
        name = next(name for name in names if name not in self._names)
        self._seats.append(Seat(name, edge_beyond(at)))
        self._names.append(name)

    @command
    def move_seat(self, seat: int, at: Place) -> None:
        """Moves the seat with this index."""
        self._seats[seat] = replace(self._seat(seat), at=at, pile=None)

    @command
    def name_seat(self, seat: int, name: str) -> None:
        """Names the player with this index."""
        self._seat(seat)
        self._names[seat] = name

    @command
    def remove_seat(self, seat: int) -> None:
        """Removes the seat with this index."""
        self._seat(seat)
        del self._seats[seat], self._names[seat]

    @command
    def finish(self) -> None:
        """Puts the seats in clockwise order, and goes on to the rules."""
        if blank := next((number for number, name in enumerate(self._names, 1) if not name.strip()), None):
            raise BadInput(f"Player {blank} needs a name.")
        names = tidy_names(self._names)
        seats = [replace(seat, name=name) for seat, name in zip(self._seats, names, strict=True)]
        self._done(tuple(clockwise(seats)))

    def _seat(self, seat: int) -> Seat:
        if not 0 <= seat < len(self._seats):
            raise BadInput("That seat is no longer there.")
        return self._seats[seat]
