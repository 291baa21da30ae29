import numpy as np
import pytest

from vision.hands.arrival_time import USUAL_REST, time_arrival
from vision.hands.polar_profile import ALONG, Profile

TIMES = [n / 30 for n in range(7)]


def arrival(stops_at, speed, hidden_within=-np.inf):
    """Of fingertips that come in at a steady speed, on an arm with nothing else to go by."""
    tips = [USUAL_REST + speed * max(stops_at - t, 0) for t in TIMES]
    plain = np.ones((len(ALONG), 4), np.float32)
    profiles = [Profile(tip if tip > hidden_within else None, max(tip, hidden_within), plain) for tip in tips]
    return time_arrival(TIMES, profiles)


@pytest.mark.parametrize("stops_at", [0.105, 0.12, 0.13, 0.15])
@pytest.mark.parametrize("speed", [15, 30])
def test_an_arrival_is_timed_to_a_third_of_a_frame(stops_at, speed):
    found = arrival(stops_at, speed)
    assert found.t == pytest.approx(stops_at, abs=0.011)
    assert found.speed == pytest.approx(speed, rel=0.2)


def test_a_hand_that_ends_among_others_is_timed_less_surely_and_says_so():
    seen, hidden = arrival(0.15, 30), arrival(0.15, 30, hidden_within=1.0)
    assert hidden.sigma_s > 1.5 * seen.sigma_s
    assert hidden.t == pytest.approx(0.15, abs=2 * hidden.sigma_s)
