import numpy as np
import pytest

from calibration.table import Seat, Table
from snapref.capture import LiveSource, inputs_for
from snapref.capture.phones.clock import computer_time
from snapref.capture.phones.phone import PHONES, PLAYERS_PHONE, SOUND_RATE, Phone, phone_of
from snapref.sound import Block
from tests.capture.rigs import until, wait_for, wait_for_fault

LOT = 1920


def test_players_phones_are_channels_in_step_however_late_their_sound_arrives(monkeypatch):
    table = Table(tuple(Seat(name, (0.5, y), mic=PLAYERS_PHONE) for y, name in enumerate(("north", "south"))))
    north, south = Phone("1", phone_of("north")), Phone("2", phone_of("south"), sound_delay_s=0.08)
    monkeypatch.setattr(PHONES, "are_let_in", True)
    monkeypatch.setattr(PHONES, "paired", (north,))
    for phone in north, south:
        phone.clock.offset, phone.heard_at = 0.0, np.inf
    with LiveSource(mics=inputs_for(table), pictures=False) as live:
        assert wait_for_fault(live, "unplugged").message == "south's phone is not connected."
        PHONES.paired = (north, south)
        until(lambda: north.sound_sink and south.sound_sink)
        start = computer_time() + 60  # Ahead, so that on a busy machine neither seems to have stalled.
        for phone, late_s in (north, 0.0), (south, 0.08):  # All of north's sound comes before any of south's.
            sound = np.random.default_rng(0).normal(0, 0.001, (SOUND_RATE, 1)).astype(np.float32)
            click = round((0.51 + late_s) * SOUND_RATE)
            sound[click : click + 20] = 0.5
            for first in range(0, SOUND_RATE, LOT):
                phone.sound_sink(start + (first + LOT) / SOUND_RATE, sound[first : first + LOT], False)
        peaks = {}

        def has_both_clicks(event):
            for channel, samples in enumerate(event.samples.T if isinstance(event, Block) else ()):
                if samples.max() > 0.3:
                    peaks.setdefault(channel, event.t + (samples > 0.3).argmax() / event.rate)
            return len(peaks) == 2

        wait_for(live, has_both_clicks)
        assert peaks[0] == pytest.approx(peaks[1], abs=0.001)
