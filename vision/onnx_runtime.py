"""Imports onnxruntime with its telemetry off, and explains the one way in which that is known to fail."""

import os
import sys
from typing import Any


class RuntimeMissingError(ImportError):
    """onnxruntime does not load. The message says what to install."""


def import_onnxruntime() -> Any:
    """Returns the module. Every import of it goes through here."""
    # Only this stops the uploader and its device identifier; the API's own switch comes after the first event.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        remedy = "Install snapref again."
        if sys.platform == "win32" and "DLL" in str(error):
            remedy = "Install Microsoft's Visual C++ x64 Redistributable, from aka.ms/vs/17/release/vc_redist.x64.exe"
        raise RuntimeMissingError(f"The library that runs the models does not load ({error}). {remedy}") from error
    onnxruntime.disable_telemetry_events()
    return onnxruntime
