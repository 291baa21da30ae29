"""Choosing and opening microphones."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from calibration.table import Table
from snapref.capture import messages
from snapref.capture.audio import portaudio
from snapref.capture.audio.portaudio import ListedMicrophone
from snapref.capture.events import DeviceError, FaultKind
from snapref.capture.names import best_match, told_apart
from snapref.capture.phones.phone import PLAYERS_PHONE, SOUND_RATE, is_phone, phone_of
from snapref.errors import Problem

_BLOCK_S = 0.02
_BUFFER_S = 0.1
"""How long the card can wait for a busy computer before sound is lost."""
_MAC_BUFFER_S = 0.02
"""CoreAudio takes the figure for the time between two blocks, and rulings would wait for them."""
_MOST_CHANNELS = 4
"""A device with more is a mixing desk or a sound server, of whose channels only the first two are likely to be used."""
_UNAVAILABLE = -9985
_REFUSALS = ("permission", "denied", "not permitted")
_BUSY = ("busy", "in_use", "in use", "allocated")


@dataclass(frozen=True)
class MicChannel:
    """Where one channel of the sound comes from."""

    mic: str | None = None
    """A name, part of one, or a number; None is the system's default."""
    channel: int | None = None
    """Counted from 1. None is the first; but for the only input it is all of them, which can tell direction."""


def inputs_for(table: Table | None, mic: str | None = None) -> tuple[MicChannel, ...]:
    """The inputs that a table needs, one for each channel of the sound.

    If any seat has its own microphone, each seat gets an input. Otherwise they are the channels of `mic`, up to the
    last that a seat names.
    """
    seats = table.seats if table else ()
    mic = mic or (table.mic if table else None)
    if any(seat.mic for seat in seats):
        return tuple(
            MicChannel(phone_of(seat.name)) if seat.mic == PLAYERS_PHONE else MicChannel(seat.mic or mic, seat.channel)
            for seat in seats
        )
    channels = max((seat.channel or 0 for seat in seats), default=0)
    return tuple(MicChannel(mic, channel + 1) for channel in range(channels)) or (MicChannel(mic),)


def list_microphones() -> list[str]:
    """The names of the microphones, with the system's default first."""
    # A device that this process holds is hidden from others on Linux.
    held = [microphone.name for microphone in portaudio.microphones()] if portaudio.open_streams else []
    names = portaudio.names_now() or []
    return told_apart(names + [name for name in held if name not in names])


def load_library() -> Any:
    """Returns the `sounddevice` module, or raises DeviceError that says how to install PortAudio."""
    try:
        return portaudio.library()
    except Exception as error:  # Loading also starts PortAudio, whose own error class is not there to be named yet.
        remedy = "Reinstall snapref." if sys.platform != "linux" else "Run `sudo apt install libportaudio2`."
        message = "The sound library PortAudio is missing or will not start."
        raise DeviceError(Problem("microphone", message, remedy, kind="missing")) from error


def find_microphone(wanted: str | None) -> ListedMicrophone:
    """The microphone with this name or number, or the default for None. Raises DeviceError if there is none."""
    if wanted and is_phone(wanted):
        return ListedMicrophone(wanted, -1, 1, SOUND_RATE)
    load_library()
    found = portaudio.microphones()
    names = told_apart(microphone.name for microphone in found)
    if wanted is None:
        place = 0 if found else None
    elif wanted.isdecimal():
        place = next((place for place, microphone in enumerate(found) if microphone.index == int(wanted)), None)
    else:
        place = best_match(wanted, names)
    if place is None:
        raise DeviceError(messages.not_found("microphone", wanted, names))
    return replace(found[place], name=names[place])


def route(inputs: Sequence[MicChannel]) -> tuple[list[ListedMicrophone], list[tuple[int, int]]]:
    """The devices to open, and for each channel of the sound its device's place among them and its column there."""
    found = [find_microphone(wanted.mic) for wanted in inputs]
    devices = list(dict.fromkeys(found))
    if len(inputs) == 1 and inputs[0].channel is None:
        channels = found[0].channels if found[0].channels <= _MOST_CHANNELS else 2
        return devices, [(0, column) for column in range(channels)]
    for microphone, wanted in zip(found, inputs, strict=True):
        if (wanted.channel or 1) > microphone.channels:
            message = f'The microphone "{microphone.name}" has no channel {wanted.channel}.'
            raise DeviceError(
                Problem("microphone", message, f"Choose one up to {microphone.channels}.", kind="missing")
            )
    return devices, [(devices.index(mic), (wanted.channel or 1) - 1) for mic, wanted in zip(found, inputs, strict=True)]


@contextmanager
def recording(microphone: ListedMicrophone, channels: int, callback: Callable[..., None]) -> Iterator[Any]:
    """Opens a stream that passes sound to `callback`, at the device's own rate, as others may be refused."""
    with portaudio.locked():
        try:
            stream = _started(microphone, channels, callback)
        except load_library().PortAudioError as error:
            raise DeviceError(messages.device_problem("microphone", _kind(error), microphone.name)) from error
        portaudio.open_streams.add(stream)
    try:
        yield stream
    finally:
        portaudio.close(stream)


def _started(microphone: ListedMicrophone, channels: int, callback: Callable[..., None]) -> Any:
    """On Windows it first asks for raw sound, as the makers' noise suppression erases slaps."""
    sounddevice, system = load_library(), str(sys.platform)
    if system == "win32":
        with suppress(sounddevice.PortAudioError, AttributeError):
            raw = sounddevice.WasapiSettings()
            raw._streaminfo.streamOption = sounddevice._lib.eStreamOptionRaw  # It has no public name.
            return _started_with(microphone, channels, callback, raw)
    return _started_with(microphone, channels, callback, None)


def _started_with(microphone: ListedMicrophone, channels: int, callback: Callable[..., None], settings: Any) -> Any:
    sounddevice = load_library()
    stream = None
    try:
        stream = sounddevice.InputStream(
            device=microphone.index,
            channels=channels,
            samplerate=microphone.rate,
            dtype="float32",
            blocksize=round(_BLOCK_S * microphone.rate),
            latency=_MAC_BUFFER_S if sys.platform == "darwin" else _BUFFER_S,
            extra_settings=settings,
            callback=callback,
        )
        stream.start()
    except sounddevice.PortAudioError:
        if stream is not None:
            stream.close(ignore_errors=True)
        if channels == microphone.channels:
            raise
        return _started_with(microphone, microphone.channels, callback, settings)  # Some give all channels or none.
    return stream


def _kind(error: Exception) -> FaultKind:
    text = str(error).casefold()
    if any(word in text for word in _REFUSALS):
        return "refused"
    if _UNAVAILABLE in error.args or any(word in text for word in _BUSY):
        return "busy"
    # Windows reports its privacy switch as an unanticipated error or an invalid device.
    return "refused" if sys.platform == "win32" else "missing"
