"""Any line of the log as JSON."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from snapref.formats.log.fields import VERSION
from snapref.messages import in_english
from snapref.rules import KEEP, Card, Game, Line, Notice, Observation, Retract, Ruling, State

_HAS_PLAYER = ("win", "miscall", "out", "game_over")
_HAS_CARDS = ("win", "miscall", "tie", "redeal")
_WRITTEN_WHEN_NULL = ("player", "card")


def to_json(line: Line) -> str:
    """Returns a line as JSON text, in ASCII and with no newline."""
    return json.dumps(to_record(line), separators=(",", ":"))


def to_record(line: Line) -> dict[str, Any]:
    """Returns a line as the plain values that JSON can hold, with its reasons in English."""
    line = in_english(line)
    match line:
        case Game():
            return _game(line)
        case State():
            return _state(line)
        case Ruling():
            return {"t": line.t, "type": "ruling", **_decision(line), **_explanation(line)}
        case Retract():
            return {"t": line.t, "type": "retract", "ruling": {"t": line.ruling.t, **_decision(line.ruling)}}
        case Notice():
            return {"t": line.t, "type": "notice", "kind": line.kind, **_given(player=line.player), "text": line.text}
        case _:
            return _observation(line)


def _game(game: Game) -> dict[str, Any]:
    return {
        "type": "game",
        "version": VERSION,
        "game": game.game,
        "players": list(game.players),
        "dealer": game.dealer,
        "rules": _plain(game.rules.changed),
        **_given(hands=game.hands, centre=game.centre, mid_game=game.mid_game or None),
    }


def _state(state: State) -> dict[str, Any]:
    counted = None not in state.draw.values()
    return {
        "type": "state",
        "cards": state.cards,
        "pots": [len(pot) if counted else None for pot in state.pots],
        "centre": state.centre_size if counted else None,
        "turn": state.turn,
    }


def _decision(ruling: Ruling) -> dict[str, Any]:
    return {
        "kind": ruling.kind,
        **({"player": ruling.player} if ruling.kind in _HAS_PLAYER else {}),
        **({"cards": ruling.cards} if ruling.kind in _HAS_CARDS else {}),
        **_given(players=ruling.players or None),
    }


def _explanation(ruling: Ruling) -> dict[str, Any]:
    return _given(reason=ruling.reason, next=ruling.next, claims=ruling.claims or None, reaction_ms=ruling.reaction_ms)


def _observation(observation: Observation) -> dict[str, Any]:
    record: dict[str, Any] = {"t": float(observation.t), "type": type(observation).__name__.lower()}
    for field in fields(observation):
        value = getattr(observation, field.name)
        unsaid = (
            value is KEEP or value is False or value == {} or (value is None and field.name not in _WRITTEN_WHEN_NULL)
        )
        if field.name not in ("t", "id") and not unsaid:
            record[field.name] = _plain(value)
    return record | _given(id=observation.id)


def _given(**values: object) -> dict[str, Any]:
    return {key: _plain(value) for key, value in values.items() if value is not None}


def _plain(value: object) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return json.loads(str(value).lower())  # a NumPy number or truth value from one of the senses
