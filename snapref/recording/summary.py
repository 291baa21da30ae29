"""A few facts about each kept game. They are cached, so that hundreds of games are listed with no log read."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from snapref.errors import BadInput
from snapref.formats.text import write_atomically
from snapref.messages import title
from snapref.recording.folder import LOG, MANIFEST, Recording, recording_folders, start_time, summary_file


class Win(NamedTuple):
    """One pile that was won."""

    player: str
    cards: int
    reaction_ms: int | None


class GameSummary(BaseModel):
    """All that the list of past games and the family's records need. A cache that lacks a field is made again."""

    model_config = ConfigDict(frozen=True)

    name: str
    """Of the folder."""
    stamp: tuple[int, ...]
    """The sizes and times of the files that it was made from."""
    started: datetime
    title: str
    players: tuple[str, ...]
    animals: tuple[str, ...]
    robot: str | None
    finished: bool
    winner: str | None
    wins: tuple[Win, ...]
    size_bytes: int
    replay_of: str | None
    """As in the manifest."""


class Damaged(NamedTuple):
    """A kept game that cannot be read."""

    name: str
    started: datetime
    problem: str


def summaries() -> list[GameSummary | Damaged]:
    """Every kept game, newest first."""
    folders = recording_folders()
    wanted = {summary_file(folder) for folder in folders}
    for orphan in set(summary_file(Path("any")).parent.glob("*.json")) - wanted:
        with suppress(OSError):
            orphan.unlink()
    return sorted(map(_cached, folders), key=lambda each: each.started, reverse=True)


def summarise(recording: Recording) -> GameSummary:
    """Reads one game's log. Raises BadInput if it is damaged."""
    stamp = _stamp(recording.folder)  # First, so that a log that grows meanwhile is read again next time.
    wins = (ruling for ruling in recording.log.ruled if ruling.kind == "win" and ruling.player != recording.game.robot)
    return GameSummary(
        name=recording.name,
        stamp=stamp,
        started=recording.started,
        title=title(recording.game),
        players=recording.game.players,
        animals=tuple(recording.game.animals.values()),
        robot=recording.game.robot,
        finished=recording.finished,
        winner=recording.winner,
        wins=tuple(Win(win.player, win.cards or 0, win.reaction_ms) for win in wins if win.player),
        size_bytes=recording.size_bytes,
        replay_of=recording.manifest.replay_of,
    )


def _cached(folder: Path) -> GameSummary | Damaged:
    cache = summary_file(folder)
    with suppress(OSError, ValidationError):
        if (summary := GameSummary.model_validate_json(cache.read_bytes())).stamp == _stamp(folder):
            return summary
    try:
        summary = summarise(Recording(folder))
    except (BadInput, OSError) as error:
        return Damaged(folder.name, datetime.fromtimestamp(start_time(folder)).astimezone(), str(error))
    with suppress(OSError, BadInput):  # Without a cache it is only slower.
        cache.parent.mkdir(exist_ok=True)
        write_atomically(cache, summary.model_dump_json())
    return summary


def _stamp(folder: Path) -> tuple[int, ...]:
    found = [(folder / name).stat() for name in (LOG, MANIFEST) if (folder / name).exists()]
    return tuple(value for each in found for value in (each.st_size, each.st_mtime_ns))
