import numpy as np
import pytest

from snapref.hearing.frontend.downmix import Downmix

SOUND = np.random.default_rng(0).normal(0, 0.1, (2, 3200)).astype(np.float32)


def mixed(*channels):
    downmix = Downmix(len(channels))
    return np.concatenate([downmix.mix(rows) for rows in np.split(np.stack(channels, axis=1), 10)])


def test_an_inverted_channel_is_turned_over():
    assert mixed(SOUND[0], -0.8 * SOUND[0]) == pytest.approx(0.9 * SOUND[0], abs=1e-6)


def test_separate_and_silent_channels_are_just_averaged():
    assert mixed(*SOUND, 0 * SOUND[0]) == pytest.approx(SOUND.sum(axis=0) / 3, abs=1e-6)
