"""A film as a feed. What is ruled depends on the film alone, never on how fast the computer is."""

import math
import threading
from collections import deque
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import chain
from queue import Empty, Queue
from typing import Protocol

from calibration.table import Table
from snapref.errors import Problem
from snapref.hearing import HearingStopped, Report
from snapref.recording import Footage
from snapref.recording.photo_finish import cut
from snapref.recording.segments import Video
from snapref.session.desk import Desk
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.session.runner import Runner, sound_delay_s
from snapref.sound import Block, join_blocks
from vision.frame import Frame

FRAMES_AHEAD = 12
SOUND_AHEAD_S = 10.0
"""Hearing is slow at a shout and quick between them, so it needs a long lead to keep the picture from waiting."""
BULK_S = 1.0
"""Sound goes to hearing in pieces of this length, as each piece costs three threads a turn."""
SOUND_GAP_S = 0.5
"""With no sound for longer than this, the picture is judged alone."""
DEAF = Problem("hearing", "Listening keeps failing, so the rest is judged by sight.", "Try another --engine.")


class Script(Protocol):
    def play_until(self, t: float) -> None:
        """Tells the desk what the players said up to `t`."""


class FileRunner(Runner):
    def __init__(
        self, desk: Desk, table: Table | None, film: Video, ears: HearingSupervisor | None, script: Script | None = None
    ) -> None:
        super().__init__(desk, table)
        self.duration = film.duration
        self.engine = ears.engine if ears else None
        self._film = film
        self._ears = ears
        self._script = script
        self._delay_s = sound_delay_s(table)
        if ears and not script:
            desk.subscribe(lambda lines: ears.study(lines, desk.referee, self._delay_s))

    def run(self) -> None:
        with closing(Soundtrack(self._film, self._ears)) as sound, closing(_ahead(self._film.frames())) as frames:
            for frame in frames:
                if not self.pacer.wait_for(frame.t):
                    return
                self._catch_up(sound, frame.t)
                self.desk.see(frame)
            self._catch_up(sound, math.inf)

    def close(self) -> None:
        if self._ears:
            self._ears.close()

    def footage(self, t: float) -> Footage | None:
        return cut(self._film, t, self._delay_s)

    def frame_at(self, t: float) -> Frame:
        return self._film.frame_at(t)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._film.warnings)

    def _catch_up(self, sound: "Soundtrack", t: float) -> None:
        reports = sound.reports_until(t)
        if reports:
            self.desk.set_listening(True)
            self.desk.hear(reports)
        elif t > sound.heard_until + SOUND_GAP_S:
            self.desk.set_listening(False)
        if self._ears and self._ears.deaf:
            self.desk.report(self.desk.now, DEAF)
        if self._script:
            self._script.play_until(t)


class Soundtrack:
    """Keeps hearing well ahead of the picture, and gives out each report when a live game would have had it."""

    def __init__(self, film: Video, ears: HearingSupervisor | None) -> None:
        self.heard_until = 0.0
        self._film = film
        self._ears = ears
        self._reports: deque[Report] = deque()
        self._read_from(0.0)

    def reports_until(self, t: float) -> list[Report]:
        while self._ears and not self._ears.deaf:
            try:
                self._listen(self._ears, t)
                break
            except HearingStopped:
                self._ears.restart()
                self.close()
                self._read_from(self._reports[-1].at if self._reports else self.heard_until)
        due = []
        while self._reports and self._reports[0].at <= t:
            due.append(self._reports.popleft())
            self.heard_until = due[-1].at
        return due

    def close(self) -> None:
        self._blocks.close()

    def _read_from(self, t: float) -> None:
        self._blocks = _in_bulk(self._film.blocks(t))
        self._sent_until = t
        self._all_sent = self._finished = False

    def _listen(self, ears: HearingSupervisor, t: float) -> None:
        while not self._all_sent and self._sent_until < t + SOUND_AHEAD_S:
            if block := next(self._blocks, None):
                ears.send(block)
                self._sent_until = block.end
            else:
                self._all_sent = True
        if self._finished or (self._reports and self._reports[-1].at > t):
            return
        if self._all_sent and t >= self._sent_until - SOUND_GAP_S:
            self._reports += ears.finish()
            self._finished = True
        else:
            self._reports += ears.wait(math.nextafter(t, math.inf))


def _in_bulk(blocks: Generator[Block, None, None]) -> Generator[Block, None, None]:
    """Joins blocks that follow on exactly, and only those."""
    run: list[Block] = []
    with closing(blocks):
        for block in chain(blocks, [None]):
            if run and (block is None or block.t >= run[0].t + BULK_S or not _follows_on(block, run[-1])):
                yield join_blocks(run)
                run = []
            run += [block] if block else []


def _follows_on(block: Block, last: Block) -> bool:
    alike = block.rate == last.rate and block.samples.shape[1] == last.samples.shape[1]
    return alike and abs(block.t - last.end) < 0.5 / block.rate


def _ahead(frames: Generator[Frame, None, None]) -> Generator[Frame, None, None]:
    """The same frames, decoded on a thread."""
    queue: Queue[Frame | Exception | None] = Queue(FRAMES_AHEAD)
    unwanted = threading.Event()
    decoder = threading.Thread(target=_decode, args=(frames, queue, unwanted), name="decoder", daemon=True)
    decoder.start()
    try:
        while item := queue.get():
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        unwanted.set()
        with suppress(Empty):
            while True:
                queue.get_nowait()
        decoder.join()


def _decode(
    frames: Generator[Frame, None, None], queue: Queue[Frame | Exception | None], unwanted: threading.Event
) -> None:
    try:
        with closing(frames):
            for frame in frames:
                _ = frame.thumbnail  # made here, on the spare core
                queue.put(frame)
                if unwanted.is_set():
                    return
        queue.put(None)
    except Exception as error:
        queue.put(error)
