"""Pictures and sound on one clock, from files and from live devices."""

from snapref.capture.events import Device, Dropped, Event, Fault, Recovered, Slept, Trouble
from snapref.capture.files import FileSource

__all__ = ["Device", "Dropped", "Event", "Fault", "FileSource", "Recovered", "Slept", "Trouble"]
