"""A recording: the folder that a game leaves behind."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun, read_evidence
from snapref.formats.log import GameLog, Overrides, read_log
from snapref.formats.table_file import load_table
from snapref.formats.text import decode, read_bytes
from snapref.formats.versions import check_version
from snapref.home import data_folder
from snapref.recording.photo_finish import BEFORE_S, Footage, PhotoFinish, cut, race_as_seen
from snapref.recording.segments import Segments
from snapref.rules import Flip, Game, Referee, Ruling, Statistics, statistics

VERSION = 1
MANIFEST, LOG, EVIDENCE, TABLE = "recording.json", "game.jsonl", "evidence.jsonl", "table.toml"
VIDEO, FINISHES = "video", "finishes"
NAME_TIME = "%Y-%m-%d-%H%M%S"
"""How a folder's name begins."""
_MAX_MANIFEST_BYTES = 64 * 1024


class Manifest(BaseModel):
    """`recording.json`. The devices and the table file are there so that the game can be resumed as it was."""

    model_config = ConfigDict(frozen=True)

    version: int = VERSION
    started: AwareDatetime
    video: bool = False
    camera: str | None = None
    mic: str | None = None
    table_file: Path | None = None
    replay_of: str | None = None
    """For a replay that was kept, what names the video or the recording that was replayed."""


class Recording:
    """What the folder held when it was first read. Raises BadInput if it is no recording, or one that is too new."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = _read_manifest(folder)

    @property
    def name(self) -> str:
        """The folder's name."""
        return self.folder.name

    @property
    def started(self) -> datetime:
        """When the game began."""
        return self.manifest.started

    @property
    def origin(self) -> str:
        """Names the game that was played: a kept replay has the origin of what it replayed."""
        return self.manifest.replay_of or self.name

    def read_log(self, overrides: Overrides | None = None) -> GameLog:
        """Reads its game log, with other settings if they are given."""
        # A last line that a kill cut short was never shown, so it needs no warning.
        return read_log(self.folder / LOG, overrides)[-1]

    @cached_property
    def log(self) -> GameLog:
        """Its game log."""
        return self.read_log()

    @property
    def game(self) -> Game:
        """Who played what."""
        return self.log.game

    @cached_property
    def evidence(self) -> tuple[EvidenceRun, ...]:
        """The runs of its evidence log. There are none if it was recorded without one."""
        path = self.folder / EVIDENCE
        return read_evidence(path, self.log.lines) if path.exists() else ()

    @property
    def begun(self) -> bool:
        """Whether a card was flipped."""
        return any(isinstance(observation, Flip) for observation in self.log.observations)

    @property
    def finished(self) -> bool:
        """Whether it was played to its end."""
        return any(ruling.kind == "game_over" for ruling in self.log.ruled)

    @property
    def winner(self) -> str | None:
        """None for a draw, or a game that was not finished."""
        return next((ruling.player for ruling in self.log.ruled if ruling.kind == "game_over"), None)

    @cached_property
    def statistics(self) -> Statistics:
        """Each player's wins, miscalls and reaction times."""
        return statistics(self.game, self.log.observations)

    @property
    def size_bytes(self) -> int:
        """Of all its files."""
        return sum(path.stat().st_size for path in self.folder.rglob("*") if path.is_file())

    def table(self) -> Table | None:
        """None if the game ended before its seats were learned."""
        return load_table(self.folder / TABLE) if (self.folder / TABLE).exists() else None

    @property
    def has_video(self) -> bool:
        """Whether the whole picture was recorded."""
        return bool(self._segment_files(VIDEO))

    def video(self) -> Segments:
        """The whole picture and sound. It is false if they were not recorded."""
        return Segments(self._segment_files(VIDEO))

    def footage(self, t: float) -> Footage | None:
        """What was kept of the race that began at `t`."""
        earlier = [path for path in self._segment_files(FINISHES) if int(path.stem) <= t * 1000]
        segments = Segments(sorted(earlier, key=lambda path: abs(int(path.stem) / 1000 + BEFORE_S - t))[:1])
        return cut(segments, t) if segments and t <= segments.duration else None

    def photo_finish(self, ruling: Ruling) -> PhotoFinish | None:
        """The race behind a ruling, or None if it was not kept."""
        referee = Referee(self.game, self.log.observations)
        referee.finish()
        race = race_as_seen(referee, ruling) if ruling.claims else ()
        footage = self.footage(min(claim.t for claim in race)) if race else None
        return PhotoFinish.of(race, footage) if footage else None

    def delete(self) -> None:
        """Deletes the folder. Raises BadInput if its game is being played."""
        delete_recording(self.folder)

    def _segment_files(self, kind: str) -> list[Path]:
        return sorted(path for path in (self.folder / kind).glob("*.mkv") if path.stem.isdecimal())


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Keeps other runs of snapref from resuming or deleting a recording. A kill lets go of it."""
    lock = FileLock(folder / ".lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise BadInput(f"{folder}: this game is being played now; end it first") from None
    except OSError as error:
        raise BadInput(f"{folder}: cannot be changed ({error.strerror}); check its permissions") from None
    try:
        yield
    finally:
        lock.release()


def delete_recording(folder: Path) -> None:
    """A damaged one too."""
    with held(folder):
        pass  # Windows cannot delete a lock that is held.
    try:
        shutil.rmtree(folder)
        summary_file(folder).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be deleted ({error.strerror or error}); close what has it open") from None


def recordings_folder() -> Path:
    """Where the recordings are kept."""
    return data_folder() / "recordings"


def recording_folders() -> list[Path]:
    """Newest name first. Whatever else somebody has put there is not ours to list or delete."""
    return sorted(filter(_is_ours, recordings_folder().glob("[!.]*")), key=lambda path: path.name, reverse=True)


def summary_file(folder: Path) -> Path:
    """Where a recording's summary is cached."""
    return recordings_folder() / ".summaries" / f"{folder.name}.json"


