from pathlib import Path

import numpy as np
import pytest

from snapref.sound import Resampler, resample, sample_name, sample_word


def tone(hertz, rate, seconds=0.5):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate).astype(np.float32)


@pytest.mark.parametrize(("rate", "new_rate"), [(48000, 16000), (44100, 16000), (8000, 48000), (16000, 16000)])
def test_a_tone_keeps_its_pitch_its_length_and_its_timing(rate, new_rate):
    converted = resample(tone(440, rate), rate, new_rate)
    assert converted.shape == (new_rate // 2,)
    assert converted[200:-200] == pytest.approx(tone(440, new_rate)[200:-200], abs=0.01)


def test_what_the_new_rate_cannot_hold_is_removed_and_not_folded_down():
    assert np.abs(resample(tone(12000, 48000), 48000, 16000)[200:-200]).max() < 0.01


def test_a_stream_in_uneven_pieces_gives_what_the_whole_sound_gives_on_every_channel():
    sound = np.column_stack([tone(200 * (channel + 1), 44100) for channel in range(9)])
    resampler = Resampler(44100, 16000, channels=9)
    pieces = [resampler.convert(piece) for piece in np.split(sound, [0, 1, 8, 900, 900, 5000])]
    streamed = np.concatenate([*pieces, resampler.flush()])
    np.testing.assert_allclose(streamed, resample(sound, 44100, 16000), atol=1e-5)
    np.testing.assert_allclose(streamed[200:-200, 8], tone(1800, 16000)[200:-200], atol=0.01)


def test_no_sound_gives_no_sound():
    assert resample(np.zeros(0, np.float32), 48000, 16000).shape == (0,)


@pytest.mark.parametrize(
    ("name", "word"), [("ada-moo-2.wav", "moo"), ("Ada_Wuff.wav", "wuff"), ("cat-1.wav", ""), ("learned-3fa9.wav", "")]
)
def test_the_word_in_a_samples_name_survives_a_new_name(name, word):
    assert sample_word(Path(name)) == sample_word(Path(sample_name("0a1b", word))) == word


def test_a_word_that_is_not_plain_letters_stays_out_of_a_file_name():
    assert sample_name("0a1b", "../moo") == "0a1b.wav"
