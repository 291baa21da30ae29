"""The scoreboard's screen: follows one game, and takes what the players tap."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from snapref.recording import PhotoFinish
from snapref.recording.highlights import Highlights
from snapref.rules import Game, Observation
from snapref.screen.game.announcer import Announcer
from snapref.screen.game.correction_controller import CorrectionController, standing
from snapref.screen.game.photo_finish_controller import PhotoFinishController
from snapref.screen.game.seek_controller import SeekController
from snapref.screen.game.viewmodel import GameViewModel
from snapref.screen.screens.base import Screen, View, command
from snapref.screen.views import scoreboard
from snapref.screen.views.picture_deck import card_jpeg, deck_view
from snapref.screen.views.pictures import Picture, picture_of, shape_of
from snapref.screen.views.results import results_view
from snapref.screen.views.wording import ruling_view, speech_view
from snapref.session import Session, rematch
from snapref.setup.preferences import prefer


@dataclass(frozen=True)
class Exits:
    """Where a live game can lead. The flag is that of the hints."""

    play: Callable[[Game, bool], None]
    choose: Callable[[Game, bool], None]
    home: Callable[[], None]
    stopped: Callable[[], None]


class WayBack(NamedTuple):
    """Where a video or a past game leads back to, and what the button for that says."""

    label: str
    go: Callable[[], None]


class Playing(Screen):
    """Shows a session. `soon` runs a job on the screen's thread, and then brings the pages up to date."""

    name = "game"

    def __init__(
        self,
        session: Session,
        soon: Callable[[Callable[[], None]], None],
        exits: Exits | None = None,
        *,
        hints: bool = False,
        stops_session: bool = True,
        way_back: WayBack | None = None,
    ) -> None:
        self._session = session
        self._game = session.game
        self._exits = exits
        self._way_back = way_back
        self._hints = hints
        self._stops_session = stops_session
        self._closed = False
        self._now = session.snapshot()
        self._log = GameViewModel(self._game, self._now.lines)
        self._from_log = self._view_of_log()
        self._announcer = Announcer(self._game)
        self._timeline = None if session.live else SeekController(session)
        self._photo = PhotoFinishController(session, self._log, self._timeline)
        self._corrections = CorrectionController(session, self._timeline, self._photo.close)
        self.controllers = (self._corrections,)
        self._subscription = session.subscribe(lambda _: soon(self._read_log))

    def view(self) -> View:
        now = self._now
        past = self._timeline and self._timeline.past(now)
        shown, log = past or (now, self._log)
        moment = log.moment
        return {
            **scoreboard.game_view(self._game),
            **scoreboard.table_view(self._game, shown, self._hints),
            **scoreboard.announcement_view(log, shown),
            **self._from_log,
            **self._corrections.view(now),
            "deck": deck_view(self._game, shown),
            "live": self._session.live,
            "kept": self._session.folder is not None,
            "way_back": self._way_back and self._way_back.label,
            "has_exits": self._exits is not None,
            "picture": shape_of(self._session.frame),
            "speech": speech_view(moment, self._announcer) if moment and not (moment.played_on or past) else None,
            "photo": self._photo.view(),
            "auto_replay": self._photo.automatic,
            "timeline": self._timeline and self._timeline.view(now),
        }

    def tick(self, watched: bool) -> None:
        now = self._session.snapshot()
        if len(now.lines) == len(self._now.lines):  # New lines come by the subscription, once they are on disk.
            self._now = now
        if self._timeline:
            self._timeline.tick(self._now)
        self._photo.tick(watched, self._now)

    def picture(self) -> Picture | None:
        return (self._timeline and self._timeline.picture()) or picture_of(self._session.frame)

    def photo_finish(self, key: str) -> PhotoFinish | None:
        return self._session.photo_finish(standing(self._now, key))

    def last_seconds(self) -> View | None:
        return self._corrections.last_seconds()

    def highlights(self) -> Highlights:
        observations, table = [line for line in self._now.lines if isinstance(line, Observation)], self._now.table
        return Highlights.of(self._game, observations, self._session.photo_finish, table.centre if table else None)

    def card_picture(self, card: str) -> bytes | None:
        return card_jpeg(self._session.snapshot().pictures, card)

    def buzz(self, player: str) -> None:
        """Called on the server's thread, as a wait for the screen's would make the press seem later than it was."""
        if player in self._game.players and self._session.live and self._game.words:
            self._session.buzz(player)

    @property
    def live_session(self) -> Session | None:
        return self._session if self._session.live and not self._closed else None

    def let_go_of(self, folder: Path) -> None:
        if folder == self._session.folder and (self._now.state.over or self._now.ended):
            self.leave()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._subscription.cancel()
        self._photo.close()
        if self._stops_session:
            self._session.stop()
        if self._exits:
            self._exits.stopped()

    @command
    def pause(self, on: bool) -> None:
        """Pauses or resumes a live game, or holds or plays a video."""
        self._photo.close()
        if self._timeline:
            self._timeline.hold(on)
        elif on:
            self._session.pause()
        else:
            self._session.resume()

    @command
    def show_photo(self, key: str | None) -> None:
        """Opens a ruling's photo finish, or with None closes it."""
        if key is None:
            self._photo.close()
        else:
            self._photo.show(standing(self._now, key))

    @command
    def auto_replay(self, on: bool) -> None:
        """Says whether a close race opens its photo finish by itself."""
        self._photo.automatic = on

    @command
    def show_hints(self, on: bool) -> None:
        """Says whether the page points out a match."""
        self._hints = on
        if self._exits:
            prefer(hints=on)

    @command
    def jump(self, t: float) -> None:
        """Moves to a time in a video."""
        if self._timeline:
            self._photo.close()
            self._timeline.jump(t)

    @command
    def rematch(self) -> None:
        """Plays the same game again, with the next dealer."""
        if self._exits:
            self._exits.play(rematch(self._game), self._hints)

    @command
    def another_game(self) -> None:
        """Goes to the choice of games."""
        if self._exits:
            self._exits.choose(rematch(self._game), self._hints)

    @command
    def leave(self) -> None:
        """Goes to the first screen, or from a video to the screen before."""
        if self._exits:
            self._exits.home()
        elif self._way_back:
            self._way_back.go()

    @command
    def keep(self) -> None:
        """Keeps a video's game among the past games."""
        self._session.keep()

    def _read_log(self) -> None:
        known, self._now = len(self._now.lines), self._session.snapshot()
        if new := self._now.lines[known:]:
            self._log.add(new)
            self._from_log = self._view_of_log()

    def _view_of_log(self) -> View:
        """The parts of the view that change only when the log does."""
        now = self._now
        return {
            "rulings": [ruling_view(ruling) for ruling in now.rulings],
            "results": results_view(self._game, self._session.statistics()) if now.state.over else None,
        }
