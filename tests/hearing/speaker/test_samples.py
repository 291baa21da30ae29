import numpy as np
import pytest

from calibration.table import Seat
from snapref.errors import BadInput
from snapref.hearing import cut_shouts, too_alike
from snapref.hearing.speaker.samples import MARGIN_S
from snapref.sound import load_sound, save_sound
from tests.hearing.scenes import noise_between, said, scene
from training.drawn import sounds


def test_shouts_are_cut_out_of_a_recording():
    slap = 0.5 * sounds.slap(np.random.default_rng(0))
    shouts = [(t, said("north", take=take)) for take, t in enumerate((1, 3, 5))]
    recording = scene(*shouts, (2.1, slap), (4.1, 0.05 * said("east", "cat")), (6.5, said("north")), seconds=6.9)
    assert [cut.t for cut in cut_shouts(recording)] == pytest.approx([0.75, 2.75, 4.75], abs=0.03)


def test_a_sound_file_comes_back_as_it_was_saved(tmp_path):
    sound = scene((0.1, said("north")))
    save_sound(sound, tmp_path / "new folder" / "голос.wav")
    assert load_sound(tmp_path / "new folder" / "голос.wav").samples == pytest.approx(sound.samples, abs=1e-4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_text("snap"), "no sound in it"),
        (lambda path: path.write_bytes(b""), "no sound in it"),
        (lambda path: save_sound(scene(seconds=1), path), "no call is heard"),
        (lambda path: save_sound(scene(seconds=61), path), "longer than 60 s"),
    ],
)
def test_a_bad_sample_call_is_named(tmp_path, make, cause):
    make(tmp_path / "north.wav")
    with pytest.raises(BadInput, match=f"north.wav: {cause}"):
        too_alike([Seat("north", (0, 0), voice=(tmp_path / "north.wav",))])


def start_of_sample(*sounds, **how):
    [cut] = cut_shouts(scene(*sounds, **how))
    return cut.t + MARGIN_S


@pytest.mark.parametrize("hiss_s", [0.1, 0.22])
def test_a_sample_starts_at_its_s_however_far_the_shouted_vowel_outdoes_it(hiss_s):
    hiss = noise_between(5000, 8000, hiss_s, 0.0007)
    assert start_of_sample((1 - hiss_s, hiss), (1, said("north", "moo"))) == pytest.approx(1 - hiss_s, abs=0.03)


def test_a_breath_before_a_shout_is_no_part_of_its_sample():
    breath = noise_between(800, 4500, 0.25, 0.0015)
    assert start_of_sample((0.75, breath), (1, said("north", "moo"))) == pytest.approx(1, abs=0.03)


def test_a_hiss_that_came_on_long_before_a_shout_is_no_s():
    kettle = noise_between(3000, 8000, 1.5, 0.0015)
    assert start_of_sample((0.55, kettle), (1, said("north", "moo"))) == pytest.approx(1, abs=0.03)


def test_what_a_noise_gate_lets_through_before_a_shout_is_no_s():
    rustle = noise_between(3000, 8000, 0.25, 0.00005)
    assert start_of_sample((0.75, rustle), (1, said("north", "moo")), noise=0) == pytest.approx(1, abs=0.03)
