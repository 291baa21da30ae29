"""The scoreboard's screen: follows one game, and takes what the players tap."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from snapref.errors import BadInput
from snapref.recording import PhotoFinish
from snapref.rules import Card, Game, Id, Recount, Ruling
from snapref.screen.game.announcer import Announcer
from snapref.screen.game.photo_finish_controller import PhotoFinishController
from snapref.screen.game.seek_controller import SeekController
from snapref.screen.game.viewmodel import GameViewModel
from snapref.screen.screens.base import Screen, View, command
from snapref.screen.views import scoreboard
from snapref.screen.views.pictures import Picture, picture_of, shape_of
from snapref.screen.views.results import results_view
from snapref.screen.views.wording import ruling_view, speech_view
from snapref.session import Session, rematch

CORRECTABLE_FLIPS = 6


@dataclass(frozen=True)
class Exits:
    """Where a live game can lead. The flag is that of the hints."""

    play: Callable[[Game, bool], None]
    choose: Callable[[Game, bool], None]
    home: Callable[[], None]
    stopped: Callable[[], None]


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
    ) -> None:
        self._session = session
        self._game = session.game
        self._exits = exits
        self._hints = hints
        self._stops_session = stops_session
        self._closed = False
        self._now = session.snapshot()
        self._log = GameViewModel(self._game, self._now.lines)
        self._from_log = self._view_of_log()
        self._announcer = Announcer(self._game)
        self._timeline = None if session.live else SeekController(session)
        self._photo = PhotoFinishController(session, self._log, self._timeline)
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
            "live": self._session.live,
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
        return self._session.photo_finish(self._ruling(key))

    def buzz(self, player: str) -> None:
        """Called on the server's thread, as a wait for the screen's would make the press seem later than it was."""
        if player in self._game.players and self._session.live and self._game.words:
            self._session.buzz(player)

    def let_go_of(self, folder: Path) -> None:
        if folder == self._session.folder and self._now.state.over:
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
    def answer(self, player: str | None) -> None:
        """Settles who was first, or with None that nobody was."""
        if player is not None:
            self._game.check_player(player)
        if not self._session.snapshot().state.ask:
            raise BadInput("That has been settled already.")
        self._photo.close()
        self._session.answer(player)

    @command
    def undo(self) -> None:
        """Takes back the latest ruling or tap."""
        self._photo.close()
        if not self._session.undo():
            raise BadInput("There is nothing to undo.")

    @command
    def give(self, key: str, player: str) -> None:
        """Gives a ruling to another player."""
        self._game.check_player(player)
        self._photo.close()
        self._session.give(self._ruling(key), player)

    @command
    def name_card(self, flip: Id, card: str) -> None:
        """Says which card a flip was."""
        if all(known.id != flip for known in self._now.flips):
            raise BadInput("That card is no longer in the game.")
        self._session.name_card(flip, Card.parse(card))

    @command
    def set_counts(self, cards: dict[str, Annotated[int, Field(ge=0, le=1000)]]) -> None:
        """Says how many cards these players really hold."""
        for player in cards:
            self._game.check_player(player)
        self._session.tell(Recount(0, cards=cards))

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
            self._photo.show(self._ruling(key))

    @command
    def auto_replay(self, on: bool) -> None:
        """Says whether a close race opens its photo finish by itself."""
        self._photo.automatic = on

    @command
    def show_hints(self, on: bool) -> None:
        """Says whether the page points out a match."""
        self._hints = on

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
        """Goes to the first screen."""
        if self._exits:
            self._exits.home()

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
            "flips": scoreboard.flips_view(now.flips[::-1], CORRECTABLE_FLIPS),
            "results": results_view(self._game, self._session.statistics()) if now.state.over else None,
        }

    def _ruling(self, key: str) -> Ruling:
        if (ruling := next((ruling for ruling in self._now.rulings if ruling.key == key), None)) is None:
            raise BadInput("That ruling no longer stands.")
        return ruling
