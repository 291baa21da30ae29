"""Takes the video straight from the devices, so that a referee who falls behind does not hold up the recording."""

from collections.abc import Callable, Sequence

from snapref.capture import Input, LiveSource, SourceEvent
from snapref.capture.reader import Reader
from snapref.sound import Block
from vision.frame import Frame


class TappedSource(LiveSource):
    def __init__(
        self,
        camera: str | None,
        mics: Sequence[Input],
        tap: Callable[[Frame | Block], None],
        *,
        start: float,
        sharp: bool,
    ) -> None:
        """`tap` is called on the devices' threads, and must not block."""
        self._tap = tap
        super().__init__(camera, mics, start=start, sharp=sharp)

    def _deliver(self, reader: Reader, event: SourceEvent) -> None:
        if isinstance(event, Frame | Block):
            self._tap(event)
        super()._deliver(reader, event)
