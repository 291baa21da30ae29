"""Appending to a game log so that a kill or a full disk leaves it readable."""

import os
from collections.abc import Sequence
from pathlib import Path

from snapref.formats.log import to_json
from snapref.rules import Line, Retract, Ruling, State


class LogWriter:
    def __init__(self, path: Path) -> None:
        """Goes on from the end of the file, less any line that a kill cut short."""
        self._file = path.open("ab", buffering=0)
        self._file.truncate(path.read_bytes().rfind(b"\n") + 1)
        self._unwritten = b""

    def append(self, lines: Sequence[Line]) -> None:
        """On a full disk it raises OSError and keeps the lines, to write them with the next that fit."""
        self._unwritten += "".join(to_json(line) + "\n" for line in lines).encode()
        while self._unwritten:
            self._unwritten = self._unwritten[self._file.write(self._unwritten) :]
        # What was written survives a kill. Only what the players are shown is worth the wait to survive a power cut.
        if any(isinstance(line, Ruling | Retract | State) for line in lines):
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()
