"""Takes each message from a paired phone, on the server's thread, and gives the answer."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from snapref.capture.phones.clock import computer_time
from snapref.capture.phones.phone import CAMERA_PHONE, PHONES, Phone, is_phone
from snapref.screen.phones.buzzers import PhoneBuzzers
from snapref.screen.phones.messages import Media, Tick, parse
from snapref.screen.phones.view import phone_view
from snapref.screen.screens.base import View
from snapref.screen.ui_loop import UiLoop

ASLEEP_S = 3.0
"""After this long without a word, a phone's clock may have stood still."""
STALE_S = 3.0
"""What is older than this on arrival is no longer waited for, and is dropped."""


@dataclass
class _Run:
    """One loading of a phone's page."""

    name: str
    pressed: int = 0
    """The number of the last press that was dealt with."""
    sound_lost: bool = False


class Exchange:
    """Keeps each phone's clock, and passes on its presses, pictures and sound with the computer's time."""

    def __init__(self, ui: UiLoop, buzzers: PhoneBuzzers) -> None:
        self._ui, self._buzzers = ui, buzzers
        self._runs: WeakKeyDictionary[Phone, _Run] = WeakKeyDictionary()

    def answer(self, phone: Phone, data: bytes) -> View:
        """Raises BadInput if the data is no message."""
        arrived, (message, parts) = computer_time(), parse(data)
        if isinstance(message, Media):
            self._take_media(phone, message, parts, arrived)
            return {}
        run = self._runs.get(phone)
        if run and run.name != message.run and message.hidden:  # An older tab, which must not upset the one in use.
            return {"at": computer_time(), "pressed": 0, "view": None}
        if run is None or run.name != message.run:
            run = self._runs[phone] = _Run(message.run)
            phone.clock.restart()
        self._take_tick(phone, run, message, arrived)
        return {"pressed": run.pressed, "view": phone_view(self._ui.view, phone), "at": computer_time()}

    def _take_tick(self, phone: Phone, run: _Run, tick: Tick, arrived: float) -> None:
        if arrived - phone.heard_at > ASLEEP_S or (phone.is_hidden and not tick.hidden):
            phone.clock.restart()
        elif tick.echo:
            phone.clock.note(*tick.echo, tick.sent, arrived)
        phone.heard_at, phone.is_hidden, phone.refused = arrived, tick.hidden, tick.refused
        if tick.job is not None and (not tick.job or is_phone(tick.job)) and (tick.job or None) != phone.job:
            self._give_job(phone, tick.job or None)
        if (offset := phone.clock.offset) is None:
            return
        for number, t in tick.presses:
            if number > run.pressed and t + offset > arrived - STALE_S:
                self._buzzers.press(phone, min(t + offset, arrived))
            run.pressed = max(run.pressed, number)
        self._buzzers.nothing_more_until(phone, min(tick.sent + offset, arrived))

    def _take_media(self, phone: Phone, media: Media, parts: list[tuple[float, bytes]], arrived: float) -> None:
        run, offset, lost = self._runs.get(phone), phone.clock.offset, media.lost
        if run is None or run.name != media.run:
            return
        for t, content in parts:
            if offset is None or t + offset < arrived - STALE_S:
                lost += 1
                continue
            at = min(t + offset, arrived)
            if media.kind == "pictures" and (take_picture := phone.picture_sink):
                take_picture(at, content, lost)
            elif media.kind == "sound" and (take_sound := phone.sound_sink) and len(content) > 1:
                samples = np.frombuffer(content, "<i2", len(content) // 2).astype(np.float32)[:, None] / 32768
                take_sound(at, np.asarray(samples, np.float32), bool(lost) or run.sound_lost)
                run.sound_lost = False
            lost = 0
        run.sound_lost |= media.kind == "sound" and lost > 0

    def _give_job(self, phone: Phone, job: str | None) -> None:
        """A job is one phone's at a time."""
        for each in PHONES.paired:
            if each is phone or (job and each.job == job):
                each.job = job if each is phone else None
                each.picture_sink = each.sound_sink = None
        if job == CAMERA_PHONE and self._ui.screen.name == "setup":
            self._ui.ask("use_camera", {"camera": CAMERA_PHONE})
