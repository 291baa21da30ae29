"""A shortcut on the desktop that starts this install of snapref. It is made only when asked for."""

import os
import re
import shlex
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_desktop_path

from snapref.errors import BadInput
from snapref.formats.text import write_atomically


def shortcut_path() -> Path | None:
    """Where the shortcut is or would be, or None on a computer with no desktop folder."""
    desktop, suffix = user_desktop_path(), {"darwin": ".command", "win32": ".cmd"}.get(sys.platform, ".desktop")
    return desktop / f"snapref{suffix}" if desktop.is_dir() else None


def make_shortcut() -> Path:
    """Writes the shortcut, and returns it. Raises BadInput if that cannot be done."""
    if (path := shortcut_path()) is None:
        raise BadInput("This computer has no desktop folder.")
    home = os.environ.get("SNAPREF_HOME")
    write = {".command": _for_macos, ".cmd": _for_windows, ".desktop": _for_linux}[path.suffix]
    write_atomically(path, write(sys.executable, home and str(Path(home).absolute())))
    path.chmod(0o755)
    return path


def _for_macos(python: str, home: str | None) -> str:
    """It runs in Terminal, which is what macOS gives the camera and the microphone to."""
    return f"#!/bin/sh\nexec {shlex.join(_command(python, home))}\n"


def _for_windows(python: str, home: str | None) -> str:
    """The code page is set first, or a path with an accent in it would be misread."""
    lines = ["@echo off", "chcp 65001 >nul", *([f'set "SNAPREF_HOME={home}"'] if home else [])]
    lines.append(f'start "snapref" /min "{python}" -P -m snapref')
    return "".join(line.replace("%", "%%") + "\r\n" for line in lines)


def _for_linux(python: str, home: str | None) -> str:
    """A desktop entry escapes twice: inside an argument's quotes, and then as any other value."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in _command(python, home))
    fields = {
        "Type": "Application",
        "Name": "snapref",
        "Comment": "A camera referee for Snap and Slapjack",
        "Icon": files("snapref") / "screen" / "static" / "logo.svg",
        "Exec": quoted.replace("\\", "\\\\").replace("%", "%%"),
    }
    return "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in fields.items())


def _command(python: str, home: str | None) -> list[str]:
    return [*(("env", f"SNAPREF_HOME={home}") if home else ()), python, "-P", "-m", "snapref"]
