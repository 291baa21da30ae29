"""A phone's browser as a microphone."""

from collections.abc import Callable

from snapref.capture.events import FaultKind
from snapref.capture.phones.clock import zero_of
from snapref.capture.phones.phone import PHONES, title_of
from snapref.capture.reader import Clock
from snapref.errors import Problem
from snapref.sound import Samples


class PhoneRecording:
    """Has a phone send sound until it is closed.

    `receive` is given samples, the time by `now` at which the phone had them all, and whether any were lost before
    them. That time takes the place of a sound card's time of arrival, so the network's delay is no part of it.
    """

    def __init__(self, job: str, now: Clock, receive: Callable[[Samples, float, bool], None]) -> None:
        self._job, self._pass_on, self._zero = job, receive, zero_of(now)
        self._phone = PHONES.require("microphone", job)
        self._phone.sound_sink = self._receive

    @property
    def active(self) -> bool:
        """Whether the phone still has the job, and is there."""
        return PHONES.with_job(self._job) is self._phone and self._phone.is_present

    def close(self) -> None:
        """Tells the phone that no more is wanted."""
        if self._phone.sound_sink == self._receive:
            self._phone.sound_sink = None

    def _receive(self, end: float, samples: Samples, after_loss: bool) -> None:
        self._pass_on(samples, end - self._phone.sound_delay_s - self._zero, after_loss)


def phone_microphone_problem(kind: FaultKind, job: str) -> Problem:
    """Describes a fault of a phone's microphone."""
    remedy = "Look at it: it may be asking for permission, or waiting for a tap."
    return PHONES.problem("microphone", job) or Problem(
        "microphone", f"{title_of(job)} is sending no sound.", remedy, kind=kind
    )
