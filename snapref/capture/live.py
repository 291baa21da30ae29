"""A camera and microphones as one source, on one clock, checked for faults."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from snapref.capture.audio.microphone_reader import MicrophoneReader
from snapref.capture.audio.microphones import MicChannel
from snapref.capture.event_queue import EventQueue
from snapref.capture.events import Device, DeviceFailed, Dropped, Recovered, Slept, SourceEvent
from snapref.capture.files.file_reader import FileReader
from snapref.capture.files.source import FileSource
from snapref.capture.health import SleepDetector
from snapref.capture.meters import Meters
from snapref.capture.names import is_address
from snapref.capture.phones.camera import PhoneCamera
from snapref.capture.phones.phone import CAMERA_PHONE
from snapref.capture.reader import Reader
from snapref.capture.video.camera_reader import CameraReader
from snapref.capture.video.cameras import Webcam, prepare_opencv
from snapref.capture.video.streams import Stream
from snapref.errors import Problem
from vision.frame import Frame

_MONITOR_EVERY_S = 0.05
_HELD_UP_S = 0.5
"""If the monitor itself is this late, the whole program was held up, and the devices get time to catch up."""
_VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"}


@dataclass(frozen=True)
class SourceStatus:
    """How a live source's devices are doing at one moment."""

    problems: tuple[Problem, ...]
    camera: str | None
    mics: tuple[str, ...]
    fps: float
    """As measured; 0 until it is known."""
    levels_db: tuple[float, ...]
    """Each channel's recent peak, below full scale."""
    frames_dropped: int
    advice: tuple[Problem, ...] = ()
    """What could be better about devices that work."""


