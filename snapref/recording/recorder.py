"""Writes a live game into its recording. Whatever goes wrong with the disk stops the recording, never the game.

The logs and the table wait in memory meanwhile, and are written when the disk takes them again.
"""

import errno
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np

from calibration.table import Table
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceEntry, EvidenceRun, entry_line, explained_lines, start_line
from snapref.formats.log import to_json
from snapref.formats.table_file import save_table
from snapref.formats.text import move_into_place, write_atomically
from snapref.recording.disk_failure import NEARLY_FULL, DiskFailure
from snapref.recording.folder import (
    EVIDENCE,
    FINISHES,
    LOG,
    MANIFEST,
    NAME_TIME,
    TABLE,
    VIDEO,
    Manifest,
    Recording,
    held,
    recordings_folder,
)
from snapref.recording.log import LineWriter, appendable
from snapref.recording.photo_finish import Footage
from snapref.recording.race_buffer import RaceBuffer
from snapref.recording.segments import Planes, SegmentWriter, SoundFormat, to_planes
from snapref.recording.video import VideoWriter
from snapref.rules import Game, Line, Retract, Ruling, State
from snapref.sound import Block, sample_name, sample_word
from vision.frame import Frame

RESERVE_BYTES = 100_000_000
"""Pictures stop when this little is free, so that the log and the rest of the computer can go on."""
ROOM_AGAIN_BYTES = 2 * RESERVE_BYTES
"""They start again when this much is free, so that they do not stop and start by turns."""


