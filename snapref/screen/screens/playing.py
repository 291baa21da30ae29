"""The scoreboard's screen: follows one game, and takes the players' word about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from snapref.errors import BadInput
from snapref.recording import PhotoFinish
from snapref.rules import Card, Game, Id, Recount, Ruling
from snapref.screen.game.announcer import Announcer
from snapref.screen.game.photo_finish_controller import PhotoFinishController
from snapref.screen.game.seek_controller import SeekController
from snapref.screen.game.session_observer import SessionObserver
from snapref.screen.screens.base import Screen, View, command
from snapref.screen.views import scoreboard
from snapref.screen.views.pictures import Picture, picture_of, shape_of
from snapref.screen.views.results import results_view
from snapref.screen.views.wording import ruling_view, speech_view
from snapref.session import Session, Snapshot, rematch

CORRECTABLE_FLIPS = 6


@dataclass(frozen=True)
class Exits:
    """Where a live game can lead. The flag is that of the hints."""

    play: Callable[[Game, bool], None]
    choose: Callable[[Game, bool], None]
    home: Callable[[], None]
    stopped: Callable[[], None]


class Playing(Screen):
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
        self._buzzer_words: str | None = None
        self._follower = SessionObserver(session, soon, self._read_log)
        self._story = self._follower.story
        self._announcer = Announcer(self._game)
        self._timeline = None if session.live else SeekController(session)
        self._booth = PhotoFinishController(session, self._story, self._timeline)
        self._read_log()

    def view(self) -> View:
        now = self._follower.now
        past = self._timeline and self._timeline.past(now)
        shown, story = past or (now, self._story)
        moment = story.moment
        return {
            **scoreboard.game_view(self._game),
            **scoreboard.table_view(self._game, shown, self._follower.table, self._hints),
            **scoreboard.story_view(story, shown),
            **self._from_log,
            "live": self._session.live,
            "has_exits": self._exits is not None,
            "picture": shape_of(self._session.frame),
            "speech": speech_view(moment, self._announcer) if moment and not (moment.played_on or past) else None,
            "photo": self._booth.view(),
            "auto_replay": self._booth.automatic,
            "timeline": self._timeline and self._timeline.view(now),
        }

    def tick(self, watched: bool) -> None:
        now = self._follower.now
        if self._timeline:
            self._timeline.tick(now)
        elif self._game.words:
            self._buzzer_words = _buzzer_words(self._game, now)
        self._booth.tick(watched, now)

    def picture(self) -> Picture | None:
        return (self._timeline and self._timeline.picture()) or picture_of(self._session.frame)

    def photo_finish(self, key: str) -> PhotoFinish | None:
        return self._session.photo_finish(self._ruling(key))

    def buzz(self, player: str) -> None:
        """Takes no lock, as a wait here would make the press seem later than it was."""
        if player in self._game.players and self._buzzer_words:
            self._session.buzz(player, self._buzzer_words)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._follower.close()
        self._booth.close()
        if self._stops_session:
            self._session.stop()
        if self._exits:
            self._exits.stopped()

    @command
    def answer(self, player: str | None) -> None:
        if player is not None:
            self._game.check_player(player)
        if not self._session.snapshot().state.ask:
            raise BadInput("That has been settled already.")
        self._booth.close()
        self._session.answer(player)

    @command
    def undo(self) -> None:
        self._booth.close()
        if not self._session.undo():
            raise BadInput("There is nothing to undo.")

    @command
    def give(self, key: str, player: str) -> None:
        self._game.check_player(player)
        self._booth.close()
        self._session.give(self._ruling(key), player)

    @command
    def name_card(self, flip: Id, card: str) -> None:
        if all(known.id != flip for known in self._story.flips()):
            raise BadInput("That card is no longer in the game.")
        self._session.name_card(flip, Card.parse(card))

    @command
    def set_counts(self, cards: dict[str, Annotated[int, Field(ge=0, le=1000)]]) -> None:
        for player in cards:
            self._game.check_player(player)
        self._session.tell(Recount(0, cards=cards))

    @command
    def pause(self, on: bool) -> None:
        self._booth.close()
        if self._timeline:
            self._timeline.hold(on)
        elif on:
            self._session.pause()
        else:
            self._session.resume()

    @command
    def show_photo(self, key: str | None) -> None:
        if key is None:
            self._booth.close()
        else:
            self._booth.show(self._ruling(key))

    @command
    def auto_replay(self, on: bool) -> None:
        self._booth.automatic = on

    @command
    def show_hints(self, on: bool) -> None:
        self._hints = on

    @command
    def jump(self, t: float) -> None:
        if self._timeline:
            self._booth.close()
            self._timeline.jump(t)

    @command
    def rematch(self) -> None:
        if self._exits:
            self._exits.play(rematch(self._game), self._hints)

    @command
    def another_game(self) -> None:
        if self._exits:
            self._exits.choose(rematch(self._game), self._hints)

    @command
    def leave(self) -> None:
        if self._exits:
            self._exits.home()

    def _read_log(self) -> None:
        """Makes the parts of the view that change only when the log does."""
        rulings, flips, statistics = self._story.rulings, self._story.flips(), self._follower.statistics
        self._from_log: View = {
            "rulings": [ruling_view(ruling) for ruling in rulings],
            "flips": scoreboard.flips_view(flips, CORRECTABLE_FLIPS),
            "results": results_view(self._game, statistics) if statistics else None,
        }

    def _ruling(self, key: str) -> Ruling:
        if (ruling := self._story.ruling(key)) is None:
            raise BadInput("That ruling no longer stands.")
        return ruling


def _buzzer_words(game: Game, now: Snapshot) -> str:
    """A key cannot say which call it means, so it makes the one that fits."""
    pair = next((match for match in now.state.matches if match.kind == "pair"), None)
    if game.menagerie and pair:
        return game.pair_words(*pair.players)[0]
    # With a pot on the table, "snap pot" claims a plain pair too, and a card that is still being read.
    return "snap pot" if now.state.pots else game.words[0]
