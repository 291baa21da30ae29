"""The frame rate and sound level, for setting up."""

import numpy as np

from snapref.capture.events import Device, SourceEvent
from snapref.capture.health import SLOW_FPS, WELL_FPS, Pace
from snapref.sound import Block
from vision.frame import Frame

SILENCE_DB = -100.0
_FALL_DB_PER_S = 40.0
"""Slow enough that a page which asks a few times a second still shows a slap."""


class Meters:
    """Measures the frame rate, and the peak level of each channel, from the events that pass."""

    def __init__(self) -> None:
        self._pace = Pace(SLOW_FPS, WELL_FPS)
        self._levels: tuple[float, ...] = ()
        self._heard_at = 0.0

    def note(self, event: SourceEvent) -> None:
        """Takes each event as it is delivered."""
        if isinstance(event, Frame):
            self._pace.note(event.t)
        elif isinstance(event, Block):
            peaks = 20 * np.log10(np.maximum(np.abs(event.samples).max(axis=0), 10 ** (SILENCE_DB / 20)))
            if len(self._levels) == len(peaks):
                peaks = np.maximum(peaks, self.levels_db(event.end))
            self._levels, self._heard_at = tuple(peaks.tolist()), event.end

    def forget(self, device: Device) -> None:
        """Drops the measurements of a device that is being replaced."""
        if device == "camera":
            self._pace = Pace(SLOW_FPS, WELL_FPS)
        else:
            self._levels = ()

    def fps(self, now: float) -> float:
        """Frames a second, or 0 if that is not known or the camera has stalled."""
        return 0.0 if self._pace.has_stalled(now) else self._pace.rate or 0.0

    def levels_db(self, now: float) -> tuple[float, ...]:
        """Each channel's recent peak in decibels below full scale, falling back as a level meter's does."""
        fall = _FALL_DB_PER_S * max(now - self._heard_at, 0.0)
        return tuple(max(level - fall, SILENCE_DB) for level in self._levels)
