"""The game log: JSON Lines to the rules' values, and back. Every fault in what is read raises `BadInput`."""

from snapref.formats.log.games import Overrides, make_game
from snapref.formats.log.observations import parse_observation
from snapref.formats.log.reading import GameLog, parse_log, read_log, read_stream
from snapref.formats.log.writing import to_json, to_record

__all__ = [
    "GameLog",
    "Overrides",
    "make_game",
    "parse_log",
    "parse_observation",
    "read_log",
    "read_stream",
    "to_json",
    "to_record",
]
