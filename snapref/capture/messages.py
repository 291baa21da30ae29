"""The words for each fault, and what to do about it on each system."""

import sys
from collections.abc import Sequence

from snapref.capture.events import Device, FaultKind
from snapref.errors import Problem

_SYMPTOMS: dict[FaultKind, str] = {
    "missing": "was not found",
    "busy": "is being used by another program",
    "asking": "is waiting for your permission",
    "refused": "is not allowed for this program",
    "silent": "hears nothing at all",
    "frozen": "has frozen",
    "covered": "shows only black",
    "slow": "is too slow to follow the game",
    "unplugged": "was unplugged or has stopped",
}
_REMEDIES: dict[FaultKind, str] = {
    "missing": "Plug it in, or try another USB socket.",
    "busy": "Close video calls, browser tabs and other programs that use it.",
    "asking": "Click Allow in the computer's question, which may be behind this window.",
    "frozen": "Unplug it and plug it in again, and close other programs that use it.",
    "covered": "Open its shutter or take off its cover, and switch on a light.",
    "slow": "Close other programs, and plug it straight into the computer, not through a hub.",
    "unplugged": "Plug it in again; it is picked up by itself.",
}
_STREAM_WORDS: dict[FaultKind, tuple[str, str]] = {
    "missing": ("does not answer", "Start the camera app, check the address, and put both on the same Wi-Fi."),
    "busy": ("is busy with another viewer", "Close the other viewer."),
    "refused": ("refused the name or password", "Give them in the address, as in http://NAME:PASSWORD@..."),
    "frozen": ("has frozen", "Keep the phone awake with its camera app in front, near the Wi-Fi."),
    "slow": (
        "is too slow to follow the game",
        "Choose 720p in its app, go nearer the Wi-Fi, and close other programs.",
    ),
    "unplugged": ("has dropped out", "Keep the phone awake with its camera app in front; it is picked up by itself."),
}


def device_problem(device: Device, kind: FaultKind, name: str | None) -> Problem:
    """Describes a fault of one of the computer's own cameras or microphones."""
    if kind == "refused":
        remedy = _permission(device)
    elif kind == "silent":
        remedy = f"Unmute it, and switch off noise suppression. {_permission(device)}"
    elif (device, kind) == ("camera", "slow"):
        remedy = f"Add light, as cameras slow down in the dark. {_REMEDIES[kind]}"
    else:
        remedy = _REMEDIES[kind]
    return Problem(device, f"{_subject(device, name)} {_SYMPTOMS[kind]}.", remedy, kind=kind)


def stream_problem(kind: FaultKind, address: str) -> Problem:
    """Describes a fault of a camera at a network address."""
    if kind not in _STREAM_WORDS:
        return device_problem("camera", kind, address)
    what, remedy = _STREAM_WORDS[kind]
    if kind == "missing" and sys.platform == "darwin":
        remedy += " Also allow your terminal in System Settings > Privacy & Security > Local Network."
    return Problem("camera", f"The camera at {address} {what}.", remedy, kind=kind)


def not_found(device: Device, name: str | None, present: Sequence[str]) -> Problem:
    """Says that a device is missing, and lists those that are `present`."""
    message = f"{_subject(device, name)} was not found." if name else f"No {device} was found."
    if present:
        return Problem(device, message, f"Plug it in, or choose one of these: {'; '.join(present)}.", kind="missing")
    phone = " A phone works too: choose it in set-up." if device == "camera" else ""
    return Problem(device, message, f"Plug in a webcam, or try another USB socket.{phone}", kind="missing")


def slow_start(device: Device, name: str | None) -> Problem:
    """Says that a device is open but has given nothing yet."""
    remedy = "Wait a moment, and say yes if the computer asks for permission. If it lasts, reconnect it."
    return Problem(device, f"{_subject(device, name)} has not started yet.", remedy, kind="slow")


def sound_system_hung() -> Problem:
    """Says that no microphone can be opened, because the driver has hung while closing one."""
    remedy = "If it lasts, quit snapref and start it again; it will offer to carry on."
    return Problem("microphone", "The computer's sound system has stopped answering.", remedy, kind="busy")


def headset(name: str) -> Problem:
    """Advises against a microphone whose sample rate is that of a wireless headset."""
    message = f"{_subject('microphone', name)} seems to be a wireless headset, which hears the table late and poorly."
    return Problem("microphone", message, "Choose the computer's or the webcam's own microphone.", kind="headset")


def _subject(device: Device, name: str | None) -> str:
    return f'The {device} "{name}"' if name else f"The {device}"


def _permission(device: Device) -> str:
    page = device.capitalize()
    messages = {
        "darwin": f"Give your terminal permission in System Settings > Privacy & Security > {page}, then reopen it.",
        "win32": f"Give desktop apps permission in Settings > Privacy & security > {page}.",
    }
    group = "video" if device == "camera" else "audio"
    return messages.get(sys.platform, f"For permission, run `sudo usermod -aG {group} $USER` and log in again.")
