"""Records the whole picture and sound, on a thread of its own so that the referee never waits for the encoder."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import av

from snapref.recording.segments import Planes, SegmentWriter, SoundFormat, to_planes
from snapref.sound import Block
from vision.frame import Frame

MAX_WAITING_FRAMES = 15
"""Half a second, and 90 MB at 1080p. Frames that find no room are left out of the video, but are still refereed."""
OTHER_DEVICE_S = 0.5
"""How long the picture waits for the first sound, or sound for a picture, so that both can share one segment."""
MAX_SEGMENT_S = 600.0
"""The index of a segment is held in memory, and is lost in a kill."""


class VideoWriter:
    """Writes segments into a folder. `on_failure` is told of the error that stops it, if one does."""

    def __init__(self, folder: Path, on_failure: Callable[[Exception], None]) -> None:
        self.frames_left_out = 0
        self._folder = folder
        self._on_failure = on_failure
        self._queue: SimpleQueue[Frame | Block | None] = SimpleQueue()
        self._room = threading.Semaphore(MAX_WAITING_FRAMES)
        self._stopped = False
        self._segment: SegmentWriter | None = None
        self._segment_ends = 0.0
        self._sound: SoundFormat | None = None
        self._held: list[Planes | Block] = []
        self._thread = threading.Thread(target=self._run, name="video", daemon=True)
        self._thread.start()

    def add(self, item: Frame | Block) -> None:
        """Queues a frame or a block of sound. It never waits."""
        if self._stopped:
            return
        if isinstance(item, Block) or self._room.acquire(blocking=False):
            self._queue.put(item)
        else:
            self.frames_left_out += 1

    def stop(self) -> None:
        """Takes no more, and finishes the segment in the background."""
        if not self._stopped:
            self._stopped = True
            self._queue.put(None)

    def close(self) -> None:
        """Returns once all that was queued has been written."""
        self.stop()
        self._thread.join()

    def _run(self) -> None:
        try:
            while item := self._queue.get():
                if isinstance(item, Block):
                    self._hear(item)
                else:
                    self._see(Planes(item.t, to_planes(item.image)))
                    self._room.release()
            if pictures := [held for held in self._held if isinstance(held, Planes)]:
                self._write_held(pictures[-1])
            self._end_segment()
        except (OSError, av.FFmpegError) as error:
            self._stopped = True
            with suppress(OSError, av.FFmpegError):
                self._end_segment()
            self._on_failure(error)

    def _hear(self, block: Block) -> None:
        self._sound = SoundFormat.of(block)
        if self._segment and self._segment.sound == self._sound:
            self._segment.add(block)
        else:
            kept = [held for held in self._held if isinstance(held, Planes) or held.t > block.t - OTHER_DEVICE_S]
            self._held = [*kept, block]

    def _see(self, picture: Planes) -> None:
        self._held.append(picture)
        if self._segment or self._sound or picture.t >= self._held[0].t + OTHER_DEVICE_S:
            self._write_held(picture)

    def _write_held(self, picture: Planes) -> None:
        segment, start = self._segment, min(held.t for held in self._held)
        if (
            segment is None
            or (segment.shape, segment.sound) != (picture.yuv.shape, self._sound)
            or picture.t > self._segment_ends
        ):
            self._end_segment()
            segment = self._segment = SegmentWriter(self._folder, start, picture.yuv, self._sound)
            self._segment_ends = start + MAX_SEGMENT_S
        for held in self._held:
            segment.add(held)
        self._held.clear()

    def _end_segment(self) -> None:
        segment, self._segment = self._segment, None
        if segment:
            segment.close()
