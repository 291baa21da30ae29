from dataclasses import replace

import numpy as np
import pytest

from calibration.table import Seat
from snapref.hearing import Engine, Lesson, Listener
from snapref.hearing.speaker.model import score_window
from snapref.sound import save_sound
from tests.hearing.scenes import PLAYERS, SNAP, hear, said, seat

BUILTIN = Engine("builtin")
NO_SAMPLES = [Seat(name, (0.5, 0.5)) for name in PLAYERS]


def named(listener, player, words="snap", take=-1):
    (call,) = hear(listener, (0.7, said(player, words, take)))
    return call.player


@pytest.mark.parametrize("words", SNAP)
@pytest.mark.parametrize("player", PLAYERS)
def test_the_caller_is_named(listener, player, words):
    (call,) = hear(listener, (0.7, said(player, words)))
    assert call.voices[0][0] == player
    assert call.player == player or (call.player is None and words == "snap pot")
    assert sum(odds for _, odds in call.voices) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("gap", [0.2, 0.4])
@pytest.mark.parametrize(("first", "second"), [("north", "east"), ("east", "south")])
def test_the_first_of_two_voices_is_named_first(listener, first, second, gap):
    calls = hear(listener, (0.7, said(first)), (0.7 + gap, said(second)))
    assert (calls[0].player, calls[0].t) == (first, pytest.approx(0.7, abs=0.03))
    assert calls[1].player in (second, None)
    assert calls[1].t == pytest.approx(0.7 + gap, abs=0.18), "a hiss under another voice may be missed"


@pytest.mark.parametrize("samples_too", [False, True])
def test_a_voice_whose_own_samples_sound_like_two_does_not_tie_by_itself(seats, monkeypatch, samples_too):
    def doubled(sound, start, parts, **how):
        scores = score_window(sound, start, parts, **how)
        if start == 0 and not samples_too:
            return scores
        return replace(scores, clear=scores.clear * 0.3, level=np.full(len(parts), 0.35), called=np.ones(len(parts)))

    monkeypatch.setattr("snapref.hearing.speaker.voices.score_window", doubled)
    first, second = hear(Listener(SNAP, seats[:2], BUILTIN), (0.7, said("north")))
    assert (first.t == second.t, first.player is None) == (not samples_too, samples_too)


def test_two_voices_together_are_level(listener):
    one, other = hear(listener, (0.7, said("north")), (0.71, said("east")))
    assert ({one.player, other.player}, one.t) == ({"north", "east"}, other.t)


def test_two_who_call_snap_pot_together_are_both_heard(listener):
    calls = hear(listener, (0.7, said("north", "snap pot")), (0.71, said("east", "snap pot")))
    assert sorted((call.voices[0][0], call.words) for call in calls) == [("east", "snap pot"), ("north", "snap pot")]
    assert calls[1].t - calls[0].t < 0.07


def test_a_player_with_no_samples_is_not_taken_for_one_who_has_them(seats):
    listener = Listener(SNAP, [seats[0], *NO_SAMPLES[1:]], BUILTIN)
    assert [named(listener, player) for player in PLAYERS] == ["north", None, None]


def test_a_voice_is_learned_from_an_answer_and_unlearned():
    listener = Listener(SNAP, NO_SAMPLES, BUILTIN)
    (call,) = hear(listener, (3.0, said("east", take=0)))
    assert call.player is None
    sound = listener.learn(call.t, "east")
    assert sound.t < call.t < call.end < sound.end + 0.1
    assert listener.learned() == (Lesson(call.t, "east", "snap", sound),)
    assert (named(listener, "east"), named(listener, "north")) == ("east", None)
    listener.unlearn(call.t)
    assert (named(listener, "east"), listener.learned()) == (None, ())


def test_a_second_answer_replaces_the_first_and_can_be_kept_as_a_sample(tmp_path):
    listener = Listener(SNAP, NO_SAMPLES, BUILTIN)
    (call,) = hear(listener, (3.0, said("east", take=0)))
    listener.learn(call.t, "north")
    save_sound(listener.learn(call.t, "east"), tmp_path / "east.wav")
    assert [lesson.player for lesson in listener.learned()] == ["east"]
    next_evening = [NO_SAMPLES[0], replace(NO_SAMPLES[1], voice=(tmp_path / "east.wav",))]
    assert named(Listener(SNAP, next_evening, BUILTIN), "east") == "east"


def test_nothing_is_learned_from_two_voices_or_from_no_call(seats):
    listener = Listener(SNAP, seats, BUILTIN)
    calls = hear(listener, (0.7, said("north")), (0.71, said("east")))
    assert listener.learn(calls[0].t, "north") is None
    assert listener.learn(50.0, "north") is None


def test_in_menagerie_a_voice_is_known_word_by_word(tmp_path, engine):
    seats = [seat(tmp_path, name, words="cat", takes=(0,)) for name in PLAYERS]
    listener = Listener(("cat", "sheep"), seats, engine)
    assert (named(listener, "east", "cat"), named(listener, "east", "sheep")) == ("east", None)


def test_one_voice_filed_under_two_names_is_never_guessed(seats):
    listener = Listener(SNAP, [seats[0], replace(seats[0], name="twin")], BUILTIN)
    first, *_ = hear(listener, (0.7, said("north")))
    assert (first.player, dict(first.voices)["twin"]) == (None, pytest.approx(0.5, abs=0.01))


def test_another_listener_takes_over_what_was_learned_and_can_unlearn_it():
    first, second = (Listener(SNAP, NO_SAMPLES, BUILTIN) for _ in range(2))
    (call,) = hear(first, (3.0, said("east", take=0)))
    first.learn(call.t, "east")
    second.relearn(first.learned())
    assert named(second, "east") == "east"
    second.unlearn(call.t)
    assert named(second, "east") is None
