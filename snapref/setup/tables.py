"""Remembered tables: a folder each in the user's data, holding the table file, the voices and the learned deck."""

import hashlib
import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.table_file import load_table, save_table
from snapref.formats.text import move_into_place, remedy_for
from snapref.home import data_folder
from snapref.sound import sample_name, sample_word

FILE = "table.toml"


@dataclass(frozen=True)
class Remembered:
    """A table in the user's data, as the first screen lists it."""

    name: str
    used: datetime
    players: tuple[str, ...] = ()
    problem: str | None = None
    """Why it cannot be opened."""


def remembered() -> list[Remembered]:
    """All remembered tables, the last one used first."""
    return sorted(map(_open, _files()), key=lambda kept: kept.used, reverse=True)


def path_of(name: str) -> Path:
    """The file of a remembered table. It is looked up in the list, so that a name never becomes a path."""
    path = next((path for path in _files() if path.parent.name == name), None)
    if path is None:
        raise BadInput("That table is no longer there.")
    return path


def keep(table: Table, path: Path | None = None) -> Path:
    """Saves a table, by default as a new remembered one, with its own copy of every file that it names."""
    path = path or _folder() / f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(3)}" / FILE
    seats = tuple(replace(seat, voice=tuple(_bring(each, path) for each in seat.voice)) for seat in table.seats)
    table = replace(table, seats=seats, deck=table.deck and _bring(table.deck, path))
    save_table(table, path)
    if _is_ours(path):
        _drop_unused(table, path)
    return path


def mark_used(path: Path) -> None:
    """Moves a remembered table to the top of the list. A file of the user's own is left alone."""
    if _is_ours(path):
        with suppress(OSError):
            os.utime(path)


def forget(name: str) -> None:
    """Deletes a remembered table, with its voices and its deck."""
    folder = path_of(name).parent
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be deleted ({error.strerror}); close whatever is using it") from None


def _folder() -> Path:
    return data_folder() / "tables"


def _files() -> list[Path]:
    return list(_folder().glob(f"*/{FILE}"))


def _is_ours(path: Path) -> bool:
    return path.resolve().parent.parent == _folder().resolve()


def _open(path: Path) -> Remembered:
    kept = Remembered(path.parent.name, datetime.fromtimestamp(path.stat().st_mtime).astimezone())
    try:
        return replace(kept, players=load_table(path).players)
    except BadInput as error:
        return replace(kept, problem=str(error))


def _store(path: Path) -> Path:
    return path.with_name(f"{path.stem}-files")


def _bring(file: Path, path: Path) -> Path:
    """Copies a file to beside the table. It is named by its content, so it replaces nothing that a table needs."""
    if file.resolve().parent in (path.resolve().parent, _store(path).resolve()):
        return file
    try:
        content = file.read_bytes()
    except OSError as error:
        raise BadInput(f"{file}: cannot be read ({error.strerror}); record the voice or learn the deck again") from None
    try:
        copy = _store(path) / sample_name(hashlib.sha256(content).hexdigest()[:12], sample_word(file), file.suffix)
        copy.parent.mkdir(parents=True, exist_ok=True)
        unfinished = copy.with_suffix(".tmp")
        unfinished.write_bytes(content)
        return move_into_place(unfinished, copy)
    except OSError as error:
        raise BadInput(f"{file}: cannot be copied beside {path} ({error.strerror}); {remedy_for(error)}") from None


def _drop_unused(table: Table, path: Path) -> None:
    """Voices that were recorded again are not left lying about."""
    used = {file.resolve() for seat in table.seats for file in seat.voice} | {table.deck and table.deck.resolve()}
    for file in _store(path).glob("*"):
        if file.resolve() not in used:
            with suppress(OSError):
                file.unlink()
