"""The evidence log: every input of the arbiter as JSON Lines, from which a game can be judged again with no video.

docs/recordings.md defines the format. Every fault in what is read raises `BadInput`.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, NonNegativeInt, TypeAdapter, ValidationError

from calibration.table import Seat, Table
from snapref.arbiter.inputs import Input
from snapref.errors import BadInput
from snapref.formats.log import make_game, parse_log, parse_observation, to_json, to_record
from snapref.formats.text import decode, read_bytes, whole_json_lines
from snapref.formats.versions import check_version
from snapref.rules import Game, Line, Notice, Observation, RuleError

VERSION = 1
MAX_BYTES = 256 * 1024 * 1024
_WHAT = "an evidence log"
_NAMES = {kind: re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower() for kind in get_args(Input)}
_KINDS = {name: kind for kind, name in _NAMES.items()}
_LOG_LENGTH = re.compile(rb'"log_length":(\d+)\}$', re.MULTILINE)
_FINITE = ConfigDict(allow_inf_nan=False)


class EvidenceEntry(NamedTuple):
    """One input, with the number of lines in the game log after it, or None if it added none."""

    item: Input
    log_length: int | None


@dataclass(frozen=True)
class EvidenceRun:
    """The inputs that one arbiter took. A game has one run, and another for each time that it was resumed."""

    game: Game
    table: Table | None
    """Only its geometry. None if the seats were learned from play."""
    inputs: tuple[Input, ...] = ()
    lost: int = 0
    """How many of the last lines that the earlier runs give never reached the game log, because of a kill."""
    unexplained: tuple[Line, ...] = ()
    """The lines that the game log held when this run began, beyond those that the earlier runs give."""

    def starts_from(self, earlier: Sequence[Line]) -> list[Line]:
        """The lines that the game log held when this run began, given those that the earlier runs give."""
        return [*earlier[: max(0, len(earlier) - self.lost)], *self.unexplained]

    def after(self, log: Sequence[Line], explained: int) -> "EvidenceRun":
        """This run as the sequel of a game log, for whose first `explained` lines there is evidence."""
        return replace(self, lost=max(0, explained - len(log)), unexplained=tuple(log[explained:]))


class _Start(BaseModel):
    model_config = _FINITE

    version: int
    game: dict[str, Any]
    table: Table | None = None
    lost: NonNegativeInt = 0
    unexplained: tuple[dict[str, Any], ...] = ()


def geometry_of(table: Table | None) -> Table | None:
    """All that the arbiter needs of a table: no voices, files or devices."""
    if table is None:
        return None
    return Table(tuple(Seat(seat.name, seat.at, seat.pile) for seat in table.seats), table.centre)


def start_line(run: EvidenceRun, log_length: int | None = None) -> str:
    """The line that begins a run."""
    start = _Start(
        version=VERSION,
        game=to_record(run.game),
        table=geometry_of(run.table),
        lost=run.lost,
        unexplained=tuple(map(to_record, run.unexplained)),
    )
    return _line({"type": "start", **start.model_dump(mode="json", exclude_defaults=True)}, log_length)


def entry_line(item: Input, log_length: int | None = None) -> str:
    """The line for one input."""
    if isinstance(item, Observation | Notice):
        return _line(to_record(item), log_length)
    name = _NAMES[type(item)]
    return _line({"type": name, **_adapter(name).dump_python(item, mode="json")}, log_length)


def evidence_text(runs: Iterable[EvidenceRun]) -> str:
    """A whole evidence log."""
    return "".join(line for run in runs for line in (start_line(run), *map(entry_line, run.inputs)))


def explained_lines(data: bytes) -> int:
    """How many lines of the game log these whole lines of an evidence log give. The game line needs no evidence."""
    lengths = _LOG_LENGTH.findall(data)
    return int(lengths[-1][:12]) if lengths else 1


def read_evidence(path: Path, log: Sequence[Line] = ()) -> tuple[EvidenceRun, ...]:
    """Every run in the file, less a last line that a kill cut short. There is none if no line is whole.

    If the game `log` goes on beyond the evidence, as a full disk can leave it, a last run holds the rest of it.
    """
    return parse_evidence(read_bytes(path, _WHAT, MAX_BYTES), str(path), log)


def parse_evidence(data: bytes, path: str, log: Sequence[Line] = ()) -> tuple[EvidenceRun, ...]:
    """As `read_evidence`, for a file's content. `path` is what messages call it."""
    drafts: list[tuple[EvidenceRun, list[Input]]] = []
    lines = whole_json_lines(decode(data, path, _WHAT))
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                _read_line(line, drafts)
        except (BadInput, RuleError) as error:
            raise BadInput(f"{path}, line {number}: {error}") from None
    runs = tuple(replace(run, inputs=tuple(inputs)) for run, inputs in drafts)
    if runs and len(log) > (explained := explained_lines("\n".join(lines).encode())):
        return (*runs, EvidenceRun(runs[-1].game, runs[-1].table).after(log, explained))
    return runs


def _line(record: Mapping[str, object], log_length: int | None) -> str:
    return json.dumps({**record, **({"log_length": log_length} if log_length else {})}, separators=(",", ":")) + "\n"


def _read_line(line: str, drafts: list[tuple[EvidenceRun, list[Input]]]) -> None:
    try:
        record = json.loads(line)
        name = str(record.pop("type"))
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        raise BadInput("damaged, as it is not a JSON object with a 'type'; delete the line, or the file") from None
    record.pop("log_length", None)
    try:
        if name == "start":
            drafts.append((_read_start(record, drafts[0][0].game if drafts else None), []))
        elif not drafts:
            raise BadInput(f'no "start" line comes first; check that this is {_WHAT}')
        else:
            drafts[-1][1].append(_read_input(name, record, drafts[-1][0].game))
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))[:60]
        raise BadInput(f"key {key!r}: {fault['msg'].lower()}; mend or delete the line, or delete the file") from None


def _read_start(record: Mapping[str, Any], first: Game | None) -> EvidenceRun:
    check_version(record.get("version"), VERSION)
    start = _Start.model_validate(record)
    game = make_game(start.game)
    if (first and first != game) or (start.table and start.table.players != game.players):
        raise BadInput("its game or its seats are not those of the game that began; delete the file")
    return EvidenceRun(game, geometry_of(start.table), (), start.lost, _log_lines(game, start.unexplained))


def _read_input(name: str, record: dict[str, Any], game: Game) -> Input:
    if (kind := _KINDS.get(name)) is None:
        raise BadInput(f"key 'type': {name[:40]!r} is not known; if a newer snapref made it, upgrade this one")
    if issubclass(kind, Observation):
        return parse_observation({"type": name, **record}, game)
    item: Input = _adapter(name).validate_python(record)
    for player in (getattr(item, "player", None), *(player for player, _ in getattr(item, "voices", ()))):
        if player is not None:
            game.check_player(player)
    return item


def _log_lines(game: Game, records: Sequence[Mapping[str, Any]]) -> tuple[Line, ...]:
    return parse_log("\n".join([to_json(game), *map(json.dumps, records)]), "key 'unexplained'")[0].lines[1:]


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KINDS[name] | None, config=_FINITE)  # pydantic takes no config for a bare dataclass.
