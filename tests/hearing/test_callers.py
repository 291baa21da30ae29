from dataclasses import replace

import numpy as np
import pytest

from calibration.table import Seat
from snapref.errors import BadInput
from snapref.hearing import Engine, Listener, cut_shouts, too_alike
from snapref.sound import Block, load_sound, save_sound
from tests.hearing.scenes import PLAYERS, SNAP, calls_in, hear, reports_of, said, scene, seat
from training.drawn import sounds
from training.drawn.sounds import RATE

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
    assert calls[1].t == pytest.approx(0.7 + gap, abs=0.1)


@pytest.mark.parametrize("words", SNAP)
def test_two_voices_together_are_level(listener, words):
    one, other = hear(listener, (0.7, said("north", words)), (0.71, said("east", words)))
    assert {one.player, other.player} == {"north", "east"}
    assert (one.t, one.words) == (other.t, words)


def test_voices_that_are_too_alike_are_known_and_never_guessed(tmp_path, seats):
    twins = [seats[0], seats[1], seat(tmp_path, "twin", voice="north", takes=(3, 4, 5))]
    assert too_alike(twins) == [("north", "twin")]
    assert too_alike([*seats, Seat("silent", (0, 0))]) == []
    assert named(Listener(SNAP, [twins[0], replace(twins[0], name="twin")], BUILTIN), "north") is None


def test_a_player_with_no_samples_is_not_taken_for_one_who_has_them(seats):
    listener = Listener(SNAP, [seats[0], *NO_SAMPLES[1:]], BUILTIN)
    assert [named(listener, player) for player in PLAYERS] == ["north", None, None]


def test_a_voice_is_learned_from_an_answer_and_unlearned():
    listener = Listener(SNAP, NO_SAMPLES, BUILTIN)
    (call,) = hear(listener, (3.0, said("east", take=0)))
    assert call.player is None
    sound = listener.learn(call.t, "east")
    assert sound.t < call.t < call.end < sound.end + 0.1
    assert listener.learned() == (("east", sound),)
    assert (named(listener, "east"), named(listener, "north")) == ("east", None)
    listener.unlearn(call.t)
    assert (named(listener, "east"), listener.learned()) == (None, ())


def test_a_second_answer_replaces_the_first_and_can_be_kept_as_a_sample(tmp_path):
    listener = Listener(SNAP, NO_SAMPLES, BUILTIN)
    (call,) = hear(listener, (3.0, said("east", take=0)))
    listener.learn(call.t, "north")
    save_sound(listener.learn(call.t, "east"), tmp_path / "east.wav")
    assert [player for player, _ in listener.learned()] == ["east"]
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


def in_channels(*calls):
    """Each `(t, channel, sound)` is three times as loud in its own channel as in the other."""
    sides = [
        scene(*((t, sound if own == side else sound / 3) for t, own, sound in calls), seconds=3) for side in (0, 1)
    ]
    return Block(0.0, np.hstack([side.samples for side in sides]), RATE)


@pytest.mark.parametrize("how", [({"channel": 1}, {"channel": 2}), ({"mic": "one"}, {"mic": "two"})])
def test_the_loudest_channel_names_the_caller_whatever_the_voice(how):
    listener = Listener(SNAP, [replace(each, **own) for each, own in zip(NO_SAMPLES, how, strict=False)], BUILTIN)

    def calls(*calls):
        return calls_in(reports_of(listener, in_channels(*calls)))

    assert [call.player for call in calls((0.7, 1, said("north")))] == ["east"]
    first, second = calls((0.78, 0, said("north", take=1)), (0.7, 1, said("north")))
    assert (first.player, second.player, second.t - first.t) == ("east", "north", pytest.approx(0.08, abs=0.025))
    first, second = calls((0.7, 0, said("north")), (0.7, 1, said("east")))
    assert first.t == second.t
    assert [call.player for call in hear(listener, (0.7, said("north")))] == [None], "one channel names nobody"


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
