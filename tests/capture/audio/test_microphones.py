"""The real sounddevice and PortAudio, recording from a PulseAudio null sink."""

import sys

import numpy as np
import pytest

from calibration.table import Seat, Table
from snapref.capture import LiveSource, MicChannel, inputs_for, list_microphones
from snapref.capture.audio import portaudio
from snapref.sound import Block
from tests.capture.rigs import until, wait_for, wait_for_fault, wait_for_recovery
from tests.capture.videos import room


def tone(hz, seconds=60):
    return 0.25 * np.sin(2 * np.pi * hz * np.arange(seconds * 48000) / 48000)


def wait_for_pitches(live, *wanted):
    def has_them(event):
        if not isinstance(event, Block):
            return False
        spectrum = np.abs(np.fft.rfft(event.samples, axis=0))
        return tuple(dict.fromkeys(spectrum.argmax(axis=0) * event.rate / len(event.samples))) == wanted

    return wait_for(live, has_them)


def listening(*inputs):
    return LiveSource(mics=inputs or (MicChannel(),), pictures=False)


def test_microphones_are_listed_even_while_one_is_open(sound_server):
    assert list_microphones() == ["default", "table_mic", "north_mic"]
    with listening() as live:
        wait_for(live, lambda event: isinstance(event, Block))
        assert list_microphones() == ["default", "table_mic", "north_mic"]


def test_pitch_and_level_are_true_and_the_microphone_can_be_switched(sound_server):
    sound_server.play(tone(1000))
    sound_server.play(tone(3000), "north")
    with listening() as live:
        wait_for_pitches(live, 1000)
        until(lambda: live.status().levels_db == pytest.approx((-12, -12), abs=1))
        live.use_mics([MicChannel("NORTH")])
        wait_for_pitches(live, 3000)
        assert live.status().mics == ("north_mic",)
    assert not portaudio.open_streams


def test_a_microphone_or_channel_each_become_the_channels_of_one_stream(sound_server):
    sound_server.play(np.column_stack([tone(1000), tone(2000)]))
    sound_server.play(tone(3000), "north")
    with listening(MicChannel("north"), MicChannel("table", 2), MicChannel("table", 1)) as live:
        wait_for_pitches(live, 3000, 2000, 1000)


def test_both_channels_of_the_only_microphone_are_kept(sound_server):
    sound_server.play(np.column_stack([tone(1000), tone(2000)]))
    with listening(MicChannel("table")) as live:
        assert wait_for_pitches(live, 1000, 2000).samples.shape[1] == 2


def test_exact_silence_names_the_permission_and_a_faint_room_ends_it(sound_server):
    with listening() as live:
        assert "permission" in wait_for_fault(live, "silent").remedy
        sound_server.play(room(60, click_at=60) / 10)
        assert wait_for_recovery(live).device == "microphone"


def test_an_unplugged_microphone_comes_back(sound_server):
    sound_server.play(tone(1000))
    with listening(MicChannel("table")) as live:
        before = wait_for_pitches(live, 1000)
        sound_server.stop()
        assert "table_mic" in wait_for_fault(live, "unplugged").message
        sound_server.start()
        sound_server.play(tone(2000))
        wait_for_recovery(live)
        assert wait_for_pitches(live, 2000).t > before.t


def test_a_microphone_plugged_in_later_is_found(sound_server):
    sound_server.stop()
    portaudio.look_again()
    with listening() as live:
        assert wait_for_fault(live, "missing").message == "No microphone was found."
        sound_server.start()
        sound_server.play(tone(1000))
        wait_for_pitches(live, 1000)


@pytest.mark.parametrize(
    ("wanted", "words"), [(MicChannel("south"), "north_mic"), (MicChannel("north", 99), "no channel 99")]
)
def test_an_unknown_name_or_channel_is_named(sound_server, wanted, words):
    with listening(wanted) as live:
        assert words in str(wait_for_fault(live, "missing"))


@pytest.mark.parametrize(
    ("kind", "error"),
    [("busy", ("Device unavailable", -9985)), ("refused", ("Unanticipated host error: Permission denied", -9999))],
)
def test_a_microphone_that_will_not_open_is_tried_until_it_does(sound_server, monkeypatch, kind, error):
    sounddevice = portaudio.library()

    def refuse(**_):
        raise sounddevice.PortAudioError(*error)

    monkeypatch.setattr(sounddevice, "InputStream", refuse)
    sound_server.play(tone(1000))
    with listening() as live:
        wait_for_fault(live, kind)
        monkeypatch.undo()
        wait_for_recovery(live)


def test_without_portaudio_the_remedy_is_to_install_it(monkeypatch):
    def absent():
        raise OSError("PortAudio library not found")

    monkeypatch.setattr(portaudio, "library", absent)
    monkeypatch.setattr(sys, "platform", "linux")
    with listening() as live:
        assert "libportaudio2" in wait_for_fault(live, "missing").remedy


def test_inputs_follow_the_table():
    def table(*seats):
        return Table(tuple(Seat(f"p{n}", (0, 0), **seat) for n, seat in enumerate(seats)), mic="kept")

    assert inputs_for(None) == (MicChannel(),)
    assert inputs_for(table({}, {})) == (MicChannel("kept"),)
    assert inputs_for(table({"channel": 2}, {"channel": 1}), "desk") == (MicChannel("desk", 1), MicChannel("desk", 2))
    assert inputs_for(table({"mic": "a"}, {"channel": 2})) == (MicChannel("a"), MicChannel("kept", 2))
