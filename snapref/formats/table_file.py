"""The table file: TOML that `calibrate` writes and that a person can type."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from typing import Annotated, Any

import tomlkit
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from calibration.table import PicturePoint, Seat, Table
from snapref.errors import BadInput
from snapref.formats.forgiving import Number, WholeNumber, tidy_key, tidy_keys
from snapref.formats.text import decode, read_bytes, write_atomically
from snapref.formats.versions import check_version
from snapref.rules.names import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS, fold

VERSION = 1
MAX_BYTES = 256 * 1024
MAX_LINE_LENGTH = 16_384
MAX_NESTING = 32
_WHAT = "a table file"
_SEAT_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*seat[ \t]*\]\]", re.IGNORECASE | re.MULTILINE)
_DOTTED_KEY = re.compile(rf"""[\s\[]*+(?:(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')\s*+\.\s*+){{{MAX_NESTING}}}""")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


_Fraction = Annotated[Number, Field(ge=0, le=1)]
_Point = Annotated[tuple[_Fraction, _Fraction], AfterValidator(PicturePoint._make)]
_Text = Annotated[str, StringConstraints(min_length=1, max_length=4096, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
_POINT = "[x, y], as fractions from 0 to 1 of the picture's width and height"


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, section: object) -> object:
        return tidy_keys(section) if isinstance(section, dict) else section


class _Seat(_Section):
    name: _Text = Field(
        max_length=MAX_NAME_LENGTH,
        description=f'a name of 1 to {MAX_NAME_LENGTH} characters in quotes, such as "north"',
    )
    at: _Point = Field(description=_POINT)
    pile: _Point | None = Field(None, description=_POINT)
    voice: Annotated[list[_Text], BeforeValidator(_as_list)] = Field(
        [], max_length=200, description='a list of up to 200 sound files, such as ["north-1.wav"]'
    )
    mic: _Text | None = Field(None, description="a microphone's name in quotes")
    channel: Annotated[WholeNumber, Field(ge=1, le=64)] | None = Field(None, description="a whole number from 1 to 64")
    key: _Text | None = Field(None, description='a key in quotes, such as "a"')


class _File(_Section):
    version: int = Field(VERSION, ge=1, description=f"{VERSION}, or leave it out")
    centre: _Point | None = Field(None, description=_POINT)
    card_width: Annotated[Number, Field(gt=0, le=1)] | None = Field(
        None, description="a fraction of the picture's width, above 0 and up to 1"
    )
    mirrored: bool | None = Field(None, description="true or false")
    sound_delay_ms: Number = Field(0.0, ge=-5000, le=5000, description="a number from -5000 to 5000")
    deck: _Text | None = Field(None, description="a file's name in quotes")
    camera: _Text | None = Field(None, description="a camera's name, number or address")
    mic: _Text | None = Field(None, description="a microphone's name in quotes")
    seat: list[_Seat] = Field(
        min_length=MIN_PLAYERS,
        max_length=MAX_PLAYERS,
        description=f"a [[seat]] section for each of {MIN_PLAYERS} to {MAX_PLAYERS} players",
    )


def load_table(path: Path) -> Table:
    """Reads a table file. Files that it names come back joined to its folder, and are not opened."""
    found = _validate(_parse(decode(read_bytes(path, _WHAT, MAX_BYTES), str(path), _WHAT), path), path)
    seats = tuple(
        replace(Seat(**dict(seat)), voice=tuple(_beside(path, name) for name in seat.voice)) for seat in found.seat
    )
    deck = _beside(path, found.deck) if found.deck else None
    return Table(seats, deck=deck, **{key: value for key, value in found if key not in ("version", "seat", "deck")})


def save_table(table: Table, path: Path) -> None:
    """Writes a table file atomically. A table that `load_table` would refuse raises `BadInput` instead."""
    seats = [_section(vars(seat), path) for seat in table.seats]
    settings = {key: value for key, value in vars(table).items() if key != "seats"}
    document = {"version": VERSION, **_section(settings, path), "seat": seats}
    _validate(document, path)
    # A stream's address may hold a password.
    write_atomically(path, tomlkit.dumps(document), private=bool(re.search("[:@]", table.camera or "")))


def _parse(text: str, path: Path) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise BadInput(f"{path}, line {number}: longer than {MAX_LINE_LENGTH:,} characters; shorten it")
        # The parser takes time in the square of a dotted key's length.
        if _DOTTED_KEY.match(line):
            raise BadInput(f"{path}, line {number}: a key is nested more than {MAX_NESTING} deep; take out its dots")
    try:
        return tomllib.loads(_SEAT_HEADER.sub("[[seat]]", text.replace("\u00a0", " ")))
    except RecursionError:
        raise BadInput(f"{path}: brackets are nested too deeply; a table file needs two levels at most") from None
    except ValueError as error:
        raise BadInput(f"{path}: not valid TOML: {str(error)[:200]}; {_syntax_remedy(text, str(error))}") from None


def _syntax_remedy(text: str, error: str) -> str:
    where = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(where[1]) - 1 if where else -1]
    if re.search("[\u2018\u2019\u201c\u201d\u201e]", line):
        return 'type straight quotes (") in place of the curly ones'
    if "\\" in line:
        return "write / in place of \\ in file names"
    if re.fullmatch(r"\s*\[\s*seat\s*\]\s*", line, re.IGNORECASE):
        return "start each seat with [[seat]], in double brackets"
    if not where or int(where[1]) > text.count("\n"):
        return "finish the last line, which may have been cut off"
    return 'write each line as key = value, as in name = "north", at = [0.5, 0.0] or mirrored = true'


def _validate(document: Mapping[str, Any], path: Path) -> _File:
    check_version(next((value for key, value in document.items() if tidy_key(key) == "version"), None), VERSION, path)
    try:
        found = _File.model_validate(document)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and the misspelling is the cause.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise BadInput(f"{path}: {_explain(first)}") from None
    for key in ("name", "key"):
        _check_distinct([getattr(seat, key) for seat in found.seat], key, path)
    return found


def _explain(fault: ErrorDetails) -> str:
    place, fields, where = fault["loc"], _File.model_fields, ""
    if len(place) > 1 and place[0] == "seat":
        place, fields, where = place[2:], _Seat.model_fields, f"seat {int(place[1]) + 1}: "
    if not place:
        return where + str(fault.get("ctx", {}).get("error", "not a section; start each seat with [[seat]]"))
    key = str(place[0])[:40]
    if key not in fields:
        return f"{where}unknown key {key!r}; {_key_remedy(key, list(fields))}"
    cause = "is missing" if fault["type"] == "missing" and len(place) == 1 else "has a value that does not fit"
    if key == "seat" and fault["type"] in ("too_short", "too_long"):
        cause = f"is given {len(fault['input'])} time{'s' * (len(fault['input']) != 1)}"
    return f"{where}key {key!r} {cause}; give {fields[key].description}"


def _key_remedy(key: str, known: list[str]) -> str:
    if key in _File.model_fields:
        return "move it above the first [[seat]]"
    if key in _Seat.model_fields:
        return "move it under a [[seat]] line"
    close = get_close_matches(key, known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"use one of: {', '.join(known)}"


def _check_distinct(values: Sequence[str | None], key: str, path: Path) -> None:
    folded = [value and fold(value) for value in values]
    for seat, value in enumerate(folded):
        if value and value in folded[:seat]:
            raise BadInput(f"{path}: seat {seat + 1}: another seat has the {key} {values[seat]!r}; give each its own")


def _beside(path: Path, name: str) -> Path:
    return path.parent / name.replace("\\", "/")


def _section(values: Mapping[str, object], path: Path) -> dict[str, object]:
    plain = {key: _plain(value, path) for key, value in values.items()}
    return {key: value for key, value in plain.items() if value not in (None, [])}


def _plain(value: object, path: Path) -> object:
    if isinstance(value, tuple | list):
        # A learned point may lie a hair outside the picture.
        return [_plain(each if isinstance(each, Path) else min(max(float(each), 0.0), 1.0), path) for each in value]
    if isinstance(value, Path):
        try:
            return Path(os.path.relpath(value, path.parent)).as_posix()
        except ValueError:  # Windows has no relative path to another drive
            return value.absolute().as_posix()
    return round(float(value), 4) if isinstance(value, Real) and not isinstance(value, int) else value
