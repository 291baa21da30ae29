import numpy as np
import pytest

from calibration.table import Seat
from snapref.errors import BadInput
from snapref.hearing import Listener
from snapref.hearing.reports import DOUBTFUL
from snapref.sound import save_sound
from tests.hearing.scenes import PLAYERS, hear, said, scene
from training.drawn import sounds
from training.drawn.sounds import RATE
from training.drawn.voices import ANIMALS


@pytest.mark.parametrize("words", ["snap", "snap pot"])
@pytest.mark.parametrize("player", PLAYERS)
def test_a_call_is_heard_and_timed(stranger, player, words):
    (call,) = hear(stranger, (0.7, said(player, words)))
    assert (call.words, call.player) == (words, None)
    assert call.t == pytest.approx(0.7, abs=0.03)
    assert call.end == pytest.approx(0.7 + len(said(player, words)) / RATE, abs=0.15)


@pytest.mark.parametrize("slap_after", [-0.12, 0.03, 0.33])
def test_a_call_is_heard_through_a_slap(stranger, slap_after):
    (call,) = hear(stranger, (1, said("north")), (1 + slap_after, 0.7 * sounds.slap(np.random.default_rng(1))))
    assert call.words == "snap"


@pytest.mark.parametrize("gain", [0.02, 3])
def test_loudness_counts_only_against_the_room(stranger, gain):
    assert [call.words for call in hear(stranger, (0.7, gain * said("north")), noise=0.001 * gain)] == ["snap"]


def test_animals_are_heard(engine):
    listener = Listener((*ANIMALS, "snap pot"), (), engine)
    calls = hear(listener, *((0.6 + 1.3 * place, said("north", word)) for place, word in enumerate(ANIMALS)))
    assert sum(call.words == ANIMALS[int((call.t - 0.4) / 1.3)] for call in calls) >= 6


def test_a_word_that_no_engine_knows_is_heard_by_its_samples_as_a_doubtful_call(engine, seats):
    listener = Listener(["Шнап"], seats, engine)
    calls = hear(listener, (0.7, said("east")), (2.7, said("east", "oh come on")), (4.7, said("north")))
    assert [(call.words, call.player, call.confidence) for call in calls] == [
        ("шнап", "east", DOUBTFUL),
        ("шнап", "north", DOUBTFUL),
    ]
    assert calls[0].t == pytest.approx(0.7, abs=0.03)


def test_samples_of_several_unknown_words_are_filed_by_their_names(tmp_path, engine):
    seats = []
    for name in PLAYERS[:2]:
        files = {tmp_path / f"{name}-wuffwuff-1.wav": "woof", tmp_path / f"{name}_miezmiez.wav": "meow"}
        for path, word in files.items():
            save_sound(scene((0.3, said(name, word))), path)
        seats.append(Seat(name, (0.5, 0.5), voice=tuple(files)))
    listener = Listener(["wuffwuff", "miezmiez"], seats, engine)
    calls = hear(listener, (0.7, said("east", "meow")), (2.7, said("north", "woof")))
    assert [(call.words, call.player) for call in calls] == [("miezmiez", "east"), ("wuffwuff", "north")]


def test_an_unknown_word_with_no_samples_is_refused(engine):
    with pytest.raises(BadInput, match=r"'zzyzzle' is not in the dictionary.*sample calls"):
        Listener(["snap", "zzyzzle"], (), engine)


def test_a_childs_own_noise_counts_for_its_animal_though_it_sounds_like_another(tmp_path, engine):
    own = {"moo": "quack", "quack": "meow"}
    seats = []
    for name in ("north", "east"):
        for meant, made in own.items():
            save_sound(scene((0.3, said(name, made))), tmp_path / f"{name}-{meant}.wav")
        seats.append(Seat(name, (0.5, 0.5), voice=tuple(tmp_path / f"{name}-{meant}.wav" for meant in own)))
    calls = hear(Listener([*own, "snap pot"], seats, engine), (0.7, said("east", "quack")))
    assert [(call.words, call.player, call.confidence) for call in calls] == [("moo", "east", DOUBTFUL)]
