"""The order of the screens in `snapref play`, and what carries over from one to the next."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from calibration.table import Table
from snapref.capture import without_password
from snapref.doctor import examine
from snapref.errors import BadInput
from snapref.formats.table_file import load_table
from snapref.recording import Recording, resumable
from snapref.recording.folder import folder_named, last_game_of
from snapref.rules import SETTINGS, Game, RuleError, Rules
from snapref.screen import opened_videos
from snapref.screen.launch_options import LaunchOptions, ResumeLive, StartLive
from snapref.screen.screens.base import command
from snapref.screen.screens.checkup import Checkup
from snapref.screen.screens.home import Home
from snapref.screen.screens.lobby import Lobby
from snapref.screen.screens.playing import Exits, Playing, WayBack
from snapref.screen.screens.seat_picker import show_video
from snapref.screen.screens.setting_up import SettingUp
from snapref.screen.ui_loop import UiLoop
from snapref.session import Session, open_past_game, rematch, replay_video
from snapref.session.demo import bundled_demo
from snapref.setup import tables
from snapref.setup.dealer_draw import DealerDraw
from snapref.setup.draft import Draft
from snapref.setup.preferences import preferences


@dataclass(frozen=True)
class _ChosenTable:
    """The table and devices for the next game. With no table, the seats are learned from play."""

    table: Table | None = None
    path: Path | None = None
    camera: str | None = None
    mic: str | None = None
    keeps_password: bool = False
    """Whether a table that is learned from play is saved with the password in its camera's address."""


