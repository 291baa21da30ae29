"""A file that stands in for a camera, or for its microphone, at real speed."""

from collections.abc import Generator
from contextlib import closing

from snapref.capture.events import Device
from snapref.capture.files.source import FileSource
from snapref.capture.reader import Clock, Deliver, Reader
from snapref.errors import BadInput, Problem
from snapref.sound import Block
from vision.frame import Frame


class FileReader(Reader):
    """Delivers a file's pictures or its sound at real speed.

    Times are the file's own, counted from `origin`, so a busy computer cannot change a ruling.
    """

    def __init__(self, device: Device, video: FileSource, origin: float, now: Clock, deliver: Deliver) -> None:
        self.device = device
        super().__init__(now, deliver)
        self._video = video
        self._origin = origin
        self._error: Problem | None = None
        if device == "microphone" and not video.has_sound:
            message = f'The video "{video.path.name}" has no sound.'
            self._error = Problem(device, message, "Use a video with sound, or name a microphone.", kind="missing")

    @property
    def names(self) -> tuple[str, ...]:
        """The file's name."""
        return (self._video.path.name,)

    def problem(self, now: float) -> Problem | None:
        """Why the file gives nothing, or None."""
        return self._error

    def _run(self) -> None:
        start = max(self._started - self._origin, 0.0)
        read = self._video.frames if self.device == "camera" else self._video.blocks
        try:
            with closing(read(start if start > 1 else 0.0)) as items:
                self._play(items)
        except BadInput as error:
            self._error = Problem(self.device, f"{error}.", "Choose the camera again.", kind="missing")

    def _play(self, items: Generator[Frame | Block, None, None]) -> None:
        for item in items:
            if isinstance(item, Block):
                item = Block(self._origin + item.t, item.samples, item.rate)
                due = item.end
            else:
                due = item.t = self._origin + item.t
            if self._stopping.wait(max(due - self._now(), 0.0)):
                return
            self._deliver(self, item)
