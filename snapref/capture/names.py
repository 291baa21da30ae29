"""Devices by the names that people see and type."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_ADDRESS = re.compile(r"([a-z][a-z0-9+.-]+://)(?:.*@)?([^?#;&]*)", re.IGNORECASE | re.DOTALL)
_BARE_ADDRESS = re.compile(r"(?:.*@)?(?:[\w.-]+:\d+|\d+(?:\.\d+){3})(?:/\S*)?")
_SECRET_IN_PATH = re.compile(r"((?:password|passwd|pwd|pass|token|key)=)[^/]*", re.IGNORECASE)


def with_scheme(camera: str) -> str:
    """Adds "http://" to a bare address, as camera apps often show theirs without it."""
    return f"http://{camera}" if "://" not in camera and _BARE_ADDRESS.fullmatch(camera) else camera


def is_address(camera: str) -> bool:
    """Whether this names a network stream, and not a device or a file."""
    return _ADDRESS.match(with_scheme(camera.strip())) is not None


def public_name(camera: str) -> str:
    """A camera's name that is safe for messages and logs: an address loses its user, password and query."""
    address = _ADDRESS.match(with_scheme(camera.strip()))
    return address[1] + _SECRET_IN_PATH.sub(r"\1...", address[2]) if address else camera


def without_password(camera: str | None) -> str | None:
    """The camera as it may be saved unasked: an address that holds a login or a token loses it."""
    has_secret = camera and is_address(camera) and ("@" in camera or _SECRET_IN_PATH.search(camera))
    return public_name(camera) if camera and has_secret else camera


def told_apart(names: Iterable[str]) -> list[str]:
    """Numbers names that repeat, so that two devices of one make become "Webcam" and "Webcam (2)"."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def best_match(wanted: str, names: Sequence[str]) -> int | None:
    """The index of that very name, or else of the first that contains it in any letter case, or None."""
    key, keys = _plain(wanted), [_plain(name) for name in names]
    for matches in ([wanted == name for name in names], [key == k for k in keys], [key in k for k in keys]):
        if any(matches):
            return matches.index(True)
    return None


def _plain(name: str) -> str:
    """Without the card number that Linux adds, which changes when a device is plugged in again."""
    return re.sub(r"\s*\(hw:\d+,\d+\)$", "", name.strip()).casefold() or name
