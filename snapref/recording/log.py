"""Appending to a file of lines so that a kill or a full disk leaves it readable."""

import os
from pathlib import Path


class LineWriter:
    """Goes on from the end of a file, less any line that a kill cut short."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)
        self._file.truncate(path.read_bytes().rfind(b"\n") + 1)
        self._unwritten = b""

    def append(self, text: str) -> None:
        """Writes whole lines, which then survive a kill.

        On a full disk it raises OSError and keeps them, to write them with the next that fit.
        """
        self._unwritten += text.encode()
        while self._unwritten:
            self._unwritten = self._unwritten[self._file.write(self._unwritten) :]

    def sync(self) -> None:
        """Waits until what was written would survive a power cut."""
        os.fsync(self._file.fileno())

    def close(self) -> None:
        """Lets go of the file."""
        self._file.close()
