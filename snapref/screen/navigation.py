"""The order of the screens on a game night, and what carries over from one to the next."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.table_file import load_table
from snapref.recording import Recording, recordings, resumable
from snapref.rules import Game, RuleError
from snapref.screen.launch_options import LaunchOptions, ResumeLive, StartLive
from snapref.screen.screens.home import Home
from snapref.screen.screens.lobby import Lobby
from snapref.screen.screens.playing import Exits, Playing
from snapref.screen.screens.setting_up import SettingUp
from snapref.screen.ui_loop import UiLoop
from snapref.session import Session, rematch
from snapref.setup import tables
from snapref.setup.dealer_draw import DealerDraw
from snapref.setup.draft import Draft


@dataclass(frozen=True)
class Venue:
    """Where the games are played. With no table, the seats are learned from play."""

    table: Table | None = None
    path: Path | None = None
    camera: str | None = None
    mic: str | None = None


class Navigation:
    def __init__(self, host: UiLoop, wishes: LaunchOptions, start: StartLive, resume: ResumeLive) -> None:
        self._host = host
        self._wishes = wishes
        self._start = start
        self._resume = resume
        self._venue = self._venue_at(wishes.table, wishes.table_path)

    def begin(self) -> None:
        players = self._wishes.table.players if self._wishes.table else self._wishes.players
        wished = self._wishes.overrides.new_game(players) if players else None
        unfinished = resumable()
        if unfinished and self._wishes.resume:
            self.resume(unfinished)
        elif wished and not unfinished:
            self.play(wished)
        else:
            self._host.show(Home(self, wished))

    def go_home(self) -> None:
        self._host.stage.close()
        self._host.show(Home(self))

    def usual_game(self, players: tuple[str, ...]) -> Game:
        """What these players played last, with whatever the command line asks for."""
        last = next((kept.game for kept in recordings() if kept.game.players == players), None)
        game = rematch(last) if last else Game("snap", players)
        with suppress(BadInput, RuleError):  # The command line may name somebody who is not at this table.
            game = self._wishes.overrides.apply(game)
        return game

    def sit_at(self, path: Path) -> Game:
        table = load_table(path)
        self._venue = self._venue_at(table, path)
        return self.usual_game(table.players)

    def set_up(self, path: Path | None) -> None:
        table = load_table(path) if path else None
        draft = Draft(table, path, (), self._wishes.camera, self._wishes.mic)
        self._host.show(SettingUp(draft, self._set_up_done, skip=self._set_up_skipped, leave=self.go_home))

    def choose(self, game: Game, hints: bool = False) -> None:
        self._host.stage.close()
        draw = partial(DealerDraw, game.players, self._venue.table, self._venue.camera)
        self._host.show(Lobby(game, self.play, hints=hints, back=self.go_home, draw=draw))

    def play(self, game: Game, hints: bool = False) -> None:
        self._host.stage.close()
        venue = self._venue
        self._show(self._start(game, venue.table, venue.camera, venue.mic, table_path=venue.path), hints)
        if venue.path:
            tables.mark_used(venue.path)

    def resume(self, recording: Recording) -> None:
        session = self._resume(recording.folder)
        kept, wishes = recording.manifest, self._wishes
        self._venue = Venue(session.table(), kept.table_file, wishes.camera or kept.camera, wishes.mic or kept.mic)
        self._show(session, hints=False)

    def _show(self, session: Session, hints: bool) -> None:
        exits = Exits(self.play, self.choose, self.go_home, partial(self._keep_learning, session))
        self._host.show(Playing(session, self._host.soon, exits, hints=hints))

    def _venue_at(self, table: Table | None, path: Path | None) -> Venue:
        camera, mic = (table.camera, table.mic) if table else (None, None)
        return Venue(table, path, self._wishes.camera or camera, self._wishes.mic or mic)

    def _set_up_done(self, path: Path, slapjack: bool) -> None:
        self._wishes = replace(self._wishes, camera=None, mic=None)  # The table now holds what was chosen on the page.
        game = self.sit_at(path)
        self.choose(replace(game, game="slapjack") if slapjack else game)

    def _set_up_skipped(self, players: tuple[str, ...], camera: str | None, mic: str | None) -> None:
        self._venue = Venue(camera=camera, mic=mic)
        self.choose(self.usual_game(players))

    def _keep_learning(self, session: Session) -> None:
        """Seats that were learned from play serve the next game, and the next evening."""
        if (learned := session.table()) is None:
            return
        venue = self._venue = replace(self._venue, table=learned)
        if venue.path is None and all(kept.players != learned.players for kept in tables.remembered()):
            with suppress(BadInput):  # A full disk must not stand in the way of the next game.
                path = tables.keep(replace(learned, camera=venue.camera, mic=venue.mic))
                self._venue = replace(venue, table=load_table(path), path=path)
