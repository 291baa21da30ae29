"""Keeping the calls that were learned in a game, as sample calls of the table."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomlkit

from calibration.table import Seat, Table
from snapref.formats.table_file import load_table
from snapref.formats.text import decode, write_atomically
from snapref.hearing import Lesson
from snapref.rules.names import fold
from snapref.sound import sample_name, sample_word, save_sound

MAX_LEARNED = 9
"""For each player and word. The oldest go first, as children's voices change; set-up's samples always stay."""
_PREFIX = "learned-"


def add_voices(table: Table, lessons: Sequence[Lesson], folder: Path, *, final: bool = True) -> Table:
    """Saves the calls in the folder, and returns the table that names them. Until it is `final`, none gives way."""
    seats = (_taught(seat, lessons, folder) for seat in table.seats)
    return replace(table, seats=tuple(map(_without_oldest, seats) if final else seats))


def keep_voices(path: Path, lessons: Sequence[Lesson], earlier: Sequence[Lesson] = (), *, final: bool = True) -> Table:
    """Puts the calls into the table file in place of the `earlier` ones, leaving all else in it as it was typed."""
    before = load_table(path)
    folder = path.with_name(f"{path.stem}-voices")
    replaced = {_file_name(lesson) for lesson in (*earlier, *lessons)}
    seats = (
        replace(seat, voice=tuple(each for each in seat.voice if each.name not in replaced)) for seat in before.seats
    )
    after = add_voices(replace(before, seats=tuple(seats)), lessons, folder, final=final)
    if after != before:
        _rewrite_voices(path, after)
    for dropped in _voices(before) - _voices(after):
        if dropped.parent == folder:
            dropped.unlink(missing_ok=True)
    return after


def _file_name(lesson: Lesson) -> str:
    return sample_name(_PREFIX + sha256(lesson.sound.samples.tobytes()).hexdigest()[:12], lesson.word)


def _taught(seat: Seat, lessons: Sequence[Lesson], folder: Path) -> Seat:
    voice = list(seat.voice)
    for lesson in lessons:
        if fold(lesson.player) == fold(seat.name):
            folder.mkdir(parents=True, exist_ok=True)
            voice.append(folder / _file_name(lesson))
            if not voice[-1].exists():
                save_sound(lesson.sound, voice[-1])
    return replace(seat, voice=tuple(voice))


def _without_oldest(seat: Seat) -> Seat:
    learned: dict[str, list[Path]] = defaultdict(list)
    for path in seat.voice:
        if path.name.startswith(_PREFIX):
            learned[sample_word(path) or "snap"].append(path)
    oldest = {path for paths in learned.values() for path in paths[:-MAX_LEARNED]}
    return replace(seat, voice=tuple(path for path in seat.voice if path not in oldest))


def _voices(table: Table) -> set[Path]:
    return {path for seat in table.seats for path in seat.voice}


def _rewrite_voices(path: Path, table: Table) -> None:
    document: Any = tomlkit.parse(decode(path.read_bytes(), str(path), "a table file").replace("\u00a0", " "))
    for section, seat in zip(document[_as_typed("seat", document)], table.seats, strict=True):
        key = _as_typed("voice", section)
        if seat.voice or section.get(key):
            names = [Path(os.path.relpath(voice, path.parent)).as_posix() for voice in seat.voice]
            section[key] = names
    write_atomically(path, tomlkit.dumps(document))


def _as_typed(key: str, section: Sequence[str]) -> str:
    return next((typed for typed in section if typed.strip().lower() == key), key)
