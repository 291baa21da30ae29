"""A camera referee for Snap and Slapjack. The names in `__all__` are the whole public API."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# OpenCV reads this as it is imported. Without it, a camera on Windows can take minutes to open.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

if TYPE_CHECKING:
    from snapref.api import (
        Answer,
        BadInput,
        Call,
        Card,
        Flip,
        Game,
        Result,
        Rules,
        Ruling,
        SeenCard,
        Slap,
        Turnover,
        judge,
        judge_log,
        read_picture,
        replay,
    )
else:

    def __getattr__(name):
        """Loads the API on first use, so that the commands and the hearing process do not wait for it."""
        if name in __all__:
            return getattr(import_module("snapref.api"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__


__all__ = [
    "Answer",
    "BadInput",
    "Call",
    "Card",
    "Flip",
    "Game",
    "Result",
    "Rules",
    "Ruling",
    "SeenCard",
    "Slap",
    "Turnover",
    "judge",
    "judge_log",
    "read_picture",
    "replay",
]
