"""Reading whole logs, as programs write them and as people type and save them."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, Any

from pydantic import TypeAdapter, ValidationError

from snapref.errors import BadInput
from snapref.formats.forgiving import tidy_keys
from snapref.formats.log.games import Overrides, make_game
from snapref.formats.log.observations import parse_observation, type_of
from snapref.formats.text import decode, read_bytes, within_limit
from snapref.rules import Correction, Game, Id, Line, Notice, Observation, Output, Retract, Ruling, standing_rulings

MAX_BYTES = 128 * 1024 * 1024
MAX_LINE_LENGTH = 256 * 1024
MAX_NESTING = 32
MAX_PER_SECOND = 1000
"""Observations within one second. The rules look ahead from each claim, so this bounds the work for each line."""

_WHAT = "a game log"
_OUTPUTS: Mapping[str, type[Output]] = {"ruling": Ruling, "retract": Retract, "notice": Notice}
_TOO_DEEP = f"brackets are nested more than {MAX_NESTING} deep; check that this is a game log"

Warn = Callable[[str], None]


@dataclass(frozen=True)
class GameLog:
    """One game of a log."""

    game: Game
    lines: tuple[Line, ...]
    """As they stand in the log, from the game line on, less the state lines."""

    @property
    def observations(self) -> tuple[Observation, ...]:
        """The lines that decide the game, in the order of the log."""
        return tuple(line for line in self.lines if isinstance(line, Observation))

    @property
    def ruled(self) -> tuple[Ruling, ...]:
        """The rulings that the log says were given, less those that it retracts."""
        return tuple(standing_rulings(self.lines))


def read_log(path: Path, overrides: Overrides | None = None, warn: Warn | None = None) -> list[GameLog]:
    """Reads every game in a file; there is at least one. `warn` is told of faults that can be passed over."""
    return parse_log(decode(read_bytes(path, _WHAT, MAX_BYTES), str(path), _WHAT), str(path), overrides, warn)


def read_stream(
    stream: IO[bytes], name: str, overrides: Overrides | None = None, warn: Warn | None = None
) -> list[GameLog]:
    """Reads every game from a stream, such as standard input, that error messages call `name`."""
    data = within_limit(stream.read(MAX_BYTES + 1), name, _WHAT, MAX_BYTES)
    return parse_log(decode(data, name, _WHAT), name, overrides, warn)


def parse_log(text: str, name: str, overrides: Overrides | None = None, warn: Warn | None = None) -> list[GameLog]:
    """Reads every game from a text that error messages call `name`."""
    warn = warn or (lambda message: None)
    games: list[_Draft] = []
    for number, line, unfinished in _numbered(text):
        try:
            if (record := _parse_line(line, may_be_torn=unfinished and bool(games))) is None:
                warn(f"{name}, line {number}: the last line is cut off, so it is left out")
            elif type_of(record) == "game":
                game = make_game(record, overrides)
                games.append(_Draft(game, [game]))
            elif games:
                games[-1].add(record, number)
            elif type_of(record) not in (*_OUTPUTS, "state"):
                raise BadInput('no game has begun; start with a line like {"type":"game","players":["north","south"]}')
        except BadInput as error:
            raise BadInput(f"{name}, line {number}: {error}") from None
    if not games:
        raise BadInput(
            f'{name}: holds no game; a log starts with a line like {{"type":"game","players":["north","south"]}}'
        )
    for draft in games:
        for doubt in draft.doubts():
            warn(f"{name}, {doubt}")
    return [GameLog(draft.game, tuple(draft.lines)) for draft in games]


@dataclass
class _Draft:
    game: Game
    lines: list[Line]
    per_second: Counter[int] = field(default_factory=Counter)
    ids: Counter[Id | None] = field(default_factory=Counter)
    corrections: list[tuple[int, Correction]] = field(default_factory=list)

    def add(self, record: dict[str, Any], number: int) -> None:
        kind = type_of(record)
        if kind in _OUTPUTS:
            self.lines += _read_output(kind, record)
        elif kind != "state":
            self._observe(parse_observation(record, self.game), number)

    def _observe(self, observation: Observation, number: int) -> None:
        self.lines.append(observation)
        self.ids[observation.id] += 1
        if isinstance(observation, Correction):
            self.corrections.append((number, observation))
            return
        second = observation.ms // 1000
        self.per_second[second] += 1
        if self.per_second[second] > MAX_PER_SECOND:
            raise BadInput(f"more than {MAX_PER_SECOND} observations in one second; check that 't' counts seconds")

    def doubts(self) -> Iterator[str]:
        for number, correction in self.corrections:
            for target in correction.of:
                if (found := self.ids[target]) != 1:
                    effect = f"{found} observations have, and changes them all" if found else "no observation has"
                    yield f"line {number}: this correction names the id {str(target)[:40]!r}, which {effect}"


def _numbered(text: str) -> Iterator[tuple[int, str, bool]]:
    """The lines that hold something, and whether each is the last. A crash can leave zeros at a file's end."""
    lines = text.rstrip("\0").rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").strip():
            yield number, line, number == len(lines)


def _parse_line(line: str, may_be_torn: bool) -> dict[str, Any] | None:
    """None for a last line that stops before its end."""
    if len(line) > MAX_LINE_LENGTH:
        raise BadInput(f"longer than {MAX_LINE_LENGTH:,} characters; put each observation on a line of its own")
    try:
        record = _DECODER.decode(line)
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if may_be_torn and _is_torn(line, error):
            return None
        raise BadInput(
            f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}); {_remedy(line)}"
        ) from None
    except BadInput:
        raise
    except ValueError:
        raise BadInput("a number has too many digits; shorten it") from None
    if not isinstance(record, dict):
        raise BadInput(f"not a JSON object; {_remedy(line)}")
    if line.count("[") + line.count("{") > MAX_NESTING and _is_deeper(record, MAX_NESTING):
        raise BadInput(_TOO_DEEP)
    return tidy_keys(record)


def _is_torn(line: str, error: json.JSONDecodeError) -> bool:
    """Sound JSON as far as it goes: a mistake in a whole line is not passed over."""
    rest = line[error.pos :]
    return line.startswith("{") and (error.msg.startswith("Unterminated string") or not set(rest) & set("{},:"))


def _remedy(line: str) -> str:
    if set(line) & set("\u2018\u2019\u201c\u201d\u201e") or "{'" in line:
        return 'type straight double quotes (") round keys and text'
    if line.startswith(("#", "//", "```")):
        return "a log has no comments, so take this line out"
    if line.startswith("["):
        return "a log is not a list, so write each object on a line of its own, with no brackets round them"
    if "\0" in line:
        return "save the file as UTF-8"
    return 'write one whole object on each line, such as {"t":1.0,"type":"flip","player":"north","card":"7H"}'


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInput(f"key {key[:40]!r} is given twice; keep one")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(each, levels - 1) for each in inside)


def _read_output(kind: str, record: dict[str, Any]) -> list[Output]:
    """Judging never depends on these lines, so one that cannot be read is skipped."""
    try:
        return [_adapter(kind).validate_python(_without_codes(record))]
    except ValidationError:
        return []


def _without_codes(record: dict[str, Any]) -> dict[str, Any]:
    """A log holds words, never the rules' codes, so keys with their names are unknown keys like any other."""
    kept = {key: value for key, value in record.items() if key not in ("why", "todo")}
    return {key: _without_codes(value) if isinstance(value, dict) else value for key, value in kept.items()}


@cache
def _adapter(kind: str) -> TypeAdapter[Output]:
    return TypeAdapter(_OUTPUTS[kind])
