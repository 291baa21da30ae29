"""Feeds the engine from a video. What is ruled depends on the video alone, never on how fast the computer is."""

import math
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from queue import Empty, Queue

from snapref.engine import CameraReport, CameraSense, FrameHook, GameEngine, sound_delay_s
from snapref.engine.camera import one_opencv_thread
from snapref.engine.sound import sound_senses
from snapref.errors import Problem
from snapref.hearing import Report
from snapref.recording import Footage
from snapref.recording.photo_finish import cut, last_seconds
from snapref.recording.segments import Video
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.session.rejudge import RecordedInput
from snapref.session.runner import Runner
from snapref.session.soundtrack import SOUND_GAP_S, Soundtrack
from vision.frame import Frame

FRAMES_AHEAD = 12
DEAF = Problem("hearing", "Listening keeps failing, so the rest is judged by sight.", "Try another --engine.")


class FileRunner(Runner):
    """Gives the engine each frame's evidence after the sound that a live game would have heard by then."""

    def __init__(
        self,
        engine: GameEngine,
        video: Video,
        camera: CameraSense,
        hearing: HearingSupervisor | None,
        recorded: RecordedInput | None = None,
        on_frame: FrameHook | None = None,
    ) -> None:
        super().__init__(engine)
        self.duration = video.duration
        self.speech_engine = hearing.speech_engine if hearing else None
        self._video, self._camera, self._hearing = video, camera, hearing
        self._recorded, self._on_frame = recorded, on_frame
        self._delay_s = sound_delay_s(engine.table)
        self._senses = sound_senses(engine.game, engine.table)
        self._sound_faults: list[str] = []
        self._judged: Future[None] | None = None
        if hearing and not recorded:  # A recording's table has the voices that were learned in it.
            self.thread.watch_with(lambda lines: hearing.study(lines, engine.referee, self._delay_s))
        self.thread.post(lambda: engine.expect_senses(sound=hearing is not None))

    def run(self) -> None:
        with (
            one_opencv_thread(),
            closing(Soundtrack(self._video, self._hearing)) as sound,
            closing(_ahead(self._video.frames())) as frames,
        ):
            for frame in frames:
                if not self.pacer.wait_for(frame.t):
                    return
                self.frame, report = frame, self._camera.see(frame)
                if self._on_frame:
                    self._on_frame(frame, report)
                self._advance(frame.t, sound, report)
            self._advance(math.inf, sound, None)
            if self.frame and self._senses:
                self._sound_faults = sound.faults(self.frame.t, calls_matter="calls" in self._senses)
        self._camera.check()

    def interrupt(self) -> None:
        super().interrupt()
        if self._hearing:
            self._hearing.close()

    def footage(self, t: float) -> Footage | None:
        return cut(self._video, t, self._delay_s)

    def last_seconds(self, t: float) -> Footage | None:
        return last_seconds(self._video, t)

    def frame_at(self, t: float) -> Frame:
        return self._video.frame_at(t)

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self._video.warnings, *self._sound_faults, *self._camera.warnings, *super().warnings)

    def _advance(self, t: float, sound: Soundtrack, seen: CameraReport | None) -> None:
        heard = sound.reports_until(t)
        if self.pacer.stopped:  # Hearing was cut off, and a frame without its sound could be misjudged.
            return
        silent, deaf = t > sound.heard_until + SOUND_GAP_S, bool(self._hearing and self._hearing.deaf)
        if self._judged:  # Vision stays one frame ahead at most, so that a tap never waits behind many.
            self._judged.result()
        self._judged = self.thread.post(self._judge, t, heard, silent, deaf, seen)

    def _judge(self, t: float, heard: Sequence[Report], silent: bool, deaf: bool, seen: CameraReport | None) -> None:
        engine = self.engine
        if heard or silent:
            engine.set_listening(bool(heard))
        engine.hear(heard)
        if deaf:
            engine.report(engine.now, DEAF)
        if self._recorded:
            self._recorded.play_until(t)
        if seen:
            engine.see(seen)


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
