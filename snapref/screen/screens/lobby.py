"""Choosing the game, its house rules and the dealer."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import JsonValue

from snapref.errors import BadInput
from snapref.hearing import Engine, check_words
from snapref.rules import (
    LITTLE_ONES,
    SETTINGS,
    Game,
    GameName,
    Rules,
)
from snapref.screen.screens.base import Screen, command
from snapref.screen.views.lobby import LobbyView, lobby_view
from snapref.screen.views.pictures import Picture, picture_of
from snapref.setup.dealer_draw import DealerDraw


class Lobby(Screen):
    """The screen before a game. It holds the game as it is being set, and passes it to `start`."""

    name = "lobby"

    def __init__(
        self,
        game: Game,
        start: Callable[[Game, bool], None],
        speech_engine: Callable[[], Engine],
        *,
        hints: bool = False,
        back: Callable[[], None],
        draw: Callable[[], DealerDraw] | None = None,
    ) -> None:
        """`draw` opens the camera to draw for the dealer. There is none when the game is one in a video."""
        self._game = game
        self._hints = hints
        self._start = start
        self._speech_engine = speech_engine
        self._back = back
        self._new_draw = draw
        self._draw: DealerDraw | None = None

    def view(self) -> LobbyView:
        """The game, its house rules and the deal."""
        return lobby_view(self._game, self._draw, live=self._new_draw is not None, hints=self._hints)

    def tick(self, visible: bool) -> None:
        """Takes the result of the draw, and switches the camera off if no page is on view."""
        if self._draw and self._draw.step.dealer:
            self._game = replace(self._game, dealer=self._draw.step.dealer)
        if not visible:
            self.close()

    def picture(self) -> Picture | None:
        """The camera's picture, during the draw."""
        draw = self._draw
        return picture_of(draw.devices.frame if draw else None)

    def close(self) -> None:
        """Ends the draw, and lets go of the camera."""
        draw, self._draw = self._draw, None
        if draw:
            draw.devices.close()

    @command
    def choose_game(self, game: GameName) -> None:
        """Changes the game, keeping the house rules."""
        self._game = replace(self._game, game=game)

    @command
    def set_rule(self, name: str, value: JsonValue) -> None:
        """Sets a house rule."""
        if name not in SETTINGS:
            raise BadInput(f"There is no house rule called {name!r}.")
        self._change_rules({name: value})

    @command
    def set_player_rule(self, name: str, player: str, value: str | int) -> None:
        """Sets one player's value of a house rule, such as their handicap or animal."""
        if name not in SETTINGS or not SETTINGS[name].type.endswith("per_player"):
            raise BadInput(f"There is no house rule called {name!r} for each player.")
        self._change_rules({name: {**getattr(self._game.rules, name), player: value}})

    @command
    def little_ones(self, on: bool) -> None:
        """Switches the gentler rules for small children on or off."""
        usual = {name: SETTINGS[name].default for name in (*LITTLE_ONES, "handicap_ms")}
        self._change_rules(dict(LITTLE_ONES) if on else usual)

    @command
    def usual_rules(self) -> None:
        """Puts every house rule back to its default."""
        self._game = replace(self._game, rules=Rules())

    @command
    def show_hints(self, on: bool) -> None:
        """Sets whether the scoreboard points out matches."""
        self._hints = on

    @command
    def starts_mid_game(self, on: bool) -> None:
        """Sets whether the video begins in the middle of a game."""
        self._game = replace(self._game, mid_game=on)

    @command
    def choose_dealer(self, player: str) -> None:
        """Names the dealer, and ends any draw."""
        self.close()
        self._game = replace(self._game, dealer=player)

    @command
    def draw_for_dealer(self, on: bool) -> None:
        """Starts or ends the draw for the dealer."""
        self.close()
        if on and self._new_draw:
            self._draw = self._new_draw()

    @command
    def start(self) -> None:
        """Starts the game."""
        self._start(self._game, self._hints)

    @command
    def back(self) -> None:
        """Goes back to the screen before."""
        self._back()

    def _change_rules(self, changes: dict[str, Any]) -> None:
        game = replace(self._game, rules=replace(self._game.rules, **changes))
        if game.menagerie and game.words != self._game.words:
            check_words(game.words, self._speech_engine())
        self._game = game
