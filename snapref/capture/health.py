"""Tells from what a device delivers whether it works. Nothing here reads a clock: the time is passed in."""

from collections import deque

import cv2
import numpy as np

from snapref.capture.events import FaultKind
from snapref.sound import Samples
from vision.frame import Image

PATIENCE_S = 1.4
"""How long a device may give nothing new, so that its fault is on the screen within 2 s."""
SLOW_FPS, WELL_FPS = 8.0, 9.5
"""Below the first a slap can fall between two pictures. Webcams that give 10 a second must pass the second."""

_HABIT_S, _HABIT_MEMORY_S = 0.2, 120.0
"""Two repeats of this length that ended by themselves, this recently, show a device that repeats when all is calm."""
_STILL_TABLE_S = 15.0
"""Longer than the time between a video stream's key frames, each of which changes every pixel a little."""
_QUIET_ROOM_S = 60.0
"""Noise suppression gives exact silence for as long as nobody speaks."""
_SLOW_SOUND, _WELL_SOUND = 0.6, 0.85
"""Seconds of sound for each second."""
_BLACK = 24
"""A covered lens gives no pixel brighter than this, of 255."""
_ASLEEP_S = 5.0


class Pace:
    """Measures how much arrives each second. It is slow once the rate falls below `slow`, until it reaches `well`."""

    def __init__(self, slow: float, well: float) -> None:
        self._slow, self._well = slow, well
        self._arrivals: deque[tuple[float, float]] = deque()
        self.last: float | None = None
        self.rate: float | None = None
        self.is_slow = False

    def note(self, t: float, amount: float = 1.0) -> None:
        """Records that `amount` arrived at time `t`."""
        if self.last is not None and t - self.last > PATIENCE_S and not self.is_slow:
            self._arrivals.clear()  # A stall is a fault of its own, and says nothing of the pace after it.
        self.last = t
        self._arrivals.append((t, amount))
        while len(self._arrivals) > 2 and t - self._arrivals[1][0] >= PATIENCE_S:
            self._arrivals.popleft()
        span = t - self._arrivals[0][0]
        if span >= PATIENCE_S / 2:
            self.rate = (sum(amount for _, amount in self._arrivals) - self._arrivals[0][1]) / span
            if span >= PATIENCE_S or self.is_slow:
                self.is_slow = self.rate < (self._well if self.is_slow else self._slow)

    def has_stalled(self, now: float) -> bool:
        """Whether nothing has arrived for `PATIENCE_S`."""
        return self.last is not None and now - self.last > PATIENCE_S


class Repeats:
    """Notices a device that gives exactly the same thing over and over, which no real sensor does.

    Video compression does, over a still table, and so does noise suppression in a quiet room. A device that has shown
    the habit is given `habit_patience_s` instead.
    """

    def __init__(self, habit_patience_s: float) -> None:
        self._habit_patience_s = habit_patience_s
        self._habits: deque[float] = deque(maxlen=2)
        self._changed: float | None = None
        self.has_habit = False
        self.lasted = 0.0

    def note_same(self, t: float) -> None:
        """Records that the device gave the same again."""
        if self._changed is None:
            self._changed = t
        self.lasted = t - self._changed

    def note_change(self, t: float, *, was_calm: bool = False) -> None:
        """Records that the device gave something new. `was_calm` says that the repeat now ending was no fault."""
        if was_calm:
            self._habits.extend((t, t))
        elif self.lasted >= _HABIT_S and not self.is_stuck:
            self._habits.append(t)
        self.has_habit = len(self._habits) == 2 and t - self._habits[0] < _HABIT_MEMORY_S
        self._changed, self.lasted = t, 0.0

    @property
    def is_stuck(self) -> bool:
        """Whether the present repeat has lasted too long to be innocent."""
        return self.lasted > (self._habit_patience_s if self.has_habit else PATIENCE_S)


class CameraHealth:
    """Notices a camera that is covered, slow or frozen."""

    def __init__(self) -> None:
        self.pace = Pace(SLOW_FPS, WELL_FPS)
        self._repeats = Repeats(_STILL_TABLE_S)
        self._last: Image | None = None
        self._lit_at: float | None = None
        self._covered = False
        self.compressed = False
        """Whether the pictures come as differences from earlier ones, so that a still table repeats exactly."""

    def note(self, t: float, image: Image) -> None:
        """Takes each picture as it comes."""
        self.pace.note(t)
        last, self._last = self._last, image
        if last is None or last.shape != image.shape:
            self._repeats.note_change(t, was_calm=self.compressed)
        elif cv2.norm(last, image, cv2.NORM_INF) == 0:
            self._repeats.note_same(t)
        else:
            calm = self.compressed or (self._repeats.is_stuck and _mostly_identical(last, image))
            self._repeats.note_change(t, was_calm=calm)
        if self._lit_at is None or image[::16, ::16].max() > _BLACK:
            self._lit_at = t
        self._covered = t - self._lit_at > PATIENCE_S

    @property
    def is_repeating(self) -> bool:
        """Whether it has given exactly the same picture for too long."""
        return self._repeats.is_stuck

    def fault(self, now: float) -> FaultKind | None:
        """What is wrong with the camera, or None."""
        if self._covered:
            return "covered"
        if self.pace.is_slow and not self.pace.has_stalled(now):
            return "slow"
        return "frozen" if self.pace.has_stalled(now) or self.is_repeating else None


def _mostly_identical(before: Image, after: Image) -> bool:
    """A camera that thaws changes everywhere, by its noise; a still table changes only where a hand comes in."""
    return bool(np.mean(before[::8, ::8] == after[::8, ::8]) > 0.9)


class MicrophoneHealth:
    """Notices a microphone that is silent, slow or gone."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self.pace = Pace(_SLOW_SOUND, _WELL_SOUND)
        self._zeros = Repeats(_QUIET_ROOM_S)

    def note(self, t: float, samples: Samples) -> None:
        """Takes each lot of samples as it comes."""
        self.pace.note(t, len(samples) / self._rate)
        # A muted card may give a constant rather than zero. The faintest real room moves the last bit.
        if (samples == samples[:1]).all():
            self._zeros.note_same(t)
        else:
            self._zeros.note_change(t, was_calm=self._zeros.is_stuck)  # A silence that ends was noise suppression.

    def fault(self, now: float) -> FaultKind | None:
        """What is wrong with the microphone, or None."""
        if self.pace.has_stalled(now):
            return "unplugged"
        return "silent" if self._zeros.is_stuck else "slow" if self.pace.is_slow else None


class SleepDetector:
    """Notices that the computer has slept, from a jump in our clock or the wall clock.

    Both are needed: in a sleep our clock stops on Linux and macOS, and runs on on Windows.
    """

    def __init__(self, ours: float, wall: float) -> None:
        self._last = ours, wall

    def slept(self, ours: float, wall: float) -> float:
        """Takes both clocks' readings, and returns the seconds slept since the last call, which is usually 0."""
        gap = max(ours - self._last[0], wall - self._last[1])
        self._last = ours, wall
        return gap if gap > _ASLEEP_S else 0.0