class LiveSource:
    """Opens its devices in the background. One that fails gives a `DeviceFailed`, and is tried until it is back.

    `camera` is a number, a name, a stream's address, a file or CAMERA_PHONE; None is the likeliest camera.
    A file plays at real speed, with its own sound unless a microphone is named, and raises BadInput if it cannot be
    used. `mics` has an input for each channel of the sound. `sharp` asks for 1080p. The clock begins at `start`.

    `on_event` is given each frame, block of sound, fault, recovery and sleep as it happens, so that none of them waits
    behind frames. It is called on the devices' threads and must not block. `get` then gives only frames and `Dropped`.
    """

    def __init__(
        self,
        camera: str | None = None,
        mics: Sequence[MicChannel] = (MicChannel(),),
        *,
        start: float = 0.0,
        sharp: bool = False,
        pictures: bool = True,
        on_event: Callable[[SourceEvent], None] | None = None,
    ) -> None:
        self._on_event = on_event
        self._video = video_named(camera)
        self._video_origin = start
        self._inputs = tuple(mics)
        self._queue = EventQueue()
        self._meters = Meters()
        self._lock = threading.RLock()
        self._switching = threading.RLock()
        self._readers: dict[Device, Reader] = {}
        self._problems: dict[Device, Problem] = {}
        self._closing = threading.Event()
        self.frame: Frame | None = None
        """The newest picture."""
        prepare_opencv()
        self._zero = time.perf_counter() - start  # `monotonic` ticks only every 16 ms on Windows.
        if pictures:
            self._replace("camera", self._camera_reader(camera, sharp))
        self._replace("microphone", self._sound_reader())
        threading.Thread(target=self._monitor, name="snapref-monitor", daemon=True).start()

    def now(self) -> float:
        """The present time on the source's clock, in seconds."""
        return time.perf_counter() - self._zero

    def get(self, timeout: float | None = None) -> SourceEvent | None:
        """The next event in order of arrival, or None if there is none in time or the source has ended."""
        return self._queue.get(timeout)

    def __iter__(self) -> Iterator[SourceEvent]:
        return iter(self.get, None)

    @property
    def ended(self) -> bool:
        """Whether it was closed or its video is over, and every event has been taken."""
        return self._queue.is_finished

    def status(self) -> SourceStatus:
        """The devices' names, problems and meters."""
        with self._lock:
            names = {device: reader.names for device, reader in self._readers.items()}
            return SourceStatus(
                problems=tuple(self._problems.values()),
                camera=next(iter(names.get("camera", ())), None),
                mics=names.get("microphone", ()),
                fps=self._meters.fps(self.now()),
                levels_db=self._meters.levels_db(self.now()),
                frames_dropped=self._queue.frames_dropped,
                advice=tuple(each for reader in self._readers.values() for each in reader.advice),
            )

    def use_camera(self, camera: str | None, *, sharp: bool = False) -> None:
        """Changes to another camera. The clock runs on."""
        video = video_named(camera)
        with self._switching:
            had_video, self._video, self._video_origin = self._video, video, self.now()
            self._replace("camera", self._camera_reader(camera, sharp))
            if video or had_video:
                self._replace("microphone", self._sound_reader())

    def use_mics(self, mics: Sequence[MicChannel]) -> None:
        """Changes to other microphones. The clock runs on."""
        with self._switching:
            self._inputs = tuple(mics)
            self._replace("microphone", self._sound_reader())

    def close(self) -> None:
        """Lets go of the devices, and waits until other programs can use them."""
        self._closing.set()
        self._queue.close()
        with self._switching:
            for reader in self._readers.values():
                reader.stop()
            for reader in self._readers.values():
                reader.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _camera_reader(self, camera: str | None, sharp: bool) -> Reader:
        if self._video:
            return FileReader("camera", self._video, self._video_origin, self.now, self._deliver)
        camera = (camera or "").strip() or None
        if camera == CAMERA_PHONE:
            return CameraReader(PhoneCamera(sharp=sharp), self.now, self._deliver)
        if camera and is_address(camera):
            return CameraReader(Stream(camera), self.now, self._deliver)
        return CameraReader(Webcam(camera, sharp=sharp), self.now, self._deliver)

    def _sound_reader(self) -> Reader | None:
        if not self._inputs:
            return None
        if self._video and not any(wanted.mic for wanted in self._inputs):
            return FileReader("microphone", self._video, self._video_origin, self.now, self._deliver)
        return MicrophoneReader(self._inputs, self.now, self._deliver)

    def _replace(self, device: Device, reader: Reader | None) -> None:
        with self._lock:
            old = self._readers.pop(device, None)
            self._meters.forget(device)
            if device == "camera":
                self.frame = None
        if old:
            old.stop()
            old.wait()
        if reader:
            reader.prepare()
        with self._lock:
            self._report(device, None)
            if reader and not self._closing.is_set():
                self._readers[device] = reader
                self._queue.set_over(False)
                reader.start()

    def _deliver(self, reader: Reader, event: SourceEvent) -> None:
        with self._lock:
            if self._readers.get(reader.device) is not reader:
                return
            if reader.device in self._problems:  # The shout that ends a silence must come after the recovery.
                self._report(reader.device, reader.problem(self.now()), at=event.t)
            if isinstance(event, Frame):
                self.frame = event
            self._meters.note(event)
            self._emit(event)

    def _emit(self, event: SourceEvent) -> None:
        if self._on_event and not isinstance(event, Dropped) and not self._closing.is_set():
            self._on_event(event)
        if not self._on_event or isinstance(event, Frame | Dropped):
            self._queue.put(event)

    def _report(self, device: Device, problem: Problem | None, at: float | None = None) -> None:
        if problem == self._problems.get(device):
            return
        t = self.now() if at is None else at
        if problem:
            self._problems[device] = problem
            self._emit(DeviceFailed(t, problem))
        else:
            del self._problems[device]
            self._emit(Recovered(t, device))

    def _monitor(self) -> None:
        last = self.now()
        sleep = SleepDetector(last, time.time())
        while True:
            now = self.now()
            if seconds := sleep.slept(now, time.time()):
                self._emit(Slept(now, seconds))
            if now - last < _HELD_UP_S:
                self._review(now)
            last = now
            if self._closing.wait(_MONITOR_EVERY_S):
                return

    def _review(self, now: float) -> None:
        with self._lock:
            for device, reader in self._readers.items():
                self._report(device, reader.problem(now))
            videos = [reader for reader in self._readers.values() if isinstance(reader, FileReader)]
            self._queue.set_over(bool(videos) and all(reader.is_done for reader in videos))


def video_named(camera: str | None) -> FileSource | None:
    """The file that `camera` names, if it looks like one. Device names may hold slashes and dots too."""
    if not camera or is_address(camera) or camera.isdecimal() or camera.startswith(("/dev/video", "/dev/v4l")):
        return None
    path = Path(os.path.expanduser(camera))  # noqa: PTH111  Path's own raises for an unknown user.
    looks_like_a_file = path.suffix.lower() in _VIDEO_SUFFIXES or path.is_absolute() or os.path.isfile(path)  # noqa: PTH113
    return FileSource(path) if looks_like_a_file else None
