import numpy as np
import pytest

from training.drawn.sounds import RATE
from training.drawn.voices import PHRASES, VOICES, load_voice


@pytest.mark.parametrize("number", range(len(VOICES)))
def test_every_phrase_is_there_and_a_snap_starts_at_its_first_sample(number):
    voice = load_voice(number)
    assert set(voice) == set(PHRASES)
    assert all(0.15 < len(take) / RATE < 1.3 for takes in voice.values() for take in takes)
    assert all(np.abs(take[: RATE // 50]).max() > 0.02 for take in voice["snap"])
