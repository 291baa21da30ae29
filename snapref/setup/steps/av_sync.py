"""Measures the delay between picture and sound on test slaps."""

from collections import deque

from calibration.av_delay import REACH_S, STOPPING_S, slap_delay_ms
from snapref.hearing import Impact, Listener, choose_engine
from snapref.setup.device_loop import Step
from snapref.setup.movement import Thumbnail, changed, thumbnail
from snapref.sound import Block
from vision.frame import Frame

MEMORY_FRAMES = 240
LEAST_DB = 28
"""Above the room's noise. Speech and cards being laid mostly stay below this; a slap is 35 or more."""
QUIETER_DB = 8
"""What was this much quieter than the loudest slap was only a card or a cup being put down."""
BOUNCE_S = 0.3


class AvSyncStep(Step):
    def __init__(self) -> None:
        self.delays_ms: tuple[float, ...] = ()
        self.unseen = False
        """The last slap was heard, but no hand was seen to land."""
        self._listener = Listener((), (), choose_engine("builtin"))
        self._motion: deque[tuple[float, float]] = deque(maxlen=MEMORY_FRAMES)
        self._before: Thumbnail | None = None
        self._waiting: deque[Impact] = deque()
        self._measured: list[tuple[float, float]] = []

    def hear(self, block: Block) -> None:
        for heard in (heard for report in self._listener.feed(block) for heard in report.heard):
            if isinstance(heard, Impact) and heard.strength_db >= LEAST_DB and not self._is_bounce(heard):
                self._waiting.append(heard)

    def see(self, frame: Frame) -> None:
        now = thumbnail(frame)
        if self._before is not None:
            self._motion.append((frame.t, float(changed(now, self._before).mean())))
        self._before = now
        if self._waiting and frame.t > self._waiting[0].t + REACH_S + STOPPING_S:
            self._measure(self._waiting.popleft())

    def _is_bounce(self, impact: Impact) -> bool:
        return any(
            impact.t - earlier.t < BOUNCE_S and impact.strength_db < earlier.strength_db + QUIETER_DB
            for earlier in self._waiting
        )

    def _measure(self, impact: Impact) -> None:
        delay = slap_delay_ms(list(self._motion), impact.t)
        self.unseen = delay is None
        if delay is not None:
            self._measured.append((impact.strength_db, delay))
            least = max(self._measured)[0] - QUIETER_DB
            self.delays_ms = tuple(delay for strength, delay in self._measured if strength >= least)
