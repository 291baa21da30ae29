import numpy as np
import pytest

from calibration.av_delay import agreed_delay_ms, slap_delay_ms


def motion_of(position, fps, phase=0.0):
    times = np.arange(phase, 2, 1 / fps)
    return list(zip(times[1:], np.abs(np.diff([position(t) for t in times])), strict=True))


@pytest.mark.parametrize("fps", [15, 30, 60])
@pytest.mark.parametrize("phase", [0, 0.009, 0.021])
@pytest.mark.parametrize("delay_ms", [-250, -80, 0, 60])
def test_the_delay_is_found_more_finely_than_a_frame(fps, phase, delay_ms):
    motion = motion_of(lambda t: np.clip(t - 0.8, 0, 0.2), fps, phase)
    assert slap_delay_ms(motion, 1 + delay_ms / 1000) == pytest.approx(delay_ms, abs=1)


@pytest.mark.parametrize(
    "position",
    [lambda t: 0, lambda t: t, lambda t: np.tanh(2 * (t - 0.7)), lambda t: np.clip(t - 0.1, 0, 0.2)],
    ids=["still", "waving", "slowing gently", "stopped long before"],
)
def test_a_bang_with_no_hand_stopping_dead_gives_no_delay(position):
    assert slap_delay_ms(motion_of(position, 30), 1) is None


def test_one_odd_slap_is_outvoted():
    assert agreed_delay_ms([-82, 240, -78]) == -78
