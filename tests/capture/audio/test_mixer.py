"""Simulated sound cards, whose samples hold the true time at which they were taken."""

import numpy as np
import pytest

from snapref.capture import Dropped
from snapref.capture.audio.mixer import Mixer
from snapref.sound import Block


def card(seconds, rate, drift, *, began=0.0, seed=0, size_s=0.02, lost=(np.inf, 0), tells=False):
    """Yields (arrival, samples, overflowed). It is a little late at random, and half a second late now and then."""
    rng, size, t, arrival = np.random.default_rng(seed), round(size_s * rate), began, 0.0
    while t < seconds:
        gap = t >= lost[0]
        if gap:
            t, lost = t + lost[1], (np.inf, 0)
        step = (1 + drift(t)) / rate
        times = t + step * np.arange(size)
        t += step * size
        arrival = max(arrival, t + rng.exponential(0.004) + 0.45 * (rng.random() < 0.002))
        yield arrival, times.astype(np.float32)[:, None], gap and tells


def mix(rates, *cards):
    """For each block, its time and each channel's error in ms; and the drops."""
    mixer = Mixer(rates, [(device, 0) for device in range(len(cards))])
    tagged = [(arrival, device, rest) for device, c in enumerate(cards) for arrival, *rest in c]
    times, errors, drops = [], [], []
    for arrival, device, (samples, overflowed) in sorted(tagged, key=lambda item: item[0]):
        for event in mixer.feed(device, samples, arrival, overflowed):
            if isinstance(event, Block):
                times.append(event.t)
                errors.append(1000 * (event.t - event.samples[0].astype(float)))
            elif isinstance(event, Dropped):
                drops.append(event)
    return np.array(times), np.array(errors), drops


def test_twenty_minutes_of_wandering_drift_leaves_the_sound_on_time():
    """Counting samples alone would end 1.2 s out."""
    times, errors, drops = mix([1000], card(1200, 1000, lambda t: 0.001 + 0.0002 * np.sin(t / 150), size_s=0.05))
    assert times[-1] > 1199
    assert np.abs(errors[times > 2]).max() < 5
    assert np.diff(times) == pytest.approx(0.02, abs=1e-9)
    assert drops == []


def test_cards_of_any_rate_and_drift_keep_together():
    fast, slow = card(40, 44100, lambda t: -0.001), card(40, 16000, lambda t: 0.002, began=0.3, seed=1)
    times, errors, _ = mix([44100, 16000], fast, slow)
    assert times[0] == pytest.approx(0.3, abs=0.03)
    assert np.abs(errors[times > 7]).max() < 3


@pytest.mark.parametrize("tells", [True, False], ids=["the driver says so", "the driver does not"])
def test_lost_sound_leaves_a_gap_and_no_lasting_error(tells):
    times, errors, [drop] = mix([8000], card(20, 8000, lambda t: 0.0005, lost=(10, 0.3), tells=tells))
    assert drop.sound_s == pytest.approx(0.3, abs=0.05)
    assert np.abs(errors[times > 12]).max() < 3
    assert np.diff(times).min() == pytest.approx(0.02)


def test_a_late_first_arrival_is_soon_made_good():
    late = ((max(arrival, 0.8), samples, lost) for arrival, samples, lost in card(5, 8000, lambda t: 0))
    times, errors, _ = mix([8000], late)
    assert np.abs(errors[times > 2]).max() < 3


def test_a_high_note_keeps_its_level():
    mixer = Mixer([44100], [(0, 0)])
    note = np.sin(2 * np.pi * 7000 * np.arange(44100) / 44100).astype(np.float32)[:, None]
    blocks = [b for n, part in enumerate(np.split(note, 50)) for b in mixer.feed(0, part, (n + 1) / 50)]
    assert [block.samples.std() for block in blocks] == pytest.approx([0.707] * 49, rel=0.03)
