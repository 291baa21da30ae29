"""Refusing a file that a later snapref wrote."""

from contextlib import suppress
from pathlib import Path

from snapref.errors import BadInput


def check_version(found: object, newest: int, path: Path | None = None) -> None:
    """Raises `BadInput` if a file's `version` is above the newest that can be read.

    Call it before any other check, as a newer file may differ in any way. A version that is no number is left to those.
    """
    if isinstance(found, str):
        with suppress(ValueError):
            found = float(found)
    if isinstance(found, int | float) and found > newest:
        where = f"{path}: " if path else ""
        raise BadInput(f"{where}key 'version': made by a newer snapref, as this one reads up to {newest}; upgrade it")
