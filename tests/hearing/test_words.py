import numpy as np
import pytest

from snapref.errors import BadInput
from snapref.hearing import HeardCall, Listener, check_words, sounds_like_a_call
from snapref.hearing.words.vocabulary import Vocabulary
from tests.hearing.scenes import PLAYERS, hear, reports_of, said, scene
from training.drawn import sounds
from training.drawn.sounds import RATE
from training.drawn.voices import ANIMALS, NOISES, TALK


@pytest.mark.parametrize("words", ["snap", "snap pot"])
@pytest.mark.parametrize("player", PLAYERS)
def test_a_call_is_heard_and_timed(stranger, player, words):
    (call,) = hear(stranger, (0.7, said(player, words)))
    assert (call.words, call.player) == (words, None)
    assert call.t == pytest.approx(0.7, abs=0.03)
    assert call.end == pytest.approx(0.7 + len(said(player, words)) / RATE, abs=0.15)


def test_snap_is_told_early_and_again_once_no_pot_has_come(stranger):
    reports = reports_of(stranger, scene((0.7, said("north")), seconds=3))
    (early_at, early), (final_at, final) = [(r.at, c) for r in reports for c in r.heard if isinstance(c, HeardCall)]
    assert (early.may_grow, final.may_grow, final.t) == (True, False, early.t)
    assert early_at - early.end < 0.3 < final_at - final.end < 0.55


def test_a_late_pot_makes_the_early_snap_grow(stranger):
    whole = said("east", "snap pot")
    middle = len(whole) // 2 - RATE // 10
    quietest = middle + int(np.convolve(whole[middle:][: RATE // 5] ** 2, np.ones(80), "valid").argmin())
    reports = reports_of(stranger, scene((0.7, np.insert(whole, quietest, np.zeros(RATE // 4)))))
    calls = [each for report in reports for each in report.heard if isinstance(each, HeardCall)]
    assert [(call.words, call.may_grow, call.t) for call in calls] == [
        ("snap", True, calls[0].t),
        ("snap pot", False, calls[0].t),
    ]


def test_snap_pool_is_snap_pot():
    assert Vocabulary.of(["Snap", "snap pot"]).longest_call(["snap", "pool", "yes"]) == ("snap", "pot")
    assert ("snap", "pool") in Vocabulary.of(["snap pot"]).spoken


def test_talk_and_cards_are_no_calls(stranger):
    rng = np.random.default_rng(0)
    noises = [0.3 * make(rng) for make in (sounds.slap, sounds.card_tap, sounds.card_slide)]
    others = [*(said("north", words) for words in TALK), *noises]
    assert hear(stranger, *((0.6 + 1.6 * place, sound) for place, sound in enumerate(others))) == []


@pytest.mark.parametrize("order", [1, -1])
def test_snap_inside_a_sentence_is_no_call(stranger, order):
    first, second = [said("north", "snap"), said("north", "oh come on")][::order]
    assert hear(stranger, (0.6, first), (0.55 + len(first) / RATE, second)) == []


def test_a_shout_is_heard_over_soft_talk(stranger):
    talk = [(0.5 + 0.7 * place, 0.15 * said("south", words)) for place, words in enumerate(TALK)]
    (call,) = hear(stranger, *talk, (1.3, said("north")))
    assert (call.words, call.t) == ("snap", pytest.approx(1.3, abs=0.04))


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


def test_two_words_are_one_call_and_a_chime_is_none(vosk):
    listener = Listener(("cat sheep", "sheep cat", "moo"), (), vosk)
    cat = said("north", "cat")
    chime = 0.2 * np.sin(2 * np.pi * 330 * np.arange(int(0.6 * RATE)) / RATE)
    calls = hear(listener, (0.6, cat), (0.7 + len(cat) / RATE, said("north", "sheep")), (3, chime))
    assert [call.words for call in calls] == ["cat sheep"]


def test_any_word_of_the_dictionary_can_be_a_call_and_no_other(engine):
    check_words((*NOISES, "aardvark"), engine)
    with pytest.raises(BadInput, match=r"'zzyzzle' is not in the dictionary.*spelling"):
        check_words(("cow", "zzyzzle"), engine)


def test_text_that_holds_a_call_is_known():
    assert sounds_like_a_call("Well done, Snappy!", ["snap pot"])
    assert sounds_like_a_call("nay", ["neigh"])
    assert not sounds_like_a_call("North takes the pile", ["snap", "cow"])
