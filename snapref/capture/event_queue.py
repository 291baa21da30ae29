"""The queue between the devices and whoever reads from them."""

import threading
from collections import deque

from snapref.capture.events import DeviceFailed, Dropped, Recovered, Slept, SourceEvent
from snapref.sound import Block
from vision.frame import Frame

_MAX_PIXELS = 45_000_000
"""135 MB: 1.6 s at 720p and 30 fps, or 0.7 s at 1080p."""
_MAX_SOUND_S = 10.0
_MAX_NOTICES = 1000


class EventQueue:
    """A bounded queue that never makes a device wait. When full it drops the oldest, and reports a `Dropped`."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._events: deque[SourceEvent] = deque()
        self._pixels = 0
        self._sound_s = 0.0
        self._notices = 0
        self._untold: Dropped | None = None
        self._closed = self._over = False
        self.frames_dropped = 0

    def put(self, event: SourceEvent) -> None:
        """Adds an event, unless the queue is closed."""
        with self._changed:
            if self._closed:
                return
            if isinstance(event, Dropped):
                self._note(event)
            else:
                self._events.append(event)
                self._weigh(event, 1)
                self._trim()
            self._changed.notify_all()

    def get(self, timeout: float | None) -> SourceEvent | None:
        """The next event, or None if none comes in time or the queue is finished. News of losses comes first."""
        with self._changed:
            self._changed.wait_for(lambda: self._untold or self._events or self._closed or self._over, timeout)
            if self._untold:
                dropped, self._untold = self._untold, None
                return dropped
            if not self._events:
                return None
            event = self._events.popleft()
            self._weigh(event, -1)
            return event

    def close(self) -> None:
        """Refuses further events. What is already in it can still be taken."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def set_over(self, over: bool) -> None:
        """Marks the end of a video. This is like closing but can be undone, as another camera may yet be chosen."""
        with self._changed:
            if over != self._over:
                self._over = over
                self._changed.notify_all()

    @property
    def is_finished(self) -> bool:
        """Whether nothing is left in it, and nothing more will come."""
        with self._changed:
            return (self._closed or self._over) and not self._events and not self._untold

    def _weigh(self, event: SourceEvent, sign: int) -> None:
        if isinstance(event, Frame):
            self._pixels += sign * event.width * event.height
        elif isinstance(event, Block):
            self._sound_s += sign * (event.end - event.t)
        else:
            self._notices += sign

    def _trim(self) -> None:
        while self._pixels > _MAX_PIXELS:
            self._drop_oldest(Frame)
        while self._sound_s > _MAX_SOUND_S:
            self._drop_oldest(Block)
        while self._notices > _MAX_NOTICES:
            self._drop_oldest(DeviceFailed, Recovered, Slept)

    def _drop_oldest(self, *kinds: type[SourceEvent]) -> None:
        place, event = next((place, event) for place, event in enumerate(self._events) if isinstance(event, kinds))
        del self._events[place]
        self._weigh(event, -1)
        if isinstance(event, Frame):
            self._note(Dropped(event.t, frames=1))
        elif isinstance(event, Block):
            self._note(Dropped(event.t, sound_s=event.end - event.t))

    def _note(self, dropped: Dropped) -> None:
        self.frames_dropped += dropped.frames
        before = self._untold or Dropped(dropped.t)
        self._untold = Dropped(before.t, before.frames + dropped.frames, before.sound_s + dropped.sound_s)
