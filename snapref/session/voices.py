"""Keeping the calls that were learned in a game, as sample calls of the table."""

import os
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomlkit

from calibration.table import Seat, Table
from snapref.formats.table_file import load_table
from snapref.formats.text import decode, write_atomically
from snapref.rules.names import fold
from snapref.sound import Block, save_sound

MAX_LEARNED = 9
"""For each player. The oldest go first, since children's voices change; the samples from set-up always stay."""
_PREFIX = "learned-"

Lessons = Sequence[tuple[str, Block]]


def add_voices(table: Table, lessons: Lessons, folder: Path) -> Table:
    """Saves the calls in the folder, and returns the table that names them."""
    return replace(table, seats=tuple(_taught(seat, lessons, folder) for seat in table.seats))


def keep_voices(path: Path, lessons: Lessons) -> Table:
    """Adds the calls to the table file, leaving all else in it as it was typed."""
    before = load_table(path)
    folder = path.with_name(f"{path.stem}-voices")
    after = add_voices(before, lessons, folder)
    if after != before:
        _rewrite_voices(path, after)
    for dropped in _voices(before) - _voices(after):
        if dropped.parent == folder:
            dropped.unlink(missing_ok=True)
    return after


def _taught(seat: Seat, lessons: Lessons, folder: Path) -> Seat:
    voice = list(seat.voice)
    for player, call in lessons:
        if fold(player) == fold(seat.name):
            folder.mkdir(parents=True, exist_ok=True)
            voice.append(folder / f"{_PREFIX}{sha256(call.samples.tobytes()).hexdigest()[:12]}.wav")
            save_sound(call, voice[-1])
    oldest = [path for path in voice if path.name.startswith(_PREFIX)][:-MAX_LEARNED]
    return replace(seat, voice=tuple(path for path in voice if path not in oldest))


def _voices(table: Table) -> set[Path]:
    return {path for seat in table.seats for path in seat.voice}


def _rewrite_voices(path: Path, table: Table) -> None:
    document: Any = tomlkit.parse(decode(path.read_bytes(), str(path), "a table file").replace("\u00a0", " "))
    for section, seat in zip(document[_as_typed("seat", document)], table.seats, strict=True):
        if seat.voice:
            names = [Path(os.path.relpath(voice, path.parent)).as_posix() for voice in seat.voice]
            section[_as_typed("voice", section)] = names
    write_atomically(path, tomlkit.dumps(document))


def _as_typed(key: str, section: Sequence[str]) -> str:
    return next((typed for typed in section if typed.strip().lower() == key), key)