class Navigation:
    """Moves between the first screen, set-up, the lobby and the game."""

    def __init__(self, ui: UiLoop, launch: LaunchOptions, start: StartLive, resume: ResumeLive) -> None:
        self._ui = ui
        self._launch = launch
        self._start = start
        self._resume = resume
        self._chosen = self._with_devices(launch.table, launch.table_path)
        self._was_resumed = False
        self._video: Path | None = None
        ui.controllers.append(self)
        self._everybody: tuple[str, ...] = ()
        """Those who were last in the lobby, of whom one may be playing the robot alone."""

    def begin(self) -> None:
        """Shows the first screen, or goes straight to a game if the command line has said enough."""
        players = self._launch.table.players if self._launch.table else self._launch.players
        requested = self._launch.overrides.new_game(players) if players else None
        unfinished = resumable()
        if unfinished and self._launch.resume:
            self.resume(unfinished)
        elif requested and not unfinished:
            self.play(requested)
        else:
            self._ui.show(Home(self, requested))

    @command
    def go_home(self) -> None:
        """Shows the first screen."""
        self.close()
        self._ui.show(Home(self))

    def close(self) -> None:
        """Closes the screen, and deletes the copy of any video that it showed."""
        self._ui.screen.close()
        opened_videos.discard(self._video)
        self._video = None

    def show_demo(self) -> None:
        """Referees the bundled video."""
        demo, speech = bundled_demo(), self._launch.speech_engine()
        session = replay_video(demo.video, demo.game, demo.table, speech, real_speed=True)
        self._ui.show(Playing(session, self._ui.soon, way_back=WayBack("Done", self.go_home)))

    @command
    def open_video(self, key: str) -> None:
        """Referees a video that the page has sent, starting with its seats."""
        if not isinstance(self._ui.screen, Home):
            raise BadInput("A video can be opened only from the first screen.")
        video, speech = opened_videos.path_of(key), self._launch.speech_engine

        def start(game: Game, table: Table | None, mid_game: bool) -> Session:
            return replay_video(video, game, table, speech(), real_speed=True)

        try:
            show_video(self._ui, video, LaunchOptions(speech_engine=speech), start, home=self.go_home)
        except BadInput as error:
            raise BadInput(str(error).replace(str(video), video.name)) from None
        self._video = video

    def check_up(self) -> None:
        """Shows the doctor's checks, of the devices of the table that was used last."""
        self._ui.screen.close()
        last = next((kept.path for kept in tables.remembered() if not kept.problem), None)
        table = self._launch.table or (tables.without_lost_files(load_table(last))[0] if last else None)
        checks = partial(examine, self._launch.camera, self._launch.mic, table, self._launch.speech_engine())
        self._ui.show(Checkup(checks, self.check_up))

    def usual_game(self, players: tuple[str, ...], path: Path | None = None) -> Game:
        """The game that this table or these players had last, changed as the command line asks."""
        game = _next_game(players, path)
        with suppress(BadInput, RuleError):  # The command line may name somebody who is not at this table.
            game = self._launch.overrides.apply(game)
        return game

    def sit_at(self, path: Path) -> Game:
        """Chooses the table in this file, and returns its players' usual game."""
        self._was_resumed = False
        table, _ = tables.without_lost_files(load_table(path))
        self._chosen, self._everybody = self._with_devices(table, path), table.players
        return self.usual_game(table.players, path)

    def set_up(self, path: Path | None) -> None:
        """Shows set-up, for the table in this file or for a new one."""
        table = load_table(path) if path else None
        draft = Draft(table, path, (), self._launch.camera, self._launch.mic)
        done = partial(self._set_up_done, draft, _next_game(table.players, path) if table else None)
        self._ui.show(SettingUp(draft, done, skip=partial(self._set_up_skipped, draft), leave=self.go_home))

    def choose(self, game: Game, hints: bool | None = None) -> None:
        """Shows the lobby, starting from this game."""
        self._ui.screen.close()
        game, hints = self._as_the_table_is(game), preferences().hints if hints is None else hints
        alone = game.players[0] if game.solo and game.players[0] in self._everybody and self._everybody[1:] else None
        if alone:
            family = self.usual_game(self._everybody, self._chosen.path)
            animals = {**family.rules.animals, **game.rules.animals}
            game = replace(
                family,
                game=game.game,
                rules=replace(game.rules, piles="single", animals=animals, ages=family.rules.ages),
            )
        self._everybody = game.players
        draw = partial(DealerDraw, game.players, self._chosen.table, self._chosen.camera)
        speech = self._launch.speech_engine
        buzzers = tuple(seat.name for seat in (self._chosen.table or Table(())).seats if seat.key)
        self._ui.show(
            Lobby(game, self.play, speech, hints=hints, back=self.go_home, draw=draw, alone=alone, buzzers=buzzers)
        )

    def play(self, game: Game, hints: bool | None = None) -> None:
        """Starts this game at the chosen table."""
        self._ui.screen.close()
        game, hints = self._as_the_table_is(game), preferences().hints if hints is None else hints
        chosen, table, path = self._chosen, self._chosen.table, self._chosen.path
        if table and game.solo and table.seats[1:]:  # The others' seats stay in the table's file as they are.
            table, path = replace(table, seats=tuple(each for each in table.seats if each.name in game.players)), None
        self._show(self._start(game, table, chosen.camera, chosen.mic, table_path=path), hints)
        if chosen.path:
            tables.mark_used(chosen.path)
        if path:
            tables.keep_usual_game(path, rematch(game))

    def resume(self, recording: Recording) -> None:
        """Goes on with a game that was cut short."""
        session = self._resume(recording.folder)
        kept, launch, self._everybody = recording.manifest, self._launch, ()
        path = kept.table_file if kept.table_file and kept.table_file.is_file() else None
        self._chosen = _ChosenTable(session.table(), path, launch.camera or kept.camera, launch.mic or kept.mic)
        self._was_resumed = True
        self._show(session, preferences().hints)

    @command
    def correct_game(self, name: str) -> None:
        """Opens a kept game on the scoreboard, where it can be corrected."""
        folder = folder_named(name)
        self._ui.screen.let_go_of(folder)
        session = open_past_game(Recording(folder))
        self._ui.show(Playing(session, self._ui.soon, way_back=WayBack("Done", self.go_home)))

    def _show(self, session: Session, hints: bool) -> None:
        exits = Exits(self.play, self.choose, self.go_home, partial(self._keep_learning, session))
        self._ui.show(Playing(session, self._ui.soon, exits, hints=hints))

    def _with_devices(self, table: Table | None, path: Path | None) -> _ChosenTable:
        camera, mic = (table.camera, table.mic) if table else (None, None)
        return _ChosenTable(table, path, self._launch.camera or camera, self._launch.mic or mic)

    def _as_the_table_is(self, game: Game) -> Game:
        """A resumed game has its own copy of the table, which may have been changed since."""
        was_resumed, self._was_resumed = self._was_resumed, False
        if was_resumed and self._chosen.path:
            with suppress(BadInput):
                usual = self.sit_at(self._chosen.path)
                still_fits = game.players[0] in usual.players if game.solo else game.players == usual.players
                return game if still_fits else usual
        return game

    def _set_up_done(self, draft: Draft, before: Game | None, path: Path, slapjack: bool) -> None:
        self._launch = replace(self._launch, camera=None, mic=None)  # The table now holds what was chosen on the page.
        game = self.sit_at(path)
        self._chosen = replace(self._chosen, camera=draft.table.camera)  # With any password, for this evening.
        if before:
            with suppress(RuleError):  # Not every game can be played by any number.
                game = _for_players(before, game.players, draft.first_names)
        game = replace(game, rules=draft.fitted(game.rules))
        tables.keep_usual_game(path, game)
        self.choose(replace(game, game="slapjack") if slapjack else game)

    def _set_up_skipped(self, draft: Draft, slapjack: bool) -> None:
        table, self._was_resumed = draft.table, False
        self._chosen = _ChosenTable(camera=table.camera, mic=table.mic, keeps_password=draft.keeps_password)
        self._everybody, game = table.players, self.usual_game(table.players)
        if slapjack:
            self.play(replace(game, game="slapjack"))
        else:
            self.choose(game)

    def _keep_learning(self, session: Session) -> None:
        """Seats that were learned from play serve the next game, and are remembered."""
        learned = session.table()
        if learned is None or (session.game.solo and self._everybody[1:]):
            return
        chosen = self._chosen = replace(self._chosen, table=learned)
        if chosen.path is None and all(kept.players != learned.players for kept in tables.remembered()):
            with suppress(BadInput):  # A full disk must not stand in the way of the next game.
                camera = chosen.camera if chosen.keeps_password else without_password(chosen.camera)
                path = tables.keep(replace(learned, camera=camera, mic=chosen.mic))
                self._chosen = replace(chosen, table=load_table(path), path=path)


def _next_game(players: tuple[str, ...], path: Path | None) -> Game:
    if path and (game := tables.usual_game(path, players)):
        return game
    last = last_game_of(players)
    return rematch(last) if last else Game("snap", players, rules=Rules(robot="none" if players[1:] else "follow"))


def _for_players(game: Game, players: tuple[str, ...], first_names: Mapping[str, str]) -> Game:
    """The same game and house rules for a changed list of players, who keep their handicaps, ages and animals."""
    now_called = {first: name for name, first in first_names.items()}
    changes: dict[str, Any] = {
        setting: {now_called[name]: value for name, value in getattr(game.rules, setting).items() if name in now_called}
        for setting in SETTINGS
        if SETTINGS[setting].per_player
    }
    if len(game.players) == 1 and players[1:]:
        changes["robot"] = "none"
    return Game(game.game, players, now_called.get(game.dealer, ""), replace(game.rules, **changes))
