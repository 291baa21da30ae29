"""The copy of a video that was opened on the page. It lasts only as long as the video is shown."""

import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from snapref.errors import BadInput
from snapref.formats.text import remedy_for
from snapref.home import data_folder

_ABANDONED_S = 24 * 3600
"""A copy this old was left by a run that was killed."""


@contextmanager
def receiving(name: str) -> Iterator[tuple[str, BinaryIO]]:
    """Gives a new copy's key and its open file. An error deletes the copy."""
    plain, key = re.sub(r"[^\w .()-]", "_", name)[-60:].strip(" .") or "video", None
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        key = Path(tempfile.mkdtemp(dir=_folder())).name
        with (_folder() / key / plain).open("wb") as file:
            yield key, file
        key = None
    except OSError as error:
        raise BadInput(f"{plain}: cannot be copied to {_folder()} ({error.strerror}); {remedy_for(error)}") from None
    finally:
        if key:
            shutil.rmtree(_folder() / key, ignore_errors=True)


def path_of(key: str) -> Path:
    """By looking through the list, so that what a page sends never becomes a path."""
    found = next((path for path in _folder().glob("*/*") if path.parent.name == key), None)
    if found is None:
        raise BadInput("That video is no longer there.")
    return found


def discard(video: Path | None) -> None:
    """Deletes this copy, and any that were abandoned."""
    for folder in _folder().glob("*"):
        with suppress(OSError):
            if (video and folder == video.parent) or time.time() - folder.stat().st_mtime > _ABANDONED_S:
                shutil.rmtree(folder)


def _folder() -> Path:
    return data_folder() / ".opened"
