"""Keeps the laptop and its screen awake: nobody touches it during a game."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_LETTING_GO_S = 2.0


@contextmanager
def keep_awake() -> Iterator[None]:
    """Stops the computer from sleeping while the context lasts, where the system offers a way.

    It may be entered on one thread and left on another.
    """
    done = threading.Event()
    holder = threading.Thread(target=_hold, args=(done,), name="snapref-awake", daemon=True)
    holder.start()
    try:
        yield
    finally:
        done.set()
        holder.join(_LETTING_GO_S)


def _hold(done: threading.Event) -> None:
    """On a thread of its own, as Windows ties the request to a thread and a Linux desktop may be slow to answer."""
    logging.getLogger("wakepy").setLevel(logging.CRITICAL)
    with suppress(Exception):  # No game should fail over this.
        from wakepy import keep

        with keep.presenting(on_fail="pass"):
            done.wait()
