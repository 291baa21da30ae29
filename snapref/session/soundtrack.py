"""The sound of a video, heard ahead of its picture."""

from collections import deque
from collections.abc import Generator
from contextlib import closing
from itertools import chain

from snapref.capture.files.file_reader import ENDS_EARLY_S
from snapref.hearing import NARROW_BAND, HearingStopped, Report
from snapref.recording.segments import Video
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.sound import Block, join_blocks

SOUND_AHEAD_S = 10.0
"""Hearing is slow at a shout and quick between them, so it needs a long lead to keep the picture from waiting."""
BULK_S = 1.0
"""Sound goes to hearing in pieces of this length, as each piece costs three threads a turn."""
SOUND_GAP_S = 0.5
"""With no sound for longer than this, the picture is judged alone."""


class Soundtrack:
    """Keeps hearing well ahead of the picture, and gives out each report when a live game would have had it."""

    def __init__(self, video: Video, hearing: HearingSupervisor | None) -> None:
        self.heard_until = 0.0
        self._narrow_band = False
        self._video = video
        self._hearing = hearing
        self._reports: deque[Report] = deque()
        self._read_from(0.0)

    def reports_until(self, t: float) -> list[Report]:
        """The reports that are due by `t` and have not been given out. It waits for hearing to get that far."""
        while self._hearing and not self._hearing.deaf:
            try:
                self._listen(self._hearing, t)
                break
            except HearingStopped:
                self._hearing.restart()
                self.close()
                self._read_from(self._reports[-1].at if self._reports else self.heard_until)
        due = []
        while self._reports and self._reports[0].at <= t:
            due.append(self._reports.popleft())
            self.heard_until, self._narrow_band = due[-1].at, due[-1].narrow_band
        return due

    def faults(self, picture_end: float, *, calls_matter: bool) -> list[str]:
        """What was wrong with the sound, once all of the video has been judged."""
        lost = "no call can be heard" if calls_matter else "slaps are timed by sight alone"
        if not self._sent_until:
            return [f"the video has no sound, so {lost}"]
        faults = [str(NARROW_BAND)] if self._narrow_band else []
        if self._finished and self._sent_until < picture_end - ENDS_EARLY_S:
            early = f"the sound ends at {self._sent_until:.1f} s and the picture at {picture_end:.1f} s"
            faults.append(f"{early}; after that, {lost}")
        return faults

    def close(self) -> None:
        """Stops decoding."""
        self._blocks.close()

    def _read_from(self, t: float) -> None:
        self._blocks = _in_bulk(self._video.blocks(t))
        self._sent_until = t
        self._all_sent = self._finished = False

    def _listen(self, hearing: HearingSupervisor, t: float) -> None:
        while not self._all_sent and self._sent_until < t + SOUND_AHEAD_S:
            if block := next(self._blocks, None):
                hearing.send(block)
                self._sent_until = block.end
            else:
                self._all_sent = True
        if self._finished or (self._reports and self._reports[-1].at > t):
            return
        if self._all_sent and t >= self._sent_until - SOUND_GAP_S:
            self._reports += hearing.finish()
            self._finished = True
        else:
            self._reports += hearing.wait(t)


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
