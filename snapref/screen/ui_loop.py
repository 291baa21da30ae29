"""Holds the screen that is showing, and does all that the pages ask, one thing at a time, on the thread that runs it.

That is the main thread, because macOS opens a camera from no other.
"""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from queue import Empty, SimpleQueue
from typing import Protocol

from pydantic import ValidationError

from snapref.capture.macos import notice_new_devices
from snapref.errors import BadInput
from snapref.recording.folder import delete_recording, folder_named
from snapref.rules import RuleError
from snapref.screen.screens.base import Screen, View, command, find_command
from snapref.screen.server.address import Address
from snapref.setup.vosk_offer import VoskOffer
from vision.onnx_runtime import RuntimeMissingError

TICK_S = 0.12
"""How often clocks and meters move. Rulings and commands do not wait for it."""


@dataclass(eq=False)
class PageConnection:
    """A browser page that is connected, and whether it is on view."""

    wake: Callable[[], object]
    """Called when there is a new view."""
    visible: bool = False


class PhoneFollower(Protocol):
    """Shows the screen to phones. `PhoneDesk` provides it."""

    @property
    def are_let_in(self) -> bool:
        """Whether any phone may be looking."""

    def follow(self, view: View) -> View:
        """Takes each new view, and returns what the page shows of the phones."""


class UiLoop:
    """Runs the pages' commands on the current screen, and publishes its view after each and at every tick."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.tablet_address = address
        """Where a tablet finds the page, if that has a token."""
        self.screen = Screen()
        self.view: View = {}
        self.farewell = ""
        self.controllers: list[object] = []
        """Other objects whose commands are offered on every screen."""
        self.phones: PhoneFollower | None = None
        self.pages: set[PageConnection] = set()
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._vosk = VoskOffer()
        self._visit = 0
        self._running = True

    def show(self, screen: Screen) -> None:
        """Closes the current screen and shows this one."""
        self.screen.close()
        self.screen = screen
        self._visit = time.time_ns() // 1000

    def soon(self, job: Callable[[], None] = lambda: None) -> None:
        """Queues a job, after which every page is brought up to date. Any thread may call it."""
        self._jobs.put(job)

    def ask(self, name: str, details: Mapping[str, object]) -> Future[None]:
        """Queues a page's command, and returns a future for its outcome. Any thread may call it."""
        done: Future[None] = Future()

        def job() -> None:
            if not done.set_running_or_notify_cancel():
                return
            try:
                self._carry_out(name, details)
            except Exception as error:
                done.set_exception(error)
            else:
                done.set_result(None)

        self.soon(job)
        return done

    def run(self, deserted_s: float = inf) -> None:
        """Runs jobs and ticks until somebody quits, or no page has been open for `deserted_s`."""
        last_open = time.monotonic()
        try:
            while self._running and (self.pages or time.monotonic() < last_open + deserted_s):
                if self.pages:
                    last_open = time.monotonic()
                with suppress(Empty):
                    self._jobs.get(timeout=TICK_S)()
                    for _ in range(self._jobs.qsize()):
                        self._jobs.get()()
                notice_new_devices()
                self.screen.tick(any(page.visible for page in tuple(self.pages)))
                self._publish()
        finally:
            self.show(Screen())
            self._publish()

    @command
    def quit(self) -> None:
        """Ends `run`."""
        self._running = False

    @command
    def delete_game(self, name: str) -> None:
        """Deletes a kept game, be it damaged or the one that has just ended."""
        folder = folder_named(name)
        self.screen.let_go_of(folder)
        delete_recording(folder)

    @command
    def fetch_model(self) -> None:
        """Accepts the offer to download the Vosk model."""
        self._vosk.accept()

    def _carry_out(self, name: str, details: Mapping[str, object]) -> None:
        owners = (self.screen, *self.screen.controllers, self, *self.controllers)
        method = next(filter(None, (find_command(owner, name) for owner in owners)), None)
        if method is None:
            raise BadInput("That cannot be done on this screen.")
        try:
            method(**details)
        except ValidationError as error:
            fault = error.errors()[0]
            raise BadInput(f"That cannot be used as the {' '.join(map(str, fault['loc']))}. {fault['msg']}.") from None
        except (RuleError, RuntimeMissingError) as error:
            raise BadInput(str(error)) from None

    def _publish(self) -> None:
        pages = tuple(self.pages)
        if pages or (self.phones and self.phones.are_let_in):
            everywhere: View = {"screen": self.screen.name, "visit": self._visit, "farewell": self.farewell}
            everywhere["model"] = vars(self._vosk.status)
            view = {**everywhere, **self.screen.view()}
            self.view = {**view, "phones": self.phones and self.phones.follow(view)}
            for page in pages:
                page.wake()
