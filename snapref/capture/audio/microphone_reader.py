"""Reads all the microphones on one thread, and reopens them together when one fails."""

import queue
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from dataclasses import replace
from typing import Any

from snapref.capture import macos, messages
from snapref.capture.audio import portaudio
from snapref.capture.audio.microphones import MicChannel, load_library, recording, route
from snapref.capture.audio.mixer import Mixer
from snapref.capture.audio.portaudio import ListedMicrophone
from snapref.capture.events import DeviceError, FaultKind
from snapref.capture.health import PATIENCE_S, MicrophoneHealth
from snapref.capture.phones.microphone import PhoneRecording, phone_microphone_problem
from snapref.capture.phones.phone import is_phone
from snapref.capture.reader import RETRY_S, START_S, Clock, Deliver, Reader
from snapref.errors import Problem
from snapref.sound import Samples

_LONGEST_RETRY_S = 3.0
"""Slapjack may be played to its end with no microphone, and each search starts a process."""
_HEADSET_RATE = 24_000
"""Bluetooth headsets record at 8, 16 or 24 kHz."""

_Arrival = tuple[int, Samples, float, bool]


class MicrophoneReader(Reader):
    """Delivers the sound of one or more microphones as the channels of one stream."""

    device = "microphone"

    def __init__(self, inputs: Sequence[MicChannel], now: Clock, deliver: Deliver) -> None:
        super().__init__(now, deliver)
        self._inputs = inputs
        self._healths: list[tuple[str, MicrophoneHealth]] = []
        self._error: Problem | None = None
        self._has_worked = False
        self._uses_sound_card = not all(is_phone(wanted.mic) for wanted in inputs)

    def prepare(self) -> None:
        """Lists the microphones again.

        This diverts standard error for a moment, which on another thread would swallow what the caller prints.
        """
        with suppress(DeviceError):
            load_library()
            portaudio.look_again()

    @property
    def names(self) -> tuple[str, ...]:
        """The microphones that are open."""
        return tuple(name for name, _ in self._healths)

    def problem(self, now: float) -> Problem | None:
        """What is wrong with the first microphone that has a fault, or None."""
        if error := self._error:
            return error
        if not self._has_worked:
            if now - self._started <= START_S:
                return None
            unheard = [name for name, health in self._healths if health.pace.last is None and is_phone(name)]
            return _problem("slow", unheard[0]) if unheard else messages.slow_start("microphone", self._inputs[0].mic)
        for name, health in self._healths:
            if kind := health.fault(now):
                return _problem(kind, name)
        return None

    def _run(self) -> None:
        portaudio.prepare_thread()
        pause = RETRY_S
        while not self._stopping.is_set():
            opened = self._now()
            try:
                self._record()
            except TimeoutError:
                self._error = messages.sound_system_hung()
            except DeviceError as error:
                # Once a microphone has dropped out, that remains the problem until it is back or fails in another way.
                if not (self._error and self._error.kind == "unplugged" and error.problem.kind == "missing"):
                    self._error = error.problem
            pause = RETRY_S if self._now() - opened > PATIENCE_S else min(pause * 1.2, _LONGEST_RETRY_S)
            if not self._stopping.wait(pause) and self._uses_sound_card:
                self._look_again()

    def _look_again(self) -> None:
        with suppress(DeviceError):
            load_library()
            if self._has_worked or portaudio.names_now() != [mic.name for mic in portaudio.microphones()]:
                portaudio.look_again()

    def _record(self) -> None:
        if self._uses_sound_card:
            macos.require_permission("microphone", self._inputs[0].mic)
        arrivals: queue.SimpleQueue[_Arrival] = queue.SimpleQueue()
        with ExitStack() as stack:
            with portaudio.locked():
                devices, columns = route(self._inputs)
                streams = []
                for place, device in enumerate(devices):
                    channels = 1 + max(column for owner, column in columns if owner == place)
                    streams.append(stack.enter_context(self._open(device, channels, place, arrivals)))
            self._healths = [(device.name, MicrophoneHealth(device.rate)) for device in devices]
            self.advice = tuple(messages.headset(device.name) for device in devices if device.rate <= _HEADSET_RATE)
            self._mix(arrivals, Mixer([device.rate for device in devices], columns), streams)
            # A number may mean another device after replugging.
            self._inputs = [
                replace(wanted, mic=devices[place].name) if wanted.mic else wanted
                for wanted, (place, _) in zip(self._inputs, columns, strict=False)
            ]

    def _open(
        self, device: ListedMicrophone, channels: int, place: int, arrivals: queue.SimpleQueue[_Arrival]
    ) -> AbstractContextManager[Any]:
        if is_phone(device.name):
            return closing(
                PhoneRecording(device.name, self._now, lambda sound, t, lost: arrivals.put((place, sound, t, lost)))
            )
        return recording(device, channels, self._callback(place, arrivals))

    def _callback(self, place: int, arrivals: queue.SimpleQueue[_Arrival]) -> Callable[..., None]:
        def receive(samples: Samples, _count: int, _time: Any, status: Any) -> None:
            arrivals.put((place, samples.copy(), self._now(), status.input_overflow))

        return receive

    def _mix(self, arrivals: queue.SimpleQueue[_Arrival], mixer: Mixer, streams: Sequence[Any]) -> None:
        """Until it is stopped or a microphone is lost. The loss is named before closing, which can hang."""
        opened = self._now()
        while not self._stopping.is_set():
            with suppress(queue.Empty):
                place, samples, t, overflowed = arrivals.get(timeout=0.1)
                self._healths[place][1].note(t, samples)
                for event in mixer.feed(place, samples, t, overflowed):
                    self._has_worked, self._error = True, None
                    self._deliver(self, event)
            for (name, health), stream in zip(self._healths, streams, strict=True):
                waited = self._now() - (health.pace.last or opened + _LONGEST_RETRY_S)
                if arrivals.empty() and (waited > PATIENCE_S or not _is_active(stream)):
                    self._error = _problem("unplugged", name)
                    return


def _problem(kind: FaultKind, name: str) -> Problem:
    return phone_microphone_problem(kind, name) if is_phone(name) else messages.device_problem("microphone", kind, name)


def _is_active(stream: Any) -> bool:
    try:
        return bool(stream.active)
    except portaudio.library().PortAudioError:
        return False
