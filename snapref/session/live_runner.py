"""A camera and microphones as a feed, recorded as it goes."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from calibration.table import Table
from snapref.capture import LiveSource, SourceEvent, keep_awake
from snapref.errors import BadInput, Problem
from snapref.hearing import HearingStopped
from snapref.recording import Footage
from snapref.recording.recorder import Recorder
from snapref.rules import Line, Notice, Resume, Ruling
from snapref.session.desk import Desk
from snapref.session.faults import RESTART, Faults
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.session.runner import Runner, sound_delay_s
from snapref.session.voices import add_voices, keep_voices
from snapref.sound import Block
from vision.frame import Frame

IDLE_S = 0.02
CHORES_EVERY_S = 1.0
MAX_BACKLOG_S = 10.0
"""Hearing that is this far behind has hung, or will never catch up."""


class LiveRunner(Runner):
    live = True

    def __init__(
        self,
        desk: Desk,
        table: Table | None,
        source: LiveSource,
        ears: HearingSupervisor,
        recorder: Recorder,
        faults: Faults,
        table_file: Path | None = None,
    ) -> None:
        """Voices that are learned go into the recording, and into `table_file` if there is one."""
        super().__init__(desk, table)
        self.engine = ears.engine
        self._source = source
        self._ears = ears
        self._recorder = recorder
        self._faults = faults
        self._table_file = table_file
        self._table_kept = table is not None
        self._chores_done = source.now()
        self._restarting = RESTART in desk.paused
        self._delay_s = sound_delay_s(table)
        desk.subscribe(self._follow, from_the_start=False)

    def run(self) -> None:
        with keep_awake(), self._source:
            while not self._source.ended:
                if self.pacer.stopped:
                    self._source.close()  # What it has already taken is still judged.
                self._take(self._source.get(IDLE_S))
        with suppress(HearingStopped):
            self.desk.hear(self._ears.finish())

    def close(self) -> None:
        self._source.close()
        try:
            self._keep_table()
        finally:
            self._ears.close()
            self._recorder.close()

    def now(self) -> float:
        return self._source.now()

    def footage(self, t: float) -> Footage | None:
        return self._recorder.footage(t)

    def losses(self) -> dict[str, int]:
        return {
            "frames_dropped": self._source.status().frames_dropped,
            "frames_not_recorded": self._recorder.frames_left_out,
        }

    def _take(self, event: SourceEvent | None) -> None:
        if isinstance(event, Frame):
            self._see(event)
        elif isinstance(event, Block):
            self._recorder.hear(event)
        elif event:
            self._faults.note(event)
        self._listen(event if isinstance(event, Block) else None)
        if (now := self.now()) >= self._chores_done + CHORES_EVERY_S:
            self._chores_done = now
            self._do_chores(now)

    def _see(self, frame: Frame) -> None:
        if self._restarting:
            self._restarting = False
            self.desk.tell(Resume(frame.t, RESTART))
        self._faults.note_picture(frame.t)
        self.desk.see(frame)
        self._recorder.see(frame)

    def _listen(self, block: Block | None) -> None:
        try:
            if block:
                self._ears.send(block)
            reports = self._ears.poll()
            if self._ears.backlog_s > MAX_BACKLOG_S:
                raise HearingStopped
        except HearingStopped:
            with self.desk.lock:
                self._ears.restart()
            self._faults.hearing_stopped(self.now(), for_good=self._ears.deaf)
            reports = []
        if reports and "hearing" in self.desk.problems:
            self._faults.recover(self.now(), "hearing")
        self.desk.set_listening(self._faults.has_sound)
        self.desk.hear(reports)

    def _do_chores(self, now: float) -> None:
        self._faults.tick(now)
        if self._recorder.failure:
            message = f"The recording has stopped: {self._recorder.failure}."
            remedy = "The game goes on. To make room, delete old games with `snapref recordings`."
            self.desk.report(now, Problem("disk", message, remedy))
        if not self._table_kept and (table := self.table()):
            self._table_kept = True
            self._recorder.keep_table(table)

    def _follow(self, lines: Sequence[Line]) -> None:
        self._ears.study(lines, self.desk.referee, self._delay_s)
        for line in lines:
            if isinstance(line, Ruling) and line.claims and (race := self.desk.referee.race(line)):
                self._recorder.race_buffer.keep(min(claim.t for claim in race))
            elif isinstance(line, Notice) and line.kind == "unsure":  # Naming the card may yet make it a ruling.
                self._recorder.race_buffer.keep(line.t)

    def _keep_table(self) -> None:
        table, lessons, recording = self.table(), self._ears.learned(), self._recorder.recording
        if table is None or (self._table and not lessons):
            return
        try:
            if recording:
                self._table = add_voices(table, lessons, recording.folder / "voices")
                self._recorder.keep_table(self._table)
            if self._table_file:
                self._table = keep_voices(self._table_file, lessons)
        except (OSError, BadInput) as error:
            self.desk.report(self.desk.now, Problem("disk", "What was learned could not be kept.", str(error)))
