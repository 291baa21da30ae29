"""The few choices that belong to the family and to no one table or game."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from snapref.errors import BadInput
from snapref.formats.text import write_atomically
from snapref.home import data_folder


class Preferences(BaseModel):
    """`preferences.json` in the data folder."""

    hints: bool = False
    shortcut_answered: bool = False
    """The offer of a desktop shortcut has been taken or turned down."""


def preferences() -> Preferences:
    """As they were last saved, or the defaults if they cannot be read."""
    try:
        return Preferences.model_validate_json(_file().read_bytes())
    except (OSError, ValueError):
        return Preferences()


def prefer(**changes: bool) -> None:
    """Saves these choices. None is worth an error if the disk refuses."""
    before = preferences()
    if (after := before.model_copy(update=changes)) != before:
        with suppress(BadInput):
            write_atomically(_file(), after.model_dump_json(indent=2) + "\n")


def _file() -> Path:
    return data_folder() / "preferences.json"
