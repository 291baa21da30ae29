"""Lets a second start from the desktop open the page of the first, which holds the camera."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from snapref.errors import BadInput
from snapref.formats.text import write_atomically
from snapref.home import data_folder


class AlreadyOpenError(Exception):
    """Another run is serving the page, at `url` if it has got as far as saying so."""

    def __init__(self, url: str | None) -> None:
        super().__init__(url)
        self.url = url


@contextmanager
def the_only_page() -> Iterator[Callable[[str], None]]:
    """Gives a function that tells later runs the page's address. Raises AlreadyOpenError in those runs."""
    note, lock = data_folder() / ".page", FileLock(data_folder() / ".page.lock", blocking=False)

    def publish(url: str) -> None:
        with suppress(BadInput):
            write_atomically(note, url, private=True)

    try:
        data_folder().mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise AlreadyOpenError(note.read_text(encoding="utf-8") if note.exists() else None) from None
    except OSError:
        pass  # Games can be played with a data folder that is read-only.
    try:
        yield publish
    finally:
        with suppress(OSError):
            note.unlink()
        lock.release()
