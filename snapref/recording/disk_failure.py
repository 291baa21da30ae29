"""Why a recording has stopped, and what the players can do about it."""

import errno
from dataclasses import dataclass
from pathlib import Path

from snapref.errors import BadInput, Problem
from snapref.recording.folder import recordings_folder

DISK = "disk"


@dataclass(frozen=True)
class DiskFailure:
    """The cause in a few words, and whether making room would mend it."""

    cause: str
    for_space: bool
    for_lost_file: bool = False
    """A file that was to be copied into the recording, such as a sample call, has gone."""

    @staticmethod
    def of(error: BaseException) -> "DiskFailure":
        """The failure that an error of the disk or the encoder stands for."""
        if isinstance(error, BadInput) and isinstance(error.__context__, OSError):
            error = error.__context__
        if (
            isinstance(error, FileNotFoundError)
            and error.filename
            and not Path(error.filename).is_relative_to(recordings_folder())
        ):
            return DiskFailure(f"{error.filename} is missing", for_space=False, for_lost_file=True)
        for_space = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        return DiskFailure(getattr(error, "strerror", None) or str(error), for_space)

    def problem(self) -> Problem:
        """As the page shows it."""
        if self.for_space:
            remedy = "To have it kept, make room before you quit: delete some past games, or other files."
        elif self.for_lost_file:
            remedy = "Afterwards, use Change the table to record that voice or learn that deck again."
        else:
            remedy = f"To have it kept, check before you quit that files can be saved in {recordings_folder()}."
        return Problem(DISK, f"The recording has stopped: {self.cause}.", f"The game goes on. {remedy}")


NEARLY_FULL = DiskFailure("the disk is nearly full", for_space=True)
