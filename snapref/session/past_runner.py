"""A kept game that is opened to be corrected. Nothing is refereed afresh, and each tap is added to its own log."""

from contextlib import suppress
from functools import partial

from snapref.engine import GameEngine
from snapref.errors import BadInput
from snapref.formats.gallery_file import IN_RECORDING, load_pictures
from snapref.recording import Footage, Recording
from snapref.recording.photo_finish import last_seconds
from snapref.session.runner import Runner
from vision.frame import Frame


class PastRunner(Runner):
    """Raises BadInput if the recording is damaged, in use or cannot be written."""

    def __init__(self, recording: Recording) -> None:
        self._video = recording.video()
        super().__init__(GameEngine(recording.game, recording.table(), recording.log.lines[1:]), recording)
        with suppress(BadInput):  # The game can be corrected without them.
            self.thread.change(partial(self.engine.show_pictures, load_pictures(recording.folder / IN_RECORDING)))
        self.frame = self.frame_at(self.engine.now)
        try:
            self.keep(into=recording)
        except Exception:
            self.close()
            raise

    def frame_at(self, t: float) -> Frame | None:
        return self._video.frame_at(t) if self._video else None

    def last_seconds(self, t: float) -> Footage | None:
        return last_seconds(self._video, t) if self._video else None
