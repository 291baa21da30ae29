import pytest

from snapref.hearing.frontend.endpoints import find_onset
from snapref.hearing.frontend.ring_buffer import RingBuffer
from tests.hearing.scenes import noise_between, said, scene


@pytest.mark.parametrize("hissed", [True, False])
@pytest.mark.parametrize(("hiss_from", "onset"), [(0.85, 0.85), (0.62, 1.0)])
def test_a_faint_hiss_starts_any_word_that_it_leads_up_to(hissed, hiss_from, onset):
    audio = RingBuffer()
    for _ in audio.take(scene((hiss_from, noise_between(5000, 8000, 0.15, 0.0007)), (1, said("north", "moo")))):
        pass
    assert find_onset(audio, 1.02, 0.0, hissed=hissed).position == pytest.approx(onset, abs=0.03)
