"""Reading the `game` line, and the settings that the command line lays over it."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from snapref.errors import BadInput
from snapref.formats.forgiving import tidy_key, tidy_keys
from snapref.formats.log.fields import (
    VERSION,
    Cards,
    Count,
    Fields,
    find_player,
    read_fields,
    shown,
)
from snapref.formats.log.writing import to_record
from snapref.formats.versions import check_version
from snapref.rules import GAMES, SETTINGS, Game, GameName, RuleError, Rules, Setting
from snapref.rules.errors import unknown
from snapref.rules.names import check_players

_SWITCHES = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_Name = Annotated[
    str, BeforeValidator(lambda name: str(name) if type(name) is int else name), AfterValidator(str.strip)
]


class _GameLine(Fields):
    version: int = Field(VERSION, ge=1, description=f"{VERSION}, or leave it out")
    game: str = Field("snap", description='"snap", "slapjack", "ratscrew" or "beggar"')
    players: tuple[_Name, ...] = Field(description='a list of names, clockwise, such as ["north","south"]')
    dealer: _Name | None = Field(None, description="a player's name")
    rules: dict[str, Any] | None = Field(None, description='settings, as in {"tie_ms":50}')
    hands: dict[str, Count] | None = Field(None, description='every player\'s number of cards, as in {"north":3}')
    centre: Cards | None = Field(None, description='a list of cards, bottom first, such as ["4H"]')
    mid_game: bool = Field(False, description="true or false")


@dataclass(frozen=True)
class Overrides:
    """What `--game`, `--rule` and `--dealer` say. Values in `rules` may still be as typed."""

    game: str | None = None
    rules: Mapping[str, object] = field(default_factory=dict)
    dealer: str | None = None

    @staticmethod
    def parse(game: str | None, rules: Iterable[str], dealer: str | None) -> "Overrides":
        """Reads the flags as typed, checking all that can be checked before the players are known."""
        try:
            name = None if game is None else _game_name(game)
        except RuleError as error:
            raise BadInput(f"--game: {error}") from None
        return Overrides(name, dict(map(_parse_rule, rules)), dealer)

    def new_game(self, players: Sequence[str], mid_game: bool = False) -> Game:
        """Returns a game for these players, which is Snap by the usual rules but for what the flags say."""
        return make_game({"players": list(players), "mid_game": mid_game}, self)

    def apply(self, game: Game) -> Game:
        """Returns the game as the flags change it."""
        return make_game(to_record(game), self)


def make_game(record: Mapping[str, Any], overrides: Overrides | None = None) -> Game:
    """Builds a game from the fields of a `game` line, with any flags laid over them."""
    overrides, record = overrides or Overrides(), tidy_keys(record)
    check_version(record.get("version"), VERSION)
    line = read_fields(_GameLine, record)
    players, dealer = line.players, overrides.dealer or line.dealer
    try:
        check_players(players)
        settings = tidy_keys(line.rules or {}) | tidy_keys(overrides.rules)
        rules = Rules(**{name: _read_setting(_setting(name), value, players) for name, value in settings.items()})
        hands = None if line.hands is None else _by_player("key 'hands'", line.hands, players)
        dealer = _named("--dealer" if overrides.dealer else "key 'dealer'", dealer, players) if dealer else ""
        return Game(_game_name(overrides.game or line.game), players, dealer, rules, hands, line.centre, line.mid_game)
    except RuleError as error:
        raise BadInput(str(error)) from None


def _game_name(text: str) -> GameName:
    for name in GAMES:
        if name == tidy_key(text).replace("_", ""):
            return name
    raise RuleError(unknown("game", text, GAMES))


def _setting(name: str) -> Setting:
    if name not in SETTINGS:
        raise RuleError(unknown("setting", name, SETTINGS))
    return SETTINGS[name]


def _parse_rule(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    try:
        setting = _setting(tidy_key(key))
        if not equals:
            raise RuleError(f"no value is given; write {setting.name}=VALUE")
        if setting.per_player:
            return setting.name, value
        typed = _read_value(setting, value)
        setting.check(typed)
    except RuleError as error:
        raise BadInput(f"--rule {text[:60]}: {error}") from None
    return setting.name, typed


def _read_setting(setting: Setting, value: object, players: Sequence[str]) -> Any:
    if not setting.per_player:
        return _read_value(setting, value)
    where = f"setting {setting.name!r}"
    value = _split_per_player(value) if isinstance(value, str) else value
    if isinstance(value, list):
        if len(value) > len(players):
            raise RuleError(f"{where} has {len(value)} values for {len(players)} players; give one each, at most")
        value = dict(zip(players, value, strict=False))
    if not isinstance(value, Mapping):
        return {} if value is None else value
    return {player: _read_value(setting, each) for player, each in _by_player(where, value, players).items()}


def _split_per_player(text: str) -> object:
    """JSON, or `north:cow,south:dog`, or `cow,dog` in seat order."""
    if text.lstrip().startswith(("{", "[")):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise RuleError(f"{shown(text)} is not valid JSON; write NAME:VALUE,NAME:VALUE instead") from None
    parts = [part for part in text.split(",") if part.strip()]
    pairs = [re.fullmatch(r"(.*)[:=](.*)", part) for part in parts]
    return {pair[1]: pair[2] for pair in pairs if pair} if any(pairs) and all(pairs) else parts


def _read_value(setting: Setting, value: object) -> object:
    """The value that the text means. What cannot be read is passed on, for the setting to refuse."""
    if setting.type == "switch":
        return _SWITCHES.get(str(value).strip().lower(), value)
    if setting.type == "choice":
        return tidy_key(value.strip('"')) if isinstance(value, str) else value
    if setting.type == "word_per_player":
        return value.strip().lower() if isinstance(value, str) else value
    if isinstance(value, str):
        if setting.optional and value.strip().lower() in ("none", "null"):
            return None
        with suppress(ValueError):
            value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _named(where: str, name: object, players: Sequence[str]) -> str:
    try:
        return find_player(name, players)
    except RuleError as error:
        raise RuleError(f"{where}: {error}") from None


def _by_player(where: str, values: Mapping[str, Any], players: Sequence[str]) -> dict[str, Any]:
    return {_named(where, name, players): value for name, value in values.items()}
