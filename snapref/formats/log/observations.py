"""Reading the lines that are observations."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictStr

from snapref import rules
from snapref.errors import BadInput
from snapref.formats.forgiving import Number, tidy_key, tidy_keys
from snapref.formats.log.fields import (
    CardOrNone,
    Cards,
    Count,
    Fields,
    Player,
    PlayerOrNone,
    check_spelling,
    read_fields,
)
from snapref.rules import Game, Observation
from snapref.rules.errors import unknown
from snapref.rules.matches import tidy_words
from snapref.rules.settings import MAX_CARDS

EARLIEST_T = -60.0
"""Seconds. A sound may be stamped a little before the first picture."""
LATEST_T = 1e10
"""Seconds. Leaves room for Unix times."""
MAX_POTS = 200

_Id = StrictStr | int
_Words = Annotated[str, Field(max_length=200), AfterValidator(tidy_words)]
_Source = Annotated[str, PlainValidator(lambda source: "seen" if tidy_key(str(source)) == "seen" else "tapped")]
_Reason = Annotated[str, Field(max_length=200), AfterValidator(str.strip)]

_PLAYER = "a player's name"
_PLAYER_OR_NULL = "a player's name, or null"
_CARD = 'a card such as "10H", or null if it is unread'
_WORDS = 'the words that were called, such as "snap"'
_COUNTS = f'a number from 0 to {MAX_CARDS} for some players, as in {{"north":3}}'
_SWITCH = "true or false"


class _Timed(Fields):
    t: Number = Field(ge=EARLIEST_T, le=LATEST_T, description="the seconds since the recording began, such as 2.5")
    id: _Id | None = Field(None, description="a whole number or a text")


class _Turnover(_Timed):
    player: Player = Field(description=_PLAYER)


class _Flip(_Turnover):
    card: CardOrNone = Field(description=_CARD)
    tapped: bool = Field(False, description=_SWITCH)


class _Claim(_Timed):
    player: PlayerOrNone = Field(description=_PLAYER_OR_NULL)
    sigma_ms: Number | None = Field(None, description="a number of milliseconds")
    tapped: bool = Field(False, description=_SWITCH)


class _Call(_Claim):
    words: _Words = Field(description=_WORDS)
    buzzer: bool = Field(False, description=_SWITCH)


class _Slap(_Claim):
    bottom: Annotated[bool, BeforeValidator(lambda mark: mark or False)] = Field(False, description=_SWITCH)


class _Answer(_Timed):
    player: PlayerOrNone = Field(description=_PLAYER_OR_NULL)
    source: _Source = "tapped"


class _Hover(_Timed):
    player: PlayerOrNone = None


class _Pause(_Timed):
    reason: _Reason | None = Field(None, description='a short text, such as "camera"')


class _Recount(_Timed):
    draw: dict[Player, Count] | None = Field(None, description=_COUNTS)
    cards: dict[Player, Count] | None = Field(None, description=_COUNTS)
    piles: dict[Player, Cards] | None = Field(None, description='lists of cards, as in {"north":[null,"4H"]}')
    pots: tuple[Cards, ...] | None = Field(
        None, max_length=MAX_POTS, description=f'up to {MAX_POTS} lists of cards, as in [["4H"]]'
    )
    centre: Cards | None = Field(None, description='a list of cards, as in [null,"4H"]')
    turn: PlayerOrNone = None
    keeps_total: bool = Field(False, description=_SWITCH)
    source: _Source = "tapped"


class _Pack(_Timed):
    cards: Literal["ranks", "pictures"] | None = Field(None, description='"ranks" or "pictures"')
    size: Annotated[Count, Field(ge=2)] | None = Field(None, description=f"a number of cards from 2 to {MAX_CARDS}")
    slap: CardOrNone = None
    source: _Source = "tapped"


class _Correction(_Timed):
    of: Annotated[tuple[_Id, ...], BeforeValidator(lambda ids: ids if isinstance(ids, list | tuple) else [ids])] = (
        Field(description="the id of an observation, or a list of ids")
    )
    cancel: bool = Field(False, description=_SWITCH)
    card: CardOrNone = None
    player: PlayerOrNone = None
    words: _Words = Field("", description=_WORDS)
    source: _Source = "tapped"


_TYPES: Mapping[str, tuple[type[Fields], Callable[..., Observation]]] = {
    "flip": (_Flip, rules.Flip),
    "call": (_Call, rules.Call),
    "slap": (_Slap, rules.Slap),
    "turnover": (_Turnover, rules.Turnover),
    "answer": (_Answer, rules.Answer),
    "tick": (_Timed, rules.Tick),
    "hover": (_Hover, rules.Hover),
    "pause": (_Pause, rules.Pause),
    "resume": (_Pause, rules.Resume),
    "recount": (_Recount, rules.Recount),
    "pack": (_Pack, rules.Pack),
    "correction": (_Correction, rules.Correction),
}
_NULL_MEANS_SOMETHING = ("player", "card")


def type_of(record: Mapping[str, Any]) -> str:
    """Returns the `type` of a line whose keys are already tidy."""
    if "type" not in record:
        check_spelling(record, frozenset(("type",)))
        raise BadInput('key \'type\' is missing; say what the line is, as in "type":"flip"')
    return tidy_key(str(record["type"])[:40])


def parse_observation(record: Mapping[str, Any], game: Game) -> Observation:
    """Builds an observation from the fields of its line, or raises `BadInput`."""
    record = tidy_keys(record)
    kind = type_of(record)
    if kind not in _TYPES:
        raise BadInput(f"key 'type': {unknown('type', kind, ('game', *_TYPES))}")
    model, make = _TYPES[kind]
    fields = read_fields(model, record, game.claimants if kind in ("call", "slap", "correction") else game.players)
    given = {key: getattr(fields, key) for key in fields.model_fields_set}
    if kind == "correction" and not (given.get("cancel") or given.keys() & {"card", "player", "words"}):
        raise BadInput('this correction changes nothing; give "cancel":true, or a new card, player or words')
    return make(**{key: value for key, value in given.items() if value is not None or key in _NULL_MEANS_SOMETHING})
