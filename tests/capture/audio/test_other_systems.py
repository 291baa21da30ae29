"""Microphones on macOS and Windows, through a stand-in for sounddevice."""

import sys
import threading
from types import SimpleNamespace

import pytest

from snapref.capture import LiveSource, reader
from snapref.capture.audio import portaudio
from tests.capture.mac import ALLOWED, Mac
from tests.capture.rigs import until, wait_for_fault


class SoundDevice:
    class PortAudioError(Exception):
        pass

    _lib = SimpleNamespace(eStreamOptionRaw=1)

    def __init__(self):
        self.rate, self.takes_raw, self.opened = 48000, True, []
        self.closes = threading.Event()
        self.closes.set()
        self._terminate = self._initialize = self._exit_handler = lambda: None

    def query_hostapis(self):
        return [{"name": "any", "devices": [0], "default_input_device": 0}]

    def query_devices(self):
        return [{"name": "Mic", "index": 0, "max_input_channels": 1, "default_samplerate": self.rate}]

    def WasapiSettings(self):  # noqa: N802
        return SimpleNamespace(_streaminfo=SimpleNamespace(streamOption=0))

    def InputStream(self, **settings):  # noqa: N802
        if settings["extra_settings"] and not self.takes_raw:
            raise self.PortAudioError
        self.opened.append(settings)
        return type(
            "Stream", (), {"active": True, "start": lambda _: 0, "close": lambda *_, **__: self.closes.wait()}
        )()


@pytest.fixture
def sounddevice(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", library := SoundDevice())
    monkeypatch.setattr(portaudio, "prepare_thread", lambda: None)
    monkeypatch.setattr(portaudio, "names_now", lambda: ["Mic"])
    yield library
    library.closes.set()
    until(lambda: not portaudio.open_streams)


def test_a_mac_is_asked_first_then_gives_small_blocks_and_a_headset_is_advised_against(sounddevice, monkeypatch):
    mac, sounddevice.rate = Mac(monkeypatch), 24000
    with LiveSource(pictures=False) as live:
        wait_for_fault(live, "asking")
        assert (mac.questions, sounddevice.opened) == (["soun"], [])
        mac.status = ALLOWED
        until(lambda: live.status().advice)
        assert "wireless headset" in live.status().advice[0].message
    assert sounddevice.opened[0]["latency"] == 0.02


def test_a_close_that_hangs_is_a_named_fault_of_the_next_game_and_freezes_nothing(sounddevice, monkeypatch):
    monkeypatch.setattr(reader, "_LETTING_GO_S", 1.0)
    monkeypatch.setattr(portaudio, "LOCK_WAIT_S", 0.05)
    with LiveSource(pictures=False):
        until(lambda: sounddevice.opened)
        sounddevice.closes.clear()
    with LiveSource(pictures=False) as live:
        assert "stopped answering" in wait_for_fault(live, "busy").message


@pytest.mark.parametrize("takes_raw", [True, False])
def test_windows_is_asked_for_raw_sound_and_else_for_any(sounddevice, monkeypatch, takes_raw):
    monkeypatch.setattr(sys, "platform", "win32")
    sounddevice.takes_raw = takes_raw
    with LiveSource(pictures=False):
        until(lambda: sounddevice.opened)
    settings = sounddevice.opened[0]["extra_settings"]
    assert (settings and settings._streaminfo.streamOption) == (1 if takes_raw else None)
