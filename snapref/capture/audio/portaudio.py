"""The sound library: loading it, listing its microphones, and making it look again.

Run as a script it prints the names, which is the only way to see new devices while a stream is open.
"""

import atexit
import ctypes
import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

_PLUMBING = {"lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix", "dsnoop", "dmix", "sysdefault"}
"""ALSA lists its converters as if they were devices."""
_ASKING_S = 10

LOCK_WAIT_S = 2.0

_lock = threading.RLock()
open_streams: set[Any] = set()


@dataclass(frozen=True)
class ListedMicrophone:
    """A microphone as PortAudio lists it."""

    name: str
    index: int
    channels: int
    rate: float


def library() -> Any:
    """Returns the `sounddevice` module. Raises OSError on Linux without libportaudio2."""
    import sounddevice

    return sounddevice


@contextmanager
def locked() -> Iterator[None]:
    """Surrounds each use of PortAudio, which is not thread-safe. Raises TimeoutError if another use has hung."""
    if not _lock.acquire(timeout=LOCK_WAIT_S):
        raise TimeoutError
    try:
        yield
    finally:
        _lock.release()


def close(stream: Any) -> None:
    """Closes a stream. CoreAudio can hang in this for good, and then the library must not be shut down at exit."""
    shut_down = library()._exit_handler
    with _lock:
        atexit.unregister(shut_down)
        stream.close(ignore_errors=True)
        atexit.register(shut_down)
        open_streams.discard(stream)


def microphones() -> list[ListedMicrophone]:
    """The microphones that PortAudio found when it last started, with the system's default first."""
    sounddevice = library()
    try:
        with locked():
            systems, devices = sounddevice.query_hostapis(), sounddevice.query_devices()
    except (sounddevice.PortAudioError, TimeoutError):  # It failed to start at its last look, or has hung.
        return []
    # Windows lists each device under four sound systems, and the oldest cuts its name short.
    systems = [system for system in systems if "WASAPI" in system["name"] and system["devices"]] or systems
    defaults = [system["default_input_device"] for system in systems]
    found = [
        ListedMicrophone(device["name"], device["index"], device["max_input_channels"], device["default_samplerate"])
        for device in (devices[index] for system in systems for index in system["devices"])
        if device["max_input_channels"] and (device["index"] in defaults or device["name"] not in _PLUMBING)
    ]
    return sorted(found, key=lambda microphone: microphone.index not in defaults)


def look_again() -> None:
    """Restarts PortAudio, which lists devices only as it starts. Does nothing while a stream is open."""
    sounddevice = library()
    with suppress(TimeoutError), locked():
        if not open_streams:
            for step in (sounddevice._terminate, sounddevice._initialize):
                with suppress(sounddevice.PortAudioError):
                    step()


def prepare_thread() -> None:
    """Lets this thread start streams on Windows, where WASAPI needs it to have joined COM."""
    if sys.platform == "win32":
        ctypes.windll.ole32.CoInitializeEx(None, 0)


def names_now() -> list[str] | None:
    """The microphones that a fresh process finds, or None if that fails."""
    try:
        result = subprocess.run([sys.executable, "-P", __file__], capture_output=True, timeout=_ASKING_S, check=True)
        return [str(name) for name in json.loads(result.stdout)]
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


if __name__ == "__main__":
    print(json.dumps([microphone.name for microphone in microphones()]))
