"""The fields of log lines as people type them, and one-line messages for those that cannot be read."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError, ValidationInfo

from snapref.errors import BadInput
from snapref.formats.forgiving import WholeNumber
from snapref.rules import Card, RuleError
from snapref.rules.errors import unknown
from snapref.rules.names import fold
from snapref.rules.settings import MAX_CARDS

VERSION = 1
"""Of the log's format. A game line without one is version 1."""
MISSPELT = 0.8
"""How alike, from 0 to 1, an unknown key and a missing one must be to count as a slip; "rule" and "rules" are 0.89."""

_Model = TypeVar("_Model", bound="Fields")


class Fields(BaseModel):
    """The fields of one type of line. Each description finishes the sentence "give ..."."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


def find_player(name: object, players: Collection[str]) -> str:
    """Returns the player who has this name, whatever its letter case and spacing, or raises `RuleError`."""
    if isinstance(name, str) and name in players:
        return name
    if name is None:
        raise RuleError(f"a player must be named; use one of: {', '.join(players)}")
    for player in players:
        if isinstance(name, str | int) and fold(player) == fold(str(name)):
            return player
    raise RuleError(unknown("player", name, players))


def _player(name: object, info: ValidationInfo) -> str:
    return find_player(name, info.context or ())


def _player_or_none(name: object, info: ValidationInfo) -> str | None:
    return None if name is None else _player(name, info)


def _card(text: object) -> Card | None:
    """A Joker is no card to the rules, so it reads as unread."""
    if text is None or (isinstance(text, str) and fold(text) == "joker"):
        return None
    return Card.parse(str(text))


Player = Annotated[str, PlainValidator(_player)]
PlayerOrNone = Annotated[str | None, PlainValidator(_player_or_none)]
CardOrNone = Annotated[Card | None, PlainValidator(_card)]
Cards = Annotated[tuple[CardOrNone, ...], Field(max_length=MAX_CARDS)]
Count = Annotated[WholeNumber, Field(ge=0, le=MAX_CARDS)]


def read_fields(model: type[_Model], record: Mapping[str, Any], players: Collection[str] = ()) -> _Model:
    """Checks a line's fields against a model, and raises `BadInput` for the first that does not fit.

    Unknown keys are skipped, unless one looks like a slip for a key that is missing.
    """
    check_spelling(record, _keys_of(model))
    try:
        return model.model_validate(record, context=players)
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])
        if isinstance(cause := fault.get("ctx", {}).get("error"), RuleError):
            raise BadInput(f"key {key!r}: {cause}") from None
        problem = f"cannot be {shown(record[key])}" if key in record else "is missing"
        raise BadInput(f"key {key!r} {problem}; give {model.model_fields[key].description}") from None


@lru_cache(maxsize=32)
def _keys_of(model: type[Fields]) -> frozenset[str]:
    return frozenset(("type", *model.model_fields))


def check_spelling(given: Iterable[str], known: frozenset[str]) -> None:
    """Raises `BadInput` if an unknown key is nearly one of the known keys that were not given."""
    keys = set(given)
    for key in sorted(keys - known):
        if meant := _meant_by(key[:40], known - keys):
            raise BadInput(f"unknown key {key[:40]!r}; did you mean {meant!r}?")


@lru_cache(maxsize=256)
def _meant_by(key: str, missing: frozenset[str]) -> str | None:
    """Keys as short as `id` are left out, as too many words are nearly them."""
    candidates = sorted(each for each in missing if len(each) > 3)
    swapped = [each for each in candidates if sorted(each) == sorted(key)]
    return next(iter(swapped or get_close_matches(key, candidates, n=1, cutoff=MISSPELT)), None)


def shown(value: object) -> str:
    """Returns a value as an error message quotes it: short, and with JSON's words for null, true and false."""
    text = {"None": "null", "True": "true", "False": "false"}.get(repr(value), repr(value))
    return text if len(text) <= 40 else f"{text[:37]}..."
