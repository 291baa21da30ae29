"""The doctor's checks, on the page."""

import threading
import traceback
from collections.abc import Callable, Iterator

from snapref.screen.screens.base import Screen, View, command
from snapref.setup.finding import Finding

Examine = Callable[[threading.Event], Iterator[Finding]]
"""Makes the checks one by one. The event asks it to stop."""


class Checkup(Screen):
    """Runs the checks on a thread of their own, and shows each as it is made."""

    name = "checkup"

    def __init__(self, examine: Examine, again: Callable[[], None]) -> None:
        self._again = again
        self._findings: tuple[Finding, ...] = ()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(examine,), name="snapref-checkup", daemon=True)
        self._thread.start()

    def view(self) -> View:
        """The findings so far, and whether that is all."""
        done = not self._thread.is_alive()
        findings = [
            {"check": each.check, "status": each.status, "message": each.message, "remedy": each.remedy}
            for each in self._findings
        ]
        return {"findings": findings, "done": done}

    def close(self) -> None:
        """Waits until the devices are free."""
        self._stop.set()
        self._thread.join()

    @command
    def check_again(self) -> None:
        """Starts afresh."""
        self._again()

    def _run(self, examine: Examine) -> None:
        try:
            for finding in examine(self._stop):
                if self._stop.is_set():
                    return
                self._findings += (finding,)
        except Exception as error:  # Whatever it was, the page must not say that all is well.
            traceback.print_exc()
            self._findings += (Finding("checks", "problem", f"They could not be finished: {error}"),)
