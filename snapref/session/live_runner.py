"""Feeds the engine from a camera and microphones, and records the game as it goes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from snapref.capture import Dropped, LiveSource, SourceEvent, keep_awake
from snapref.engine import CameraSense, GameEngine, sound_delay_s
from snapref.engine.camera import one_opencv_thread
from snapref.errors import BadInput, Problem
from snapref.hearing import Lesson
from snapref.recording import Footage
from snapref.recording.disk_failure import DISK
from snapref.recording.recorder import Recorder
from snapref.rules import Line, Notice, Ruling
from snapref.session.faults import RESTART, Faults
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.session.live_hearing import LiveHearing
from snapref.session.pictures import PictureKeeper
from snapref.session.runner import Runner
from snapref.session.voices import add_voices, keep_voices
from snapref.sound import Block
from vision.frame import Frame

IDLE_S = 0.05
CHORES_EVERY_S = 1.0


class LiveRunner(Runner):
    """Frames wait their turn for vision, on the thread that calls `run`. Nothing else waits behind them."""

    live = True
    _source: LiveSource

    def __init__(
        self,
        engine: GameEngine,
        camera: CameraSense,
        hearing: HearingSupervisor,
        recorder: Recorder,
        pictures: PictureKeeper,
        *,
        attended: bool,
        table_file: Path | None,
    ) -> None:
        """Voices that are learned go into the recording, and into `table_file` if there is one."""
        super().__init__(engine, recorder.recording)
        self.duration, self.speech_engine = None, hearing.speech_engine
        self._camera, self._hearing, self._recorder, self._table_file = camera, hearing, recorder, table_file
        self._pictures = pictures
        self._table_kept = engine.table is not None
        self._lessons_noticed: Sequence[Lesson] = ()
        self._lessons_saved: Sequence[Lesson] = ()
        self._clock: Callable[[], float] = lambda: engine.now
        self._faults = Faults(engine, self.now, attended=attended)
        self._listening = LiveHearing(hearing, self.thread, self._faults)
        self.thread.save_with(recorder.append)
        self.thread.watch_with(self._follow)

    def open(self, open_source: Callable[..., LiveSource], *, resumed: bool) -> None:
        """Opens the devices. `open_source` takes the `on_event` of a LiveSource."""
        self.thread.change(partial(self._begin, resumed))
        self._source = open_source(on_event=self._on_event)
        self._clock = self._source.now

    def run(self) -> None:
        chores_done = self.now()
        try:
            with self._source, keep_awake(), one_opencv_thread():
                while not self._source.ended:
                    if self.pacer.stopped:
                        self._source.close()  # What it has already taken is still judged.
                    self._take(self._source.get(IDLE_S))
                    if (now := self.now()) >= chores_done + CHORES_EVERY_S:
                        chores_done = now
                        self._do_chores(now)
        finally:
            self._listening.finish()

    def close(self) -> None:
        try:
            self._listening.finish()
            self.thread.on_disk_thread(self._check_disk)
            self._keep_what_was_learned()
        finally:
            self._hearing.close()
            self.thread.close()
            self._recorder.close()

    def now(self) -> float:
        return self._clock()

    def footage(self, t: float) -> Footage | None:
        return self._recorder.footage(t)

    def last_seconds(self, t: float) -> Footage | None:
        return self._recorder.race_buffer.last_seconds()

    def losses(self) -> dict[str, int]:
        return {
            "frames_dropped": self._source.status().frames_dropped,
            "frames_not_recorded": self._recorder.frames_left_out,
        }

    def _begin(self, resumed: bool) -> None:
        """A resumed game's clock is stopped until there is a picture again, and its old pauses are over."""
        engine = self.engine
        engine.expect_senses(sound=True)
        if trouble := self._pictures.trouble:
            engine.take(
                Notice(round(engine.now, 3), "fault", f"The deck's pictures will be gathered afresh. {trouble}")
            )
        if resumed:
            stale = [reason for reason in engine.paused if reason != RESTART]
            engine.pause(engine.now, RESTART)
            for reason in stale:
                engine.resume(engine.now, reason)

    def _on_event(self, event: SourceEvent) -> None:
        """On the devices' threads."""
        if isinstance(event, Frame):
            self._recorder.add_to_video(event)
            self.thread.post(self._faults.note_picture, event.t)
        elif isinstance(event, Block):
            self._listening.send(event)
            self._recorder.add_to_video(event)
            self._recorder.race_buffer.hear(event)
        else:
            self.thread.post(self._faults.note, event)

    def _take(self, event: SourceEvent | None) -> None:
        if isinstance(event, Frame):
            self.frame = event
            self.thread.post(self.engine.see, self._camera.see(event))
            self._recorder.race_buffer.see(event)
        elif isinstance(event, Dropped):
            self.thread.post(self._faults.note, event)

    def _do_chores(self, now: float) -> None:
        self._listening.check()
        self.thread.post(self._faults.tick, now, self._hearing.backlog_s)
        self.thread.on_disk_thread(self._check_disk)
        if not self._table_kept and (table := self.thread.snapshot.table):
            self._table_kept = True
            self.thread.on_disk_thread(partial(self._recorder.keep_table, table))
        if self._table_kept and (lessons := self._hearing.lessons) != self._lessons_noticed:
            self._lessons_noticed = lessons
            self.thread.on_disk_thread(partial(self._save_table, lessons, final=False))
        seen = self.thread.snapshot
        if (size := self._pictures.remembered_size(seen.pictures, seen.state)) is not None:
            self.thread.post(self.engine.tell, replace(size, t=now))
        if self._pictures.has_news(seen.pictures, seen.state):
            self.thread.on_disk_thread(self._save_pictures)

    def _save_pictures(self) -> None:
        seen = self.thread.snapshot
        try:
            self._pictures.save(seen.pictures, seen.state, self.recording.folder if self.recording else None)
        except (OSError, BadInput) as error:
            problem = Problem(DISK, "The deck's pictures could not be kept.", str(error))
            self.thread.post(self.engine.report, self.now(), problem)

    def _check_disk(self) -> None:
        had_failed = self._recorder.failure is not None
        self._recorder.check_disk()
        self.recording = self._recorder.recording
        if failure := self._recorder.failure:
            self.thread.post(self.engine.report, self.now(), failure.problem())
        elif had_failed:
            self.thread.post(self.engine.clear, DISK)

    def _follow(self, lines: Sequence[Line]) -> None:
        referee = self.engine.referee
        self._hearing.study(lines, referee, sound_delay_s(self.engine.table))
        for line in lines:
            if isinstance(line, Ruling) and line.claims and (race := referee.race(line)):
                self._recorder.race_buffer.keep(min(claim.t for claim in race))
            elif isinstance(line, Notice) and line.kind == "unsure":  # Naming the card may yet make it a ruling.
                self._recorder.race_buffer.keep(line.t)

    def _keep_what_was_learned(self) -> None:
        self.thread.on_disk_thread(self._save_pictures)
        if saving := self.thread.on_disk_thread(partial(self._save_table, self._hearing.learned(), final=True)):
            saving.result()

    def _save_table(self, lessons: Sequence[Lesson], *, final: bool) -> None:
        """During the game too, so that a kill loses no voice."""
        table, kept = self.thread.snapshot.table, self.table
        if table is None or (self.table and not lessons and not self._lessons_saved):
            return
        try:
            if self.recording:
                kept = add_voices(table, lessons, self.recording.folder / "voices", final=final)
                self._recorder.keep_table(kept)
            if self._table_file:
                kept = keep_voices(self._table_file, lessons, self._lessons_saved, final=final)
            self.table, self._lessons_saved = kept if final else self.table, lessons
        except (OSError, BadInput) as error:
            problem = Problem(DISK, "What was learned could not be kept.", str(error))
            self.thread.post(self.engine.report, self.now(), problem)
