"""Decides whether the table can be seen, without changing its mind at every frame."""

from math import inf
from typing import Literal

import cv2
import numpy as np

from vision import rounding
from vision.evidence import ViewFault, Visibility
from vision.frame import Image
from vision.scene import log_image
from vision.scene.flicker import FlickerFilter
from vision.scene.focus import blur_px
from vision.scene.landmarks import Landmarks

# Levels out of 255 of the picture's brightest part. Cards are read down to about the second.
_DARK, _LIT = 24, 32
_BRIGHTEST = 0.002  # share of the picture: less than one card
# Measured blur in card widths and in pixels, of which the greater counts. Real clips in focus measure up to 0.56 px,
# and small cards can no longer be read when they measure 0.7.
_BLURRED, _BLURRED_PX = 0.03, 0.7
_SHARP_AGAIN = 0.85  # of that
_WITH_NO_CARD = 1.6  # times that: the only edges may be the shaded sides of decks, which measure 0.8 px in focus
_FOCUS_EVERY_S = 0.1
_DEEPEST_BANDS = 0.6  # share of the light; under deeper bands too little is left to restore
_SHALLOWER = 0.7  # of that

# By judgement: a slap's shake and a passing shadow are over sooner, and a parent can wait this long.
_FAULT_S = 0.5  # a fault that lasts so long is reported
_RELAPSE_S = 0.15  # one that comes back within this never ended
_FORGIVEN = 0.5  # seconds of fault for each good one; short faults add up, as when the focus hunts
_RECOVERY_S, _LONGEST_RECOVERY_S = 0.4, 3.2  # the wait doubles each time that the fault is soon back
_SOON_S = 5.0
_NEW_CAUSE_S = 2.0  # another fault is named once it has stood for so long
_WARM_UP_S = 2.5  # a camera that has just started may take so long to find its exposure and focus
_STEADY_PX = 2.5  # how far the picture may drift during the wait
_STEADY_LIGHT = 0.12  # and by what share its brightness may change


def brightest(thumbnail: Image) -> int:
    """The level, out of 255, that the brightest five-hundredth of the picture reaches."""
    rows = thumbnail.reshape(len(thumbnail), -1)[::4]
    counts = cv2.calcHist([rows], [0], None, [256], [0, 256]).cumsum()
    return int(np.searchsorted(counts, rows.size * (1 - _BRIGHTEST)))


class VisibilityMonitor:
    """Follows the faults of each frame. Sight is first in doubt, then lost, and comes back after a steady spell."""

    def __init__(self) -> None:
        self.fault: ViewFault | None = None
        """What is wrong now, or was a moment ago."""
        self.since = inf
        """When that began."""
        self.announced: ViewFault | None = None
        """The fault that the evidence has last named."""
        self._agreed_at = self._noted_at = -inf
        self._faulty_s = 0.0
        self._started_at = self._faulty_at = self._recovered_at = self._focus_at = -inf
        self._blurred = False
        self._recovery_s = _RECOVERY_S
        self._steady: _SteadySpell | None = None

    def picture_fault(self, t: float, thumbnail: Image, card_width: float, has_cards: bool) -> ViewFault | None:
        """What is wrong with a picture by itself. Without `has_cards`, every face-up card is known to have gone."""
        self._started_at = t if self._started_at == -inf else self._started_at
        if brightest(thumbnail) < (_LIT if self.fault == "dark" else _DARK):
            return "dark"
        if t - self._focus_at >= _FOCUS_EVERY_S or self._blurred:
            limit = max(_BLURRED * card_width, _BLURRED_PX) * (_SHARP_AGAIN if self.fault == "blurred" else 1)
            limit *= 1 if has_cards else _WITH_NO_CARD
            self._blurred, self._focus_at = blur_px(thumbnail) > limit, t
        return "blurred" if self._blurred else None

    def note(self, t: float, fault: ViewFault | None) -> None:
        """Takes the fault of a frame, or None, while the table is still being tracked."""
        elapsed, self._noted_at = min(t - self._noted_at, _RELAPSE_S), t
        self._faulty_s = max(0.0, self._faulty_s + elapsed * (1 if fault else -_FORGIVEN))
        if fault:
            self.fault, self.since, self._faulty_at = fault, min(self.since, t), t
        elif t - self._faulty_at > _RELAPSE_S:
            self.fault, self.since = None, inf

    def is_lasting(self, t: float) -> bool:
        """Whether the fault has gone on for so long that tracking must stop."""
        return self.fault is not None and self._faulty_at == t and max(t - self.since, self._faulty_s) >= _FAULT_S

    def announcement(self, t: float, tracks_lost: bool = False) -> list[Visibility]:
        """What is to be said now about a spell without sight: its start, a new cause, or its end.

        A camera that has only just started is given time, unless reported tracks have been lost.
        """
        if self.fault == self.announced:
            self._agreed_at = t
            return []
        if self.fault is None or (self.announced and t - self._agreed_at >= _NEW_CAUSE_S):
            since = t
        elif not self.announced and self.is_lasting(t) and (tracks_lost or t - self._started_at >= _WARM_UP_S):
            since = self.since
        else:
            return []
        self.announced, self._agreed_at = self.fault, t
        return [Visibility(rounding.seconds(since), self.fault)]

    def has_recovered(self, t: float, thumbnail: Image, fault: ViewFault | None) -> bool:
        """Takes a frame while nothing is tracked. True once the picture has been good and steady for a while."""
        if fault:
            self.fault, self._faulty_at, self._steady = fault, t, None
            return False
        if self._steady and (change := self._steady.change_in(thumbnail)):
            self.fault, self._faulty_at, self._steady = self.fault if change == "light" else change, t, None
        self._steady = self._steady or _SteadySpell(t, thumbnail)
        relapsed = self.since - self._recovered_at < _SOON_S
        wait_s = min(2 * self._recovery_s, _LONGEST_RECOVERY_S) if relapsed else _RECOVERY_S
        if t - self._steady.since < wait_s:
            return False
        self.fault, self.since, self._steady, self._recovered_at, self._recovery_s = None, inf, None, t, wait_s
        self._faulty_s = 0.0
        return True


class _SteadySpell:
    """A run of good pictures, each of which is compared with the first."""

    def __init__(self, t: float, thumbnail: Image) -> None:
        self.since = t
        self._light, self._landmarks, self._flicker = brightest(thumbnail), Landmarks(thumbnail), FlickerFilter()
        levels = np.asarray(cv2.LUT(thumbnail, log_image.lookup_table(np.ones(3, np.float32))), np.uint8)
        self._flicker.expect(levels, np.zeros(thumbnail.shape[:2], np.uint8))

    def change_in(self, thumbnail: Image) -> Literal["light", "moving", "flicker"] | None:
        evened = self._flicker.take_out(thumbnail)
        if self._flicker.depth > _SHALLOWER * _DEEPEST_BANDS:
            return "flicker"
        if self._landmarks.usable and not self._landmarks.match(evened, np.eye(2, 3), _STEADY_PX).still:
            return "moving"
        return "light" if abs(brightest(evened) / self._light - 1) > _STEADY_LIGHT else None


def scene_fault(camera_lost: bool, band_depth: float) -> ViewFault | None:
    """What is wrong with a picture, going by how it compares with the background."""
    return "moving" if camera_lost else "flicker" if band_depth > _DEEPEST_BANDS else None