class Recorder:
    """The files of one live game: its evidence, log, table, photo finishes and video."""

    def __init__(self, sound_delay_s: float) -> None:
        """Keeps nothing on disk until `begin` or `resume`."""
        self.recording: Recording | None = None
        self.failure: DiskFailure | None = None
        """Why something is not being kept."""
        self.race_buffer = RaceBuffer(sound_delay_s, self._save_finish)
        self._log, self._evidence = LineWriter(), LineWriter()
        self._new: tuple[Game, Manifest] | None = None
        self._folder: Path | None = None
        self._unsaved_table: Table | None = None
        self._wants_video = False
        self._video: VideoWriter | None = None
        self._video_failure: DiskFailure | None = None
        self._frames_left_out = 0
        self._files = ExitStack()

    def begin(self, game: Game, manifest: Manifest) -> None:
        """Makes the folder of a new game."""
        self._new, self._wants_video = (game, manifest), manifest.video
        self._catch_up()

    def resume(self, recording: Recording, *, video: bool) -> None:
        """Raises BadInput if another run holds it."""
        self._files.enter_context(held(recording.folder))
        self.recording, self._wants_video = recording, video
        self._catch_up()

    def start_run(self, run: EvidenceRun, on_disk: Sequence[Line], log: Sequence[Line]) -> None:
        """Begins a run in the evidence log. The game log holds `on_disk`, and the run begins with all of `log`."""
        with self._guarded():
            explained = explained_lines(appendable(self.recording.folder / EVIDENCE) if self.recording else b"")
            self._evidence.append(start_line(run.after(on_disk, explained), len(log)))
        self.append((), log[len(on_disk) :])

    def append(self, entries: Sequence[EvidenceEntry], lines: Sequence[Line]) -> None:
        """Writes new evidence, and then the lines that came of it, so that a kill leaves no line without evidence."""
        with self._guarded():
            self._evidence.append("".join(entry_line(*entry) for entry in entries))
        with self._guarded():
            self._log.append("".join(to_json(line) + "\n" for line in lines))
        # Only what the players are shown is worth the wait to survive a power cut.
        if any(isinstance(line, Ruling | Retract | State) for line in lines):
            self._sync()

    def check_disk(self) -> None:
        """Called now and then. After a failure it tries again, and on a disk that is nearly full it stops pictures."""
        if self.failure:
            self._catch_up()
        else:
            self._require_free(RESERVE_BYTES)

    def add_to_video(self, item: Frame | Block) -> None:
        """Adds to the whole video, if that is kept. Any thread may call it, and none is kept waiting."""
        if video := self._video:
            video.add(item)

    @property
    def frames_left_out(self) -> int:
        """How many frames the video lacks because its encoder fell behind."""
        return self._frames_left_out + (self._video.frames_left_out if self._video else 0)

    def footage(self, t: float) -> Footage | None:
        """The race that began at `t`, from memory or else from the disk."""
        return self.race_buffer.footage(t) or (self.recording.footage(t) if self.recording else None)

    def keep_footage(self, footage: Footage) -> None:
        """Saves the photo finish of a race in a replay."""
        images = (cv2.imdecode(np.frombuffer(still.jpeg, np.uint8), cv2.IMREAD_COLOR) for still in footage.stills)
        planes = [to_planes(np.asarray(image, np.uint8)) for image in images]
        self._save_finish(
            [Planes(still.t, yuv) for still, yuv in zip(footage.stills, planes, strict=True)], footage.sound
        )

    def keep_table(self, table: Table) -> None:
        """With copies of the voices and the deck, so that the folder is whole wherever it is moved."""
        self._unsaved_table = table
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
                self._unsaved_table = None

    def close(self) -> None:
        """Finishes every file, and lets go of the folder."""
        self.race_buffer.close()
        self._wants_video = False
        if self.failure:
            self._catch_up()
        self._close_video()
        self._log.close()
        self._evidence.close()
        self._files.close()
        self._new = self._folder = None

    def _catch_up(self) -> None:
        """Makes and writes whatever is still to be made and written."""
        had_failed, self.failure = self.failure, self._video_failure
        if self._new and not self.recording:
            with self._guarded():
                self._folder = self._folder or _new_folder(*self._new)
                recording = Recording(self._folder)
                self._files.enter_context(held(self._folder))
                self.recording = recording
        if self.recording is None:
            return
        for writer, name in (self._evidence, EVIDENCE), (self._log, LOG):
            with self._guarded():
                writer.open(self.recording.folder / name)
                writer.append()
        if self._unsaved_table:
            self.keep_table(self._unsaved_table)
        if had_failed and had_failed.for_space:
            self._require_free(ROOM_AGAIN_BYTES)
        if had_failed and not self.failure:
            self._sync()
        if self._wants_video and not self.failure:
            self._close_video()
            self._video = VideoWriter(self.recording.folder / VIDEO, self._video_failed)

    def _require_free(self, size: int) -> None:
        with self._guarded():
            if self.recording and shutil.disk_usage(self.recording.folder).free < size:
                self._fail(NEARLY_FULL)

    def _sync(self) -> None:
        for writer in self._log, self._evidence:
            with self._guarded():
                writer.sync()

    def _close_video(self) -> None:
        if video := self._video:
            video.close()
            self._frames_left_out, self._video = self.frames_left_out, None

    def _video_failed(self, error: Exception) -> None:
        if getattr(error, "errno", None) != errno.ENOSPC:  # Anything else would only happen again.
            self._video_failure = DiskFailure.of(error)
        self._fail(DiskFailure.of(error))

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
            self._fail(DiskFailure.of(error))

    def _fail(self, failure: DiskFailure) -> None:
        self.failure = self.failure or failure
        if video := self._video:
            video.stop()


def _new_folder(game: Game, manifest: Manifest) -> Path:
    """It appears with its manifest and its game line, or not at all."""
    home, name = recordings_folder(), f"{manifest.started:{NAME_TIME}}-{game.game}"
    home.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".", dir=home))
    try:
        write_atomically(draft / MANIFEST, manifest.model_dump_json(indent=2, exclude_none=True) + "\n")
        write_atomically(draft / LOG, to_json(game) + "\n")
        folders = (home / (name if number == 1 else f"{name}-{number}") for number in count(1))
        return move_into_place(draft, next(folder for folder in folders if not folder.exists()))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy(path: Path, folder: Path, name: str) -> Path:
    if path.is_relative_to(folder):
        return path
    copy = folder / sample_name(name, sample_word(path), path.suffix)
    copy.parent.mkdir(exist_ok=True)
    return shutil.copyfile(path, copy)
