"""A phone's browser as the camera."""

import threading
from collections import deque

import cv2
import numpy as np

from snapref.capture.events import FaultKind
from snapref.capture.phones.clock import zero_of
from snapref.capture.phones.phone import CAMERA_PHONE, PHONES, Phone, title_of
from snapref.capture.reader import Clock
from snapref.errors import Problem
from vision.frame import Image

_WAITING_JPEGS = 45
"""A second and a half, since pictures come in bursts after a stall of the Wi-Fi."""
_WAIT_S = 1.2
_SYMPTOMS: dict[FaultKind, tuple[str, str]] = {
    "covered": ("shows only black", "Point its back camera at the table, and switch on a light."),
    "slow": ("is too slow to follow the game", "Add light, switch off its battery saver, and go nearer the Wi-Fi."),
}
_NO_PICTURES = ("is sending no pictures", "Look at it: it may be asking for permission, or waiting for a tap.")


class PhoneGrabber:
    """Has a phone send pictures until it is closed. Each has the time at which it was taken."""

    compressed = False

    def __init__(self, phone: Phone, now: Clock) -> None:
        self._phone, self._now, self._zero = phone, now, zero_of(now)
        self._waiting: deque[tuple[float, bytes]] = deque(maxlen=_WAITING_JPEGS)
        self._changed = threading.Condition()
        self._dropped = 0
        phone.picture_sink = self._receive

    def take(self) -> tuple[float, Image | None, int]:
        """Returns the oldest picture that is waiting, as `Grabber.take` does."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._waiting, _WAIT_S):
                return self._now(), None, 0
            (t, jpeg), dropped, self._dropped = self._waiting.popleft(), self._dropped, 0
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        return t, None if image is None else np.asarray(image, np.uint8), dropped

    def close(self) -> None:
        """Tells the phone that no more are wanted."""
        if self._phone.picture_sink == self._receive:
            self._phone.picture_sink = None

    def _receive(self, taken: float, jpeg: bytes, dropped: int) -> None:
        if taken >= self._zero:
            with self._changed:
                self._dropped += dropped + (len(self._waiting) == _WAITING_JPEGS)
                self._waiting.append((taken - self._zero, jpeg))
                self._changed.notify()


class PhoneCamera:
    """Whichever phone has been made the camera. It has the same methods as `Webcam`."""

    can_hang = False

    def __init__(self, *, sharp: bool) -> None:
        self.name: str | None = title_of(CAMERA_PHONE)
        self._sharp = sharp

    def open(self, now: Clock) -> PhoneGrabber:
        """Asks the phone for pictures, or raises DeviceError."""
        phone = PHONES.require("camera", CAMERA_PHONE)
        phone.wants_sharp = self._sharp
        return PhoneGrabber(phone, now)

    def worked(self) -> None:
        """Does nothing, as any phone may take the job over."""

    def try_next_backend(self) -> bool:
        """Returns False, as the phone chooses how it sends."""
        return False

    def diagnose(self) -> Problem:
        """Works out why no pictures come."""
        return self.problem("unplugged")

    def problem(self, kind: FaultKind) -> Problem:
        """Describes a fault of the phone."""
        what, remedy = _SYMPTOMS.get(kind, _NO_PICTURES)
        return PHONES.problem("camera", CAMERA_PHONE) or Problem("camera", f"{self.name} {what}.", remedy, kind=kind)
