"""The choice of game, house rules and dealer, as the page shows it."""

from collections.abc import Collection, Mapping
from typing import TypedDict

from snapref.messages import SETTING_LABELS, how_to_play, title
from snapref.messages.instructions import GAME_LABELS
from snapref.rules import LITTLE_ONES, NOISES, SETTINGS, Game, Setting
from snapref.rules.settings import VariantName
from snapref.rules.variants import SOLO_VARIANTS
from snapref.screen.views.pictures import PictureShape, shape_of
from snapref.screen.views.problems import ProblemView, problems_view
from snapref.setup.dealer_draw import DealerDraw


class _DrawnCard(TypedDict):
    player: str
    card: str


class _DrawView(TypedDict):
    picture: PictureShape | None
    problems: list[ProblemView]
    cards: list[_DrawnCard]
    waiting: tuple[str, ...]
    again: bool
    dealer: str | None
    ready: bool


class GameTile(TypedDict):
    """One of the games that the lobby offers."""

    name: str
    title: str
    line: str
    also_called: tuple[str, ...]
    chosen: bool
    possible: bool


class LobbyView(TypedDict):
    """All that the page needs to draw the lobby."""

    live: bool
    """False when the game is one in a video."""
    game: str
    title: str
    players: tuple[str, ...]
    dealer: str
    first: str
    hands: list[int]
    leftovers: int
    mid_game: bool
    hints: bool
    little_ones: bool
    tiles: list[GameTile]
    everybody: tuple[str, ...]
    """Those at the table. Only one of them is among the players of a game against the robot."""
    animals: list[str]
    """Everybody's."""
    all_animals: list[str]
    settings: list[dict[str, object]]
    """For each house rule of this game: the fields of its `Setting` and of its label, and its value."""
    how_to_play: list[str]
    draw: _DrawView | None


TILES: Mapping[str, VariantName] = {
    "snap": "own",
    "one_pile": "single",
    "slapjack": "slapjack",
    "ratscrew": "ratscrew",
    "beggar": "beggar",
}
"""The variant that each of the lobby's games stands for."""


def lobby_view(
    game: Game, family: Game, draw: DealerDraw | None, *, live: bool, hints: bool, buzzers: Collection[str] = ()
) -> LobbyView:
    """The game as it is set at this moment, the same for all at the table, and any draw for the dealer."""
    hands, centre = game.deal()
    return {
        "live": live,
        "game": game.game,
        "title": title(game),
        "players": game.players,
        "dealer": game.dealer,
        "first": game.clockwise_after(game.dealer)[0],
        "hands": [hands[name] for name in game.players],
        "leftovers": len(centre),
        "mid_game": game.mid_game,
        "hints": hints,
        "little_ones": all(getattr(game.rules, name) == value for name, value in LITTLE_ONES.items()),
        "tiles": [_tile(game, family, name, variant) for name, variant in TILES.items()],
        "everybody": family.players,
        "animals": list(family.animals.values()),
        "all_animals": list(NOISES),
        "settings": [_setting_view(game, setting) for setting in SETTINGS.values() if _applies(game, setting)],
        "how_to_play": how_to_play(game, buzzers),
        "draw": _draw_view(draw) if draw else None,
    }


def _applies(game: Game, setting: Setting) -> bool:
    if setting.name in ("piles", "animals", "robot_seed"):  # The tiles and the animals have places of their own.
        return False
    for_one = setting.name == "points"
    for_several = setting.name in ("handicap_ms", "ages", "auto_handicap", "penalty")
    return game.variant in setting.variants and not (for_several if game.solo else for_one)


def _tile(game: Game, family: Game, name: str, variant: VariantName) -> GameTile:
    label, possible = GAME_LABELS[variant], len(family.players) > 1 or variant in SOLO_VARIANTS
    return GameTile(
        name=name,
        title=label.title,
        line=label.line,
        also_called=label.also_called,
        chosen=game.variant == variant,
        possible=possible,
    )


def _setting_view(game: Game, setting: Setting) -> dict[str, object]:
    in_effect = {"deck": game.deck}
    value = in_effect.get(setting.name, game.setting(setting.name))
    if isinstance(value, dict):
        value = [value.get(name, 0) for name in game.players]
    label = SETTING_LABELS[setting.name]
    return {**vars(setting), **vars(label), "choices": list(label.choices.items()), "value": value}


def _draw_view(draw: DealerDraw) -> _DrawView:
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
