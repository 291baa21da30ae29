"""A file that stands in for a camera, or for its microphone, at real speed."""

from collections.abc import Generator
from contextlib import closing

from snapref.capture.events import Device
from snapref.capture.files.source import FileSource
from snapref.capture.reader import Clock, Deliver, Reader
from snapref.errors import BadInput, Problem
from snapref.sound import Block
from vision.frame import Frame

ENDS_EARLY_S = 1.5
"""Sound that stops this long before the picture has been cut short. Whole files differ by a few frames."""
_REMEDY = "Use a video with sound, or name a microphone."


class FileReader(Reader):
    """Delivers a file's pictures or its sound at real speed.

    Times are the file's own, counted from `origin`, so a busy computer cannot change a ruling.
    """

    def __init__(self, device: Device, video: FileSource, origin: float, now: Clock, deliver: Deliver) -> None:
        self.device = device
        super().__init__(now, deliver)
        self._video = video
        self._origin = origin
        self._played_s = 0.0
        self._error: Problem | None = None
        if device == "microphone" and not video.has_sound:
            message = f'The video "{video.path.name}" has no sound.'
            self._error = Problem(device, message, _REMEDY, kind="missing")

    @property
    def names(self) -> tuple[str, ...]:
        """The file's name."""
        return (self._video.path.name,)

    def problem(self, now: float) -> Problem | None:
        """Why the file gives nothing, or None."""
        return self._error

    def _run(self) -> None:
        start = self._played_s = max(self._started - self._origin, 0.0)
        read = self._video.frames if self.device == "camera" else self._video.blocks
        try:
            with closing(read(start if start > 1 else 0.0)) as items:
                self._play(items)
        except BadInput as error:
            self._error = Problem(self.device, f"{error}.", "Choose the camera again.", kind="missing")
        if self.device == "microphone" and not self._error:
            self._notice_early_end()

    def _notice_early_end(self) -> None:
        ends_early = (self._video.duration or 0.0) - self._played_s > ENDS_EARLY_S
        if ends_early and not self._stopping.wait(ENDS_EARLY_S):
            message = f'The sound of "{self._video.path.name}" ends before its picture.'
            self._error = Problem(self.device, message, _REMEDY, kind="missing")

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
            self._played_s = due - self._origin
