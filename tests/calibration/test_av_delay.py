import pytest

from calibration.av_delay import agreed_delay_ms, slap_delay_ms


@pytest.mark.parametrize("delay_ms", [-250, -80, 0, 60])
def test_the_delay_is_measured_from_the_nearest_landing(delay_ms):
    assert slap_delay_ms([0.2, 1.0, 1.7], 1 + delay_ms / 1000) == delay_ms


@pytest.mark.parametrize("seen_at", [[], [0.5], [1.5]])
def test_a_bang_with_no_hand_landing_near_it_gives_no_delay(seen_at):
    assert slap_delay_ms(seen_at, 1) is None


def test_one_odd_slap_is_outvoted():
    assert agreed_delay_ms([-82, 240, -78]) == -78
