"""Appending to a file of lines so that a kill or a full disk leaves it readable."""

import os
from io import FileIO
from pathlib import Path

from snapref.formats.text import decode, whole_json_lines, write_atomically


class LineWriter:
    """Keeps what it is given until it has a file, and room in it."""

    def __init__(self) -> None:
        self._file: FileIO | None = None
        self._unwritten = bytearray()

    def open(self, path: Path) -> None:
        """Goes on from the end of this file, less any line that a kill cut short. Once open, it stays so."""
        if self._file is None:
            _prepare(path)
            self._file = path.open("ab", buffering=0)

    def append(self, text: str = "") -> None:
        """Writes whole lines, which then survive a kill.

        On a full disk it raises OSError and keeps them, to write them with the next that fit.
        """
        self._unwritten += text.encode()
        while self._file and self._unwritten:
            del self._unwritten[: self._file.write(bytes(self._unwritten))]

    def sync(self) -> None:
        """Waits until what was written would survive a power cut."""
        if self._file:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        """Lets go of the file."""
        if self._file:
            self._file.close()
        self._file = None


def appendable(path: Path) -> bytes:
    """A file's whole lines as UTF-8, each ending in a newline, however an editor saved them."""
    text = decode(path.read_bytes(), str(path), "a log") if path.exists() else ""
    return "".join(line + "\n" for line in whole_json_lines(text)).encode()


def _prepare(path: Path) -> None:
    if path.exists():
        lines = appendable(path)
        if path.read_bytes().startswith(lines):
            os.truncate(path, len(lines))  # This needs no room on the disk.
        else:
            write_atomically(path, lines)
