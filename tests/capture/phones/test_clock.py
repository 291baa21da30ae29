import numpy as np
import pytest

from snapref.capture.phones.clock import PhoneClock


def synchronise(clock, offset, start, seconds, rng, up_s=0.3, down_s=0.3, drift=0.0):
    """Exchanges one after another, each way delayed by 2 ms and up to so much more. Returns the true offset then."""
    t = start
    while t < start + seconds:
        received = t + 0.002 + rng.uniform(0, down_s)
        sent = max(received, t + 0.1)
        arrived = sent + 0.002 + rng.uniform(0, up_s)
        true = offset + drift * t
        clock.note(t, received - true, sent - true, arrived)
        t = arrived
    return true


@pytest.mark.parametrize(("up_s", "down_s"), [(0.3, 0.3), (0.3, 0), (0, 0.3)])
def test_delays_of_up_to_300_ms_either_way_leave_the_clock_within_15_ms(up_s, down_s):
    for seed in range(100):
        clock = PhoneClock()
        true = synchronise(clock, 1234.5, 0, 60, np.random.default_rng(seed), up_s, down_s, drift=5e-5)
        assert abs(clock.offset - true) < min(0.015, clock.error_s + 0.002)


def test_a_clock_that_stood_still_in_a_sleep_is_synchronised_afresh():
    clock, rng = PhoneClock(), np.random.default_rng(0)
    synchronise(clock, 100, 0, 5, rng, 0.01, 0.01)
    synchronise(clock, 101, 5, 0.01, rng, 0.01, 0.01)
    assert clock.offset is None
    synchronise(clock, 101, 6, 1, rng, 0.01, 0.01)
    assert clock.offset == pytest.approx(101, abs=0.005)
