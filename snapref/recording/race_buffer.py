"""Holds the last seconds of a live game, and makes the footage of each race from them on a thread of its own."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from snapref.recording.photo_finish import (
    AFTER_S,
    BEFORE_S,
    LOOK_BACK_S,
    LOOK_BACK_STEP_S,
    Footage,
    Still,
    look_back_still,
    reduce,
    sound_between,
    to_jpeg,
)
from snapref.recording.segments import Planes, to_planes
from snapref.sound import Block
from vision.frame import Frame

KEEP_S = 3.0
"""The footage before a race, and then twice the longest that its ruling should take."""
MAX_BYTES = 140_000_000
"""Only a camera that gives 720p at over 33 frames a second reaches this."""
SOUND_LAG_S = 0.1
"""Sound may reach us this much later than the picture."""
PICTURE_LAG_S = 2.0
"""Pictures wait their turn for vision and sound does not, so they may reach us this much later."""
KEPT_RACES = 4
WAIT_S = 5.0

SaveFootage = Callable[[Sequence[Planes], Block | None], None]


class RaceBuffer:
    """Any thread may call it. `save` is given each race's pictures and sound, on the buffer's own thread."""

    def __init__(self, delay_s: float, save: SaveFootage) -> None:
        self._delay_s = delay_s
        self._save = save
        self._pictures: deque[Planes] = deque()
        self._sound: deque[Block] = deque()
        self._stills: deque[Still] = deque()
        self._races: dict[float, Future[Footage | None]] = {}
        self._due: list[float] = []
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1, "race_buffer")

    def see(self, frame: Frame) -> None:
        """Takes the next frame."""
        picture = Planes(frame.t, to_planes(reduce(frame)))
        is_due = not self._stills or frame.t >= self._stills[-1].t + LOOK_BACK_STEP_S
        stills = [look_back_still(frame)] if is_due else []
        with self._lock:
            self._stills += stills
            while self._stills[0].t < frame.t - LOOK_BACK_S:
                self._stills.popleft()
            self._pictures.append(picture)
            self._cut_until(frame.t - AFTER_S - max(self._delay_s, 0) - SOUND_LAG_S)
            while self._pictures[0].t < frame.t - KEEP_S or len(self._pictures) * picture.yuv.nbytes > MAX_BYTES:
                self._pictures.popleft()

    def hear(self, block: Block) -> None:
        """Takes the next block of sound."""
        with self._lock:
            self._cut_until(block.t - KEEP_S - PICTURE_LAG_S + BEFORE_S)  # The camera has stopped.
            self._sound.append(block)
            while self._sound[0].t < block.t - KEEP_S - PICTURE_LAG_S - abs(self._delay_s):
                self._sound.popleft()

    def keep(self, t: float) -> None:
        """Asks for the footage of a race that began at `t`, unless that has passed out of memory."""
        with self._lock:
            if t not in self._races and self._pictures and self._pictures[0].t <= t:
                self._races[t] = Future()
                self._due.append(t)

    def footage(self, t: float) -> Footage | None:
        """Waits for the end of the race. None if it was not asked for, or is no longer among the last few."""
        with self._lock:
            race = self._races.get(t)
        try:
            return race.result(WAIT_S) if race else None
        except TimeoutError:
            return None

    def last_seconds(self) -> Footage | None:
        """About ten pictures a second that lead up to now, with no sound."""
        with self._lock:
            return Footage(tuple(self._stills), None) if self._stills else None

    def close(self) -> None:
        """Saves the races that were asked for, with whatever there is of them."""
        with self._lock:
            self._cut_until(np.inf)
            self._pictures.clear()
            self._sound.clear()
        self._worker.shutdown()

    def _cut_until(self, until: float) -> None:
        for t in [t for t in self._due if t <= until]:
            self._due.remove(t)
            pictures = [picture for picture in self._pictures if t - BEFORE_S <= picture.t <= t + AFTER_S]
            self._worker.submit(self._make_footage, self._races[t], pictures, list(self._sound))
            for old in [old for old in self._races if old not in self._due][:-KEPT_RACES]:
                del self._races[old]

    def _make_footage(self, race: Future[Footage | None], pictures: Sequence[Planes], blocks: Sequence[Block]) -> None:
        if not pictures:
            race.set_result(None)
            return
        sound = sound_between(blocks, pictures[0].t, pictures[-1].t, self._delay_s)
        race.set_result(Footage(tuple(map(_still, pictures)), sound))
        self._save(pictures, sound)


def _still(picture: Planes) -> Still:
    return Still(picture.t, to_jpeg(np.asarray(cv2.cvtColor(picture.yuv, cv2.COLOR_YUV2BGR_I420), np.uint8)))
