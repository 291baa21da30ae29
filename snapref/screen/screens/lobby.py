"""Choosing the game, its house rules and the dealer."""

from collections.abc import Callable
from dataclasses import replace

from pydantic import JsonValue

from snapref.errors import BadInput
from snapref.hearing import check_words, choose_engine
from snapref.messages import SETTING_LABELS, how_to_play
from snapref.rules import (
    GROWN_UP_HANDICAP_MS,
    LITTLE_ONES,
    NOISES,
    SETTINGS,
    Game,
    GameName,
    Rules,
    Setting,
)
from snapref.screen.screens.base import Screen, View, command
from snapref.screen.views.pictures import Picture, picture_of, shape_of
from snapref.screen.views.problems import problems_view
from snapref.screen.views.wording import title
from snapref.setup.dealer_draw import DealerDraw


class Lobby(Screen):
    name = "lobby"

    def __init__(
        self,
        game: Game,
        start: Callable[[Game, bool], None],
        *,
        hints: bool = False,
        back: Callable[[], None],
        draw: Callable[[], DealerDraw] | None = None,
    ) -> None:
        """With no way to `draw` for the dealer, the game is one that was filmed."""
        self._game = game
        self._hints = hints
        self._start = start
        self._back = back
        self._new_draw = draw
        self._draw: DealerDraw | None = None

    def view(self) -> View:
        game = self._game
        hands, centre = game.deal()
        return {
            "live": self._new_draw is not None,
            "game": game.game,
            "title": title(game),
            "players": game.players,
            "dealer": game.dealer,
            "first": game.clockwise_after(game.dealer)[0],
            "hands": [hands[name] for name in game.players],
            "leftovers": len(centre),
            "mid_game": game.mid_game,
            "hints": self._hints,
            "little_ones": all(getattr(game.rules, name) == value for name, value in LITTLE_ONES.items()),
            "grown_up_ms": GROWN_UP_HANDICAP_MS,
            "animals": list(NOISES),
            "settings": [self._setting_view(setting) for setting in SETTINGS.values() if self._applies(setting)],
            "how_to_play": list(how_to_play(game)),
            "draw": self._draw and _draw_view(self._draw),
        }

    def tick(self, watched: bool) -> None:
        if self._draw and self._draw.step.dealer:
            self._game = replace(self._game, dealer=self._draw.step.dealer)
        if not watched:
            self.close()

    def picture(self) -> Picture | None:
        draw = self._draw
        return picture_of(draw.devices.frame if draw else None)

    def close(self) -> None:
        draw, self._draw = self._draw, None
        if draw:
            draw.devices.close()

    @command
    def choose_game(self, game: GameName) -> None:
        self._game = replace(self._game, game=game)

    @command
    def set_rule(self, name: str, value: JsonValue) -> None:
        if name not in SETTINGS:
            raise BadInput(f"There is no house rule called {name!r}.")
        self._change_rules({name: value})

    @command
    def set_player_rule(self, name: str, player: str, value: str | int) -> None:
        if name not in SETTINGS or not SETTINGS[name].type.endswith("per_player"):
            raise BadInput(f"There is no house rule called {name!r} for each player.")
        self._change_rules({name: {**getattr(self._game.rules, name), player: value}})

    @command
    def little_ones(self, on: bool) -> None:
        usual = {name: SETTINGS[name].default for name in (*LITTLE_ONES, "handicap_ms")}
        self._change_rules(dict(LITTLE_ONES) if on else usual)

    @command
    def usual_rules(self) -> None:
        self._game = replace(self._game, rules=Rules())

    @command
    def show_hints(self, on: bool) -> None:
        self._hints = on

    @command
    def starts_mid_game(self, on: bool) -> None:
        self._game = replace(self._game, mid_game=on)

    @command
    def choose_dealer(self, player: str) -> None:
        self.close()
        self._game = replace(self._game, dealer=player)

    @command
    def draw_for_dealer(self, on: bool) -> None:
        self.close()
        if on and self._new_draw:
            self._draw = self._new_draw()

    @command
    def start(self) -> None:
        self._start(self._game, self._hints)

    @command
    def back(self) -> None:
        self._back()

    def _change_rules(self, changes: View) -> None:
        game = replace(self._game, rules=replace(self._game.rules, **changes))
        if game.menagerie and game.words != self._game.words:
            check_words(game.words, choose_engine())
        self._game = game

    def _applies(self, setting: Setting) -> bool:
        return self._game.variant in setting.variants and (setting.name != "animals" or self._game.menagerie)

    def _setting_view(self, setting: Setting) -> View:
        game = self._game
        in_effect = {"deck": game.deck, "animals": game.animals}
        value = in_effect.get(setting.name, getattr(game.rules, setting.name))
        if isinstance(value, dict):
            value = [value.get(name, 0) for name in game.players]
        label = SETTING_LABELS[setting.name]
        return {**vars(setting), **vars(label), "choices": list(label.choices.items()), "value": value}


def _draw_view(draw: DealerDraw) -> View:
    step = draw.step
    return {
        "picture": shape_of(draw.devices.frame),
        "problems": problems_view(draw.devices.problems()),
        "cards": [{"player": name, "card": str(card)} for name, card in step.cards.items()],
        "waiting": step.waiting,
        "again": step.again,
        "dealer": step.dealer,
        "ready": step.table.ready,
    }
