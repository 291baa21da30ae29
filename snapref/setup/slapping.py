"""Measures the delay between picture and sound on test slaps."""

from collections import deque

from calibration.delay import REACH_S, STOPPING_S, slap_delay_ms
from snapref.hearing import Impact, Listener, choose_engine
from snapref.setup.bench import Task
from snapref.setup.movement import Thumbnail, changed, thumbnail
from snapref.sound import Block
from vision.frame import Frame

MEMORY_FRAMES = 240
APART_S = 0.6
"""An impact sooner after another is its echo or its bounce."""


class Slapping(Task):
    def __init__(self) -> None:
        self.delays_ms: tuple[float, ...] = ()
        self.unseen = False
        """The last slap was heard, but no hand was seen to land."""
        self._listener = Listener((), (), choose_engine("builtin"))
        self._motion: deque[tuple[float, float]] = deque(maxlen=MEMORY_FRAMES)
        self._before: Thumbnail | None = None
        self._waiting: deque[float] = deque()
        self._last_heard = -APART_S

    def hear(self, block: Block) -> None:
        for report in self._listener.feed(block):
            for heard in report.heard:
                if isinstance(heard, Impact) and heard.t >= self._last_heard + APART_S:
                    self._last_heard = heard.t
                    self._waiting.append(heard.t)

    def see(self, frame: Frame) -> None:
        now = thumbnail(frame)
        if self._before is not None:
            self._motion.append((frame.t, float(changed(now, self._before).mean())))
        self._before = now
        if self._waiting and frame.t > self._waiting[0] + REACH_S + STOPPING_S:
            delay = slap_delay_ms(list(self._motion), self._waiting.popleft())
            self.unseen = delay is None
            self.delays_ms += () if delay is None else (delay,)
