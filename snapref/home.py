"""Where snapref keeps what belongs to the user."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Holds `tables/`, `recordings/` and `vosk/`. It may not exist yet."""
    return Path(os.environ.get("SNAPREF_HOME") or user_data_path("snapref", appauthor=False))
