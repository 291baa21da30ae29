"""Pictures and sound on one clock, from files and from live devices."""

from snapref.capture.audio.microphones import MicChannel, inputs_for, list_microphones
from snapref.capture.awake import keep_awake
from snapref.capture.events import Device, DeviceFailed, Dropped, Recovered, Slept, SourceEvent
from snapref.capture.files.source import FileSource
from snapref.capture.live import LiveSource, SourceStatus
from snapref.capture.names import public_name, without_password
from snapref.capture.video.cameras import list_cameras, needs_sharp

__all__ = [
    "Device",
    "DeviceFailed",
    "Dropped",
    "FileSource",
    "LiveSource",
    "MicChannel",
    "Recovered",
    "Slept",
    "SourceEvent",
    "SourceStatus",
    "inputs_for",
    "keep_awake",
    "list_cameras",
    "list_microphones",
    "needs_sharp",
    "public_name",
    "without_password",
]