def folder_named(name: str) -> Path:
    """By looking through the list, so that what a page sends never becomes a path."""
    found = next((path for path in recordings_folder().glob("[!.]*") if path.name == name and _is_ours(path)), None)
    if found is None:
        raise BadInput("That game is no longer there.")
    return found


def last_game_of(players: tuple[str, ...]) -> Game | None:
    """The newest game of these players that can be read."""
    for folder in sorted(recording_folders(), key=start_time, reverse=True):
        with suppress(BadInput):
            if _first_named(folder) in (list(players), None) and (game := Recording(folder).game).players == players:
                return game
    return None


def _first_named(folder: Path) -> object:
    """The players on the log's first line, without reading the rest. None if it is not as snapref writes it."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError), (folder / LOG).open("rb") as log:
        return json.loads(log.readline(_MAX_MANIFEST_BYTES))["players"]
    return None


def _is_ours(folder: Path) -> bool:
    return (folder / MANIFEST).exists() or (folder / LOG).exists()


def open_recordings() -> list[Recording | BadInput]:
    """Every recording, newest first, then what is wrong with each folder that cannot be opened as one."""
    opened, damaged = [], []
    for folder in recording_folders():
        try:
            opened.append(Recording(folder))
        except BadInput as error:
            damaged.append(error)
    return [*sorted(opened, key=lambda recording: recording.started, reverse=True), *damaged]


def _readable() -> Iterator[Recording]:
    for recording in open_recordings():
        with suppress(BadInput):
            if isinstance(recording, Recording) and recording.log:
                yield recording


def recordings() -> list[Recording]:
    """Those that can be read, newest first."""
    return list(_readable())


def game_to_resume() -> Recording:
    """The last live game in which a card was flipped.

    Raises BadInput if it was played to its end, is being played now, or may be one that cannot be read.
    """
    for folder in sorted(recording_folders(), key=start_time, reverse=True):
        try:
            recording = Recording(folder)
            begun = recording.manifest.replay_of is None and recording.begun
        except BadInput as error:
            raise BadInput(f"the last game, {folder.name}, cannot be resumed: {error}") from None
        if begun and recording.finished:
            break
        if begun:
            with held(folder):
                return recording
    raise BadInput("no game was cut short, so there is none to resume; start a new one")


def resumable() -> Recording | None:
    """What `game_to_resume` gives, or None where it refuses."""
    with suppress(BadInput):
        return game_to_resume()
    return None


def start_time(folder: Path) -> float:
    """From the manifest, or from the folder's name if that is damaged."""
    with suppress(BadInput):
        return _read_manifest(folder).started.timestamp()
    with suppress(ValueError, OverflowError, OSError):
        return datetime.strptime("-".join(folder.name.split("-")[:4]), NAME_TIME).timestamp()
    return 0.0


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise BadInput(f"{folder}: not a recording, as it has no {MANIFEST}; `snapref recordings` lists them")
    text = decode(read_bytes(path, "a recording's manifest", _MAX_MANIFEST_BYTES), str(path), "a recording's manifest")
    try:
        fields = json.loads(text)
        check_version(fields["version"], VERSION, path)
        return Manifest.model_validate(fields)
    except BadInput:
        raise
    except (ValidationError, ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{path}: it is damaged; `snapref judge` can still read {LOG} beside it") from None
