"""Writes a live game into its recording. Whatever goes wrong with the disk stops the recording, never the game."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import av

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceEntry, EvidenceRun, entry_line, explained_lines, start_line
from snapref.formats.log import to_json
from snapref.formats.table_file import save_table
from snapref.formats.text import write_atomically
from snapref.recording.folder import (
    EVIDENCE,
    FINISHES,
    LOG,
    MANIFEST,
    TABLE,
    VIDEO,
    Manifest,
    Recording,
    held,
    recordings_folder,
)
from snapref.recording.log import LineWriter
from snapref.recording.photo_finish import Footage
from snapref.recording.race_buffer import RaceBuffer
from snapref.recording.segments import Planes, SegmentWriter, SoundFormat
from snapref.recording.video import VideoWriter
from snapref.rules import Game, Line, Retract, Ruling, State
from snapref.sound import Block
from vision.frame import Frame

RESERVE_BYTES = 100_000_000
"""Pictures stop when this little is free, so that the log and the rest of the computer can go on."""


class Recorder:
    """The files of one live game: its evidence, log, table, photo finishes and video."""

    def __init__(self, sound_delay_s: float) -> None:
        """Keeps nothing on disk until `begin` or `resume`."""
        self.recording: Recording | None = None
        self.failure: str | None = None
        """Why the recording stopped."""
        self.race_buffer = RaceBuffer(sound_delay_s, self._save_finish)
        self._log: LineWriter | None = None
        self._evidence: LineWriter | None = None
        self._video: VideoWriter | None = None
        self._files = ExitStack()

    def begin(self, game: Game, manifest: Manifest) -> None:
        """Makes the folder of a new game."""
        with self._guarded():
            self.resume(Recording(_new_folder(game, manifest)), video=manifest.video)

    def resume(self, recording: Recording, *, video: bool) -> None:
        """Raises BadInput if another run holds it."""
        self._files.enter_context(held(recording.folder))
        self.recording = recording
        with self._guarded():
            self._log = self._files.enter_context(closing(LineWriter(recording.folder / LOG)))
            self._evidence = self._files.enter_context(closing(LineWriter(recording.folder / EVIDENCE)))
            if video:
                self._video = self._files.enter_context(closing(VideoWriter(recording.folder / VIDEO, self._fail)))

    def start_run(self, run: EvidenceRun, on_disk: Sequence[Line], log: Sequence[Line]) -> None:
        """Begins a run in the evidence log. The game log holds `on_disk`, and the run begins with all of `log`."""
        if self._evidence and self.recording:
            with self._guarded():
                explained = explained_lines((self.recording.folder / EVIDENCE).read_bytes())
                self._evidence.append(start_line(run.after(on_disk, explained), len(log)))
        self.append((), log[len(on_disk) :])

    def append(self, entries: Sequence[EvidenceEntry], lines: Sequence[Line]) -> None:
        """Writes new evidence, and then the lines that came of it, so that a kill leaves no line without evidence."""
        evidence = "".join(entry_line(*entry) for entry in entries)
        writes = (self._evidence, evidence), (self._log, "".join(to_json(line) + "\n" for line in lines))
        for writer, text in writes:
            if writer:
                with self._guarded():
                    writer.append(text)
        # Only what the players are shown is worth the wait to survive a power cut.
        if any(isinstance(line, Ruling | Retract | State) for line in lines):
            for writer in filter(None, (self._log, self._evidence)):
                with self._guarded():
                    writer.sync()

    def check_space(self) -> None:
        """Stops keeping pictures if the disk is nearly full."""
        if self.recording and not self.failure:
            with self._guarded():
                if shutil.disk_usage(self.recording.folder).free < RESERVE_BYTES:
                    self._fail("the disk is nearly full")

    def add_to_video(self, item: Frame | Block) -> None:
        """Adds to the whole video, if that is kept. Any thread may call it, and none is kept waiting."""
        if self._video:
            self._video.add(item)

    @property
    def frames_left_out(self) -> int:
        """How many frames the video lacks because its encoder fell behind."""
        return self._video.frames_left_out if self._video else 0

    def footage(self, t: float) -> Footage | None:
        """The race that began at `t`, from memory or else from the disk."""
        return self.race_buffer.footage(t) or (self.recording.footage(t) if self.recording else None)

    def keep_table(self, table: Table) -> None:
        """With copies of the voices and the deck, so that the folder is whole wherever it is moved."""
        if self.recording:
            folder = self.recording.folder
            with self._guarded():
                seats = tuple(
                    replace(
                        seat,
                        voice=tuple(_copy(path, folder, f"voices/{n}-{k}") for k, path in enumerate(seat.voice, 1)),
                    )
                    for n, seat in enumerate(table.seats, 1)
                )
                deck = table.deck and _copy(table.deck, folder, "deck")
                # A camera's address may hold a password.
                save_table(replace(table, seats=seats, deck=deck, camera=None), folder / TABLE)

    def close(self) -> None:
        """Finishes every file, and lets go of the folder."""
        self.race_buffer.close()
        self._files.close()
        self._log = self._evidence = None

    def _save_finish(self, pictures: Sequence[Planes], sound: Block | None) -> None:
        if self.recording and not self.failure:
            form = SoundFormat.of(sound) if sound else None
            folder = self.recording.folder / FINISHES
            with self._guarded(), closing(SegmentWriter(folder, pictures[0].t, pictures[0].yuv, form)) as segment:
                if sound:
                    segment.add(sound)
                for picture in pictures:
                    segment.add(picture)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (OSError, BadInput, av.FFmpegError) as error:
            self._fail(error)

    def _fail(self, cause: Exception | str) -> None:
        if isinstance(cause, BadInput) and isinstance(cause.__context__, OSError):
            cause = cause.__context__
        self.failure = self.failure or getattr(cause, "strerror", None) or str(cause)
        if self._video:
            self._video.stop()


def _new_folder(game: Game, manifest: Manifest) -> Path:
    """It appears with its manifest and its game line, or not at all."""
    home, name = recordings_folder(), f"{manifest.started:%Y-%m-%d-%H%M%S}-{game.game}"
    home.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".", dir=home))
    try:
        write_atomically(draft / MANIFEST, manifest.model_dump_json(indent=2, exclude_none=True) + "\n")
        write_atomically(draft / LOG, to_json(game) + "\n")
        folders = (home / (name if number == 1 else f"{name}-{number}") for number in count(1))
        return draft.rename(next(folder for folder in folders if not folder.exists()))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy(path: Path, folder: Path, name: str) -> Path:
    if path.is_relative_to(folder):
        return path
    copy = folder / (name + path.suffix)
    copy.parent.mkdir(exist_ok=True)
    return shutil.copyfile(path, copy)
