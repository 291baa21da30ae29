from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from calibration.table import Seat
from snapref.hearing import MicrophoneCheck, check_microphone, too_alike
from snapref.sound import Block, resample
from tests.hearing.scenes import PLAYERS, from_side, recorded_seat, seat


def test_voices_that_are_too_alike_are_named(tmp_path, seats):
    twins = [seats[0], seats[1], seat(tmp_path, "twin", voice="north", takes=(3, 4, 5))]
    assert too_alike(twins) == [("north", "twin")]
    assert too_alike([*seats, Seat("silent", (0, 0))]) == []


def test_players_in_one_direction_are_named(tmp_path):
    delays = dict(zip(PLAYERS, (-3, 2, 2), strict=True))
    seats = [recorded_seat(tmp_path, name, partial(from_side, delay=delays[name])) for name in PLAYERS]
    assert check_microphone(seats) == MicrophoneCheck(tells_direction=True, same_direction=(("east", "south"),))


@pytest.mark.parametrize(("gains", "hiss"), [((1,), 0), ((1, 1), 0), ((1, -1), 0), ((1, 0), 0), ((1, 0), 0.001)])
def test_copied_or_dead_channels_tell_no_direction(tmp_path, gains, hiss):
    rng = np.random.default_rng(0)

    def wired(sound):
        rows = sound.samples * np.float32(gains)
        return replace(sound, samples=rows + rng.normal(0, hiss, rows.shape))

    assert check_microphone([recorded_seat(tmp_path, name, wired) for name in PLAYERS]) == MicrophoneCheck()


def test_a_headset_is_known_by_its_narrow_band(tmp_path):
    def headset(sound):
        return Block(0.0, resample(resample(sound.samples, sound.rate, 8000), 8000, 48000), 48000)

    assert check_microphone([recorded_seat(tmp_path, "north", headset)]).narrow_band
    assert check_microphone([Seat("silent", (0, 0))]) == MicrophoneCheck()
