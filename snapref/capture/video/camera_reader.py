"""Reads a camera without pause, so that no picture waits in a driver, and reopens it when it fails."""

from contextlib import closing

import cv2

from snapref.capture import messages
from snapref.capture.events import DeviceError, Dropped
from snapref.capture.health import CameraHealth
from snapref.capture.phones.camera import PhoneCamera, PhoneGrabber
from snapref.capture.reader import RETRY_S, START_S, Clock, Deliver, Reader
from snapref.capture.video.cameras import Webcam
from snapref.capture.video.frames import MAX_SIDE_PX, CapturedFrame, fitted, working_size
from snapref.capture.video.grabber import Grabber
from snapref.capture.video.streams import Stream
from snapref.errors import Problem
from vision.frame import Image

_HICCUP_S = 0.5
"""Reads may fail for this long: one broken JPEG is not a fault."""
_WARM_UP_S = 5.0
"""A camera is given this long after opening before it is opened afresh."""
_SMALLEST_STEP_S = 1e-4


class CameraReader(Reader):
    """Delivers the frames of a webcam, a network stream or a phone, all at the size of the first."""

    device = "camera"

    def __init__(self, camera: Webcam | Stream | PhoneCamera, now: Clock, deliver: Deliver) -> None:
        super().__init__(now, deliver)
        self._camera = camera
        self._health = CameraHealth()
        self._error: Problem | None = None
        self._size: tuple[int, int] | None = None
        self._may_change_backend = True

    @property
    def names(self) -> tuple[str, ...]:
        """The camera's name, once it is known."""
        return (self._camera.name,) if self._camera.name else ()

    def problem(self, now: float) -> Problem | None:
        """What is wrong with the camera, or None."""
        if error := self._error:
            return error
        if self._size is None:
            return messages.slow_start("camera", self._camera.name) if now - self._started > START_S else None
        kind = self._health.fault(now)
        return self._camera.problem(kind) if kind else None

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                grabber: Grabber | PhoneGrabber = self._camera.open(self._now)
                with closing(grabber):
                    self._read(grabber)
            except DeviceError as error:
                gone = self._size is not None and error.problem.kind == "missing"
                self._error = self._camera.problem("unplugged") if gone else error.problem
            except (cv2.error, OSError, RuntimeError):
                self._error = self._camera.problem("missing" if self._size is None else "unplugged")
            self._stopping.wait(RETRY_S)

    def _read(self, grabber: Grabber | PhoneGrabber) -> None:
        """Returns, or raises, when the camera should be opened afresh."""
        self._health.compressed = grabber.compressed
        opened = self._now()
        last = None
        while not self._stopping.is_set():
            t, image, dropped = grabber.take()
            if dropped:
                self._deliver(self, Dropped(t, frames=dropped))
            if image is not None:
                last = t if last is None else max(t, last + _SMALLEST_STEP_S)
                self._accept(last, image)
                if t - opened > _WARM_UP_S and self._needs_reopening():
                    return
            elif last is None:
                self._await_first(t - opened)
            elif t - last > _HICCUP_S:
                raise DeviceError(self._camera.problem("unplugged"))
            else:
                self._stopping.wait(0.02)

    def _await_first(self, waited: float) -> None:
        """On Windows a camera that is busy opens well, and only then gives nothing."""
        if waited > _WARM_UP_S:
            self._camera.try_next_backend()
            raise DeviceError(self._camera.diagnose())
        if waited > 2 * _HICCUP_S and self._error is None:
            self._error = self._camera.diagnose()
        self._stopping.wait(0.05)

    def _accept(self, t: float, image: Image) -> None:
        height, width = image.shape[:2]
        if max(width, height) > MAX_SIDE_PX:
            message = f"The camera's picture is {width} by {height} pixels, and the limit is {MAX_SIDE_PX} a side."
            raise DeviceError(Problem("camera", message, "Set it to 1080p.", kind="refused"))
        # A camera may come back at another size; the game keeps the one that it began with.
        size = self._size or working_size(width, height)
        if size != (width, height):
            image = fitted(image, *size)
        self._health.note(t, image)
        self._camera.worked()
        self._size, self._error = size, None
        self._deliver(self, CapturedFrame(t, image))

    def _needs_reopening(self) -> bool:
        if self._health.pace.is_slow and self._may_change_backend:
            self._may_change_backend = False
            return self._camera.try_next_backend()
        return self._camera.can_hang and self._health.is_repeating
