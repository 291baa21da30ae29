"""Text files as people and their editors save them."""

import codecs
import errno
import json
import os
import sys
import time
from pathlib import Path

from snapref.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SCAN_WAITS_S = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """Reads a whole file of at most `limit` bytes. `what` names it in errors, as in "a table file"."""
    try:
        if path.is_dir():
            raise BadInput(f"{path}: this is a folder; name {what}")
        with path.open("rb") as file:
            return within_limit(file.read(limit + 1), str(path), what, limit)
    except FileNotFoundError:
        raise BadInput(f"{path}: no such file; check the name of {what.replace('a ', 'the ', 1)}") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot be read ({error.strerror}); check its name and permissions") from None


def within_limit(data: bytes, name: str, what: str, limit: int) -> bytes:
    """Returns the data, or raises `BadInput` if it is longer than `limit` bytes."""
    if len(data) > limit:
        raise BadInput(f"{name}: larger than the {limit // 1024:,} KB that {what} may be; check that it is {what}")
    return data


def decode(data: bytes, name: str, what: str) -> str:
    """Decodes UTF-8, or what a byte-order mark says, and turns every kind of line end into a newline.

    A last character that was cut in two is dropped.
    """
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8-sig")
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise BadInput(f"{name}, line {line}: not UTF-8 text; check that it is {what}, and save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def whole_json_lines(text: str) -> list[str]:
    """The lines of a decoded log, less a last one that a kill cut short and the zeros that a crash can leave."""
    *lines, last = text.rstrip("\0").rstrip().split("\n")
    try:
        json.loads(last.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        if not text.rstrip("\0").endswith("\n") or not last:  # A damaged line that was ended is not a torn one.
            return lines
    return [*lines, last]


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Writes a file so that, whenever the program is stopped, either the old one or the whole new one is there.

    Only the user can read a `private` file, and a file that was private stays so.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            mode = 0o600 if private or (path.exists() and not path.stat().st_mode & 0o077) else 0o666
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            move_into_place(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written ({error.strerror}); {remedy_for(error)}") from None


def remedy_for(error: OSError) -> str:
    """What to do about a file that cannot be written."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "free some space or choose another place"
    return "check that files can be saved in its folder, or choose another place"


def move_into_place(draft: Path, path: Path) -> Path:
    """Renames a file or folder. On Windows it tries for a few seconds, as a virus scanner holds what is new."""
    for wait_s in _SCAN_WAITS_S if sys.platform == "win32" else ():
        try:
            return draft.replace(path)
        except PermissionError:
            time.sleep(wait_s)
    return draft.replace(path)
