"""Remembered tables: a folder each in the user's data, holding the table file, the voices and the learned deck."""

import hashlib
import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.log import read_log, to_json
from snapref.formats.table_file import load_table, save_table
from snapref.formats.text import move_into_place, remedy_for, write_atomically
from snapref.home import data_folder
from snapref.messages import listed
from snapref.recording.folder import Recording, recordings
from snapref.rules import Game
from snapref.sound import sample_name, sample_word

FILE, USUAL_GAME = "table.toml", "usual-game.jsonl"


@dataclass(frozen=True)
class Remembered:
    """A table in the user's data, as the first screen lists it."""

    name: str
    used: datetime
    path: Path = field(compare=False)
    players: tuple[str, ...] = ()
    problem: str | None = None
    """Why it cannot be opened."""
    lost: str | None = None
    """Which of its files are missing."""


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
            path.chmod(0o600)  # Earlier releases let anybody read it, with any password in it.


def without_lost_files(table: Table) -> tuple[Table, str | None]:
    """The table less any sample calls and learned deck that are no longer there, and a sentence that says so."""
    seats = tuple(replace(seat, voice=tuple(filter(Path.is_file, seat.voice))) for seat in table.seats)
    deck = table.deck if table.deck and table.deck.is_file() else None
    lost = [f"sample calls of {old.name}" for old, new in zip(table.seats, seats, strict=True) if old != new]
    lost += ["the learned deck"] * (deck != table.deck)
    return replace(table, seats=seats, deck=deck), f"Files are missing: {listed(lost)}." if lost else None


def usual_game(path: Path, players: tuple[str, ...]) -> Game | None:
    """The game that a remembered table plays next, if one was kept for these players."""
    with suppress(BadInput):
        if _is_ours(path) and (game := read_log(path.with_name(USUAL_GAME))[-1].game).players == players:
            return game
    return None


def keep_usual_game(path: Path, game: Game) -> None:
    """Keeps the game that a remembered table plays next. A full disk must not stand in the way of playing it."""
    if _is_ours(path) and path.exists():
        with suppress(BadInput):
            write_atomically(path.with_name(USUAL_GAME), to_json(game) + "\n")


def forget(name: str, *, with_games: bool = False) -> None:
    """Deletes a remembered table with its voices and its deck, and if asked the games that were played at it."""
    path = path_of(name)
    for game in _games_at(path) if with_games else ():
        game.delete()
    folder = path.parent
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be deleted ({error.strerror}); close whatever is using it") from None


def _games_at(path: Path) -> list[Recording]:
    """A live game names no table file if it learned the seats itself, or if one of the players had it alone."""
    players = set(_open(path).players)
    return [
        game
        for game in recordings()
        if game.manifest.table_file == path.absolute()
        or (not game.manifest.table_file and not game.manifest.replay_of and _is_among(game.game, players))
    ]


def _is_among(game: Game, players: set[str]) -> bool:
    return game.players[0] in players if game.solo else set(game.players) == players


def _folder() -> Path:
    return data_folder() / "tables"


def _files() -> list[Path]:
    return list(_folder().glob(f"*/{FILE}"))


def _is_ours(path: Path) -> bool:
    return path.resolve().parent.parent == _folder().resolve()


def _open(path: Path) -> Remembered:
    kept = Remembered(path.parent.name, datetime.fromtimestamp(path.stat().st_mtime).astimezone(), path)
    try:
        table, lost = without_lost_files(load_table(path))
        return replace(kept, players=table.players, lost=lost)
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
