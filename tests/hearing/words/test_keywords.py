import numpy as np
import pytest

from snapref.hearing import Listener
from snapref.hearing.reports import DOUBTFUL
from tests.hearing.scenes import PLAYERS, SNAP, hear, said
from training.drawn import sounds
from training.drawn.sounds import RATE
from training.drawn.voices import TALK
from training.voices.rooms import Room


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


def test_two_words_are_one_call_and_a_chime_is_none(vosk):
    listener = Listener(("cat sheep", "sheep cat", "moo"), (), vosk)
    cat = said("north", "cat")
    chime = 0.2 * np.sin(2 * np.pi * 330 * np.arange(int(0.6 * RATE)) / RATE)
    calls = hear(listener, (0.6, cat), (0.7 + len(cat) / RATE, said("north", "sheep")), (3, chime))
    assert [call.words for call in calls] == ["cat sheep"]


@pytest.mark.parametrize("softer", [1, 0.25])
@pytest.mark.parametrize("player", PLAYERS)
def test_a_word_that_only_starts_with_snap_is_never_a_sure_call(engine, seats, player, softer):
    snap, hiss = said(player), said(player)[: RATE // 10]
    snapshot = np.concatenate([snap[: len(snap) * 3 // 4], hiss, softer * said(player, "cat")[RATE // 20 :]])
    calls = hear(Listener(SNAP, seats, engine), (0.7, snapshot))
    assert [call for call in calls if call.confidence > DOUBTFUL] == []


def in_a_room(sound, seed):
    room = Room(np.random.default_rng(seed), 1)
    [wet] = room.heard(sound, room.seats(1)[0])
    return 0.4 * wet / np.abs(wet).max()


@pytest.mark.parametrize("word", ["snack", "snapshot", "snappy"])
def test_near_words_in_echoing_rooms_are_never_sure_calls(stranger, speak, word):
    calls = hear(stranger, *((0.5 + 2.2 * voice, in_a_room(speak(word, voice), voice)) for voice in range(8)))
    assert [call for call in calls if call.confidence > DOUBTFUL] == []


def test_snap_in_echoing_rooms_is_mostly_a_sure_call(stranger, speak):
    calls = hear(stranger, *((0.5 + 2.2 * voice, in_a_room(speak("snap", voice), voice)) for voice in range(8)))
    assert [call.words for call in calls] == ["snap"] * 8
    assert sum(call.confidence > DOUBTFUL for call in calls) >= 7
