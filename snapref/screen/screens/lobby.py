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
    Rules,
    fold,
)
from snapref.rules.variants import SOLO_VARIANTS
from snapref.screen.screens.base import Screen, command
from snapref.screen.views.lobby import TILES, LobbyView, lobby_view
from snapref.screen.views.pictures import Picture, picture_of
from snapref.setup.dealer_draw import DealerDraw
from snapref.setup.preferences import prefer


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
        alone: str | None = None,
        buzzers: tuple[str, ...] = (),
    ) -> None:
        """`draw` opens the camera to draw for the dealer. There is none when the game is one in a video.

        `game` is for everybody at the table, and `alone` is the one of them who plays the robot by themselves.
        """
        self._game = game
        self._alone = alone
        self._hints, self._buzzers = hints, buzzers
        self._start = start
        self._speech_engine = speech_engine
        self._back = back
        self._new_draw = draw
        self._draw: DealerDraw | None = None

    def view(self) -> LobbyView:
        """The game, its house rules and the deal."""
        return lobby_view(
            self._to_play(),
            self._game,
            self._draw,
            live=self._new_draw is not None,
            hints=self._hints,
            buzzers=self._buzzers,
        )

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
    def choose_game(self, game: str) -> None:
        """Changes to the game on one of the tiles, keeping the house rules."""
        if game not in TILES:
            raise BadInput(f"There is no game called {game!r}.")
        variant = TILES[game]
        if variant == "own" or variant == "single":
            self._set(replace(self._game, game="snap", rules=replace(self._game.rules, piles=variant)))
        else:
            self._set(replace(self._game, game=variant))

    @command
    def claim_by(self, slap: bool, shout: bool) -> None:
        """Sets how a match is claimed in one-pile Snap."""
        self._change_rules({"slap": slap, "say_snap": shout})

    @command
    def choose_animal(self, player: str, animal: str) -> None:
        """Gives a player an animal. Whoever had it gets this player's old one."""
        self._game.check_player(player)
        animals = self._game.animals
        swapped = {name: animals[player] if each == fold(animal) else each for name, each in animals.items()}
        self._change_rules({"animals": swapped | {player: animal}})

    @command
    def play_alone(self, player: str | None) -> None:
        """Names the one who plays the robot by themselves, or with None has everybody play."""
        self.close()
        if player is not None:
            self._game.check_player(player)
            if self._game.variant not in SOLO_VARIANTS:
                self.choose_game("one_pile")
            if self._game.rules.robot == "none":
                self._change_rules({"robot": "follow"})
        self._alone = player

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
        usual = {name: SETTINGS[name].default for name in (*LITTLE_ONES, "ages")}
        self._change_rules({**LITTLE_ONES, "handicap_ms": {}} if on else usual)
        if on and not (self._game.variant == "single" and self._game.rules.piles == "single"):
            self.choose_game("one_pile")
            self.claim_by(slap=True, shout=False)

    @command
    def usual_rules(self) -> None:
        """Puts every house rule back to its default. The game, the animals and the robot stay."""
        kept = {name: getattr(self._game.rules, name) for name in ("piles", "animals", "robot")}
        self._game = replace(self._game, rules=Rules(**kept))

    @command
    def show_hints(self, on: bool) -> None:
        """Sets whether the scoreboard points out matches."""
        self._hints = on
        prefer(hints=on)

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
        self._start(self._to_play(), self._hints)

    @command
    def back(self) -> None:
        """Goes back to the screen before."""
        self._back()

    def _change_rules(self, changes: dict[str, Any]) -> None:
        self._set(replace(self._game, rules=replace(self._game.rules, **changes)))

    def _set(self, game: Game) -> None:
        """Takes a change, unless it cannot be heard or played. With no robot, everybody plays again."""
        if game.menagerie and game.words != self._game.words:
            check_words(game.words, self._speech_engine())
        alone = self._alone if game.robot and game.variant in SOLO_VARIANTS else None
        self._game, self._alone = game, alone

    def _to_play(self) -> Game:
        if self._alone is None:
            return self._game
        animals = {self._alone: self._game.animals[self._alone]}
        rules = replace(self._game.rules, animals=animals, handicap_ms={}, ages={})
        return replace(self._game, players=(self._alone,), dealer=self._alone, rules=rules)
