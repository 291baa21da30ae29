from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from snapref.hearing import HeardCall
from snapref.sound import Block, resample
from tests.hearing.scenes import calls_in, impacts_in, pieces, reports_of, said, scene
from training.drawn import sounds
from training.drawn.sounds import RATE

SLAP = 0.6 * sounds.slap(np.random.default_rng(0))


def at_rate(block, rate, channels=1):
    length = round(len(block.samples) * rate / RATE)
    sound = np.fft.irfft(np.fft.rfft(block.samples[:, 0]), length) * rate / RATE
    return Block(block.t, np.tile(sound.astype(np.float32)[:, None], channels), rate)


@pytest.fixture(scope="module")
def race():
    return scene((0.5, SLAP), (1.2, said("north")), (1.6, said("east")), (3.2, said("south", "snap pot")))


@pytest.mark.parametrize("noise", [0, 0.001, 0.2])
def test_a_steady_room_holds_nothing(listener, noise):
    reports = reports_of(listener, scene(seconds=3, noise=noise))
    assert [each for report in reports for each in report.heard] == []
    assert max(report.at - report.calls_until for report in reports if report.at > 0.7) < 0.1


@pytest.mark.parametrize(("rate", "channels"), [(11025, 1), (44100, 2), (48000, 6), (96000, 1)])
def test_any_rate_and_channel_count(listener, rate, channels):
    sound = at_rate(scene((0.4, SLAP), (1.0, said("north"))), rate, channels)
    reports = reports_of(listener, *pieces(sound, 1024))
    assert [(call.words, call.t) for call in calls_in(reports)] == [("snap", pytest.approx(1.0, abs=0.03))]
    assert impacts_in(reports)[0].t == pytest.approx(0.4, abs=0.003)


def test_the_size_of_blocks_changes_nothing(listener, race):
    def summary(size):
        reports = reports_of(listener, *pieces(at_rate(race, 48000), size))
        return [(round(r.at, 6), round(each.t, 6), getattr(each, "words", "")) for r in reports for each in r.heard]

    assert summary(997) == summary(1_000_000) != []


def test_nothing_comes_from_before_a_watermark(listener, race):
    reports = reports_of(listener, race)
    promised = set()
    for before, report in pairwise(reports):
        assert before.calls_until <= report.calls_until <= report.at
        for each in report.heard:
            if isinstance(each, HeardCall):
                assert each.t >= before.calls_until or each.t in promised
                promised.add(each.t)
            else:
                assert each.t >= before.impacts_until
    assert len(promised) == 3


def test_a_second_caller_does_not_hold_up_the_first(listener, race):
    reports = reports_of(listener, race)
    first = calls_in(reports)[0]
    assert next(report.at for report in reports if report.calls_until > first.t + 0.1) < first.end + 0.6


def test_times_follow_the_stamps_of_a_drifting_clock(listener):
    sound = scene((19.0, said("north")))
    stamped = [replace(block, t=3600 + block.t * 1.005) for block in pieces(sound, 1600)]
    (call,) = calls_in(reports_of(listener, *stamped))
    assert call.t == pytest.approx(3600 + 19.0 * 1.005, abs=0.03)


def test_a_gap_in_the_sound_settles_the_call_before_it(listener):
    cut_short = scene((0.5, said("north")), seconds=0.55 + len(said("north")) / RATE)
    calls = calls_in(reports_of(listener, cut_short, replace(scene((0.5, said("east"))), t=60.0)))
    assert [(call.player, call.t) for call in calls] == [
        ("north", pytest.approx(0.5, abs=0.03)),
        ("east", pytest.approx(60.5, abs=0.03)),
    ]


def test_a_call_at_the_very_start_is_heard(listener):
    (call,) = calls_in(reports_of(listener, scene((0, said("north")))))
    assert 0 <= call.t < 0.03


def test_empty_and_broken_samples_do_no_harm(listener):
    sound = scene((1.0, said("north")))
    sound.samples[100:200] = np.nan
    sound.samples[300] = np.inf
    assert [
        call.player for call in calls_in(reports_of(listener, replace(sound, samples=sound.samples[:0]), sound))
    ] == ["north"]


def test_the_number_of_channels_may_change_in_the_middle_of_a_call(listener):
    before, after = pieces(scene((1.0, said("east")), seconds=2.4), 19_300)
    calls = calls_in(reports_of(listener, before, replace(after, samples=np.tile(after.samples, 2))))
    assert [call.player for call in calls] == ["east"]


@pytest.mark.parametrize("rate", [8000, 16000])
def test_a_narrow_band_is_noticed_whatever_rate_it_arrives_at(listener, rate):
    wide = scene((0.5, said("north")), (2.0, said("south")), (3.5, said("east")))
    narrow = Block(0.0, resample(resample(wide.samples, 16000, 8000), 8000, rate), rate)
    assert reports_of(listener, narrow)[-1].narrow_band
    assert not any(report.narrow_band for report in reports_of(listener, wide))
