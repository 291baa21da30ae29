from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from calibration.table import Seat
from snapref.hearing import Engine, Listener
from tests.hearing.scenes import PLAYERS, SNAP, calls_in, from_side, recorded_seat, reports_of, said, scene

BUILTIN = Engine("builtin")
SIDES = {"left": -3, "right": 3}


def named(listener, sound):
    return [call.player for call in calls_in(reports_of(listener, sound))]


def first_odds(listener, sound):
    return dict(calls_in(reports_of(listener, sound))[0].voices)


def test_of_two_with_one_voice_the_likelier_is_the_one_who_sits_there(tmp_path):
    twins = [recorded_seat(tmp_path, name, partial(from_side, delay=SIDES[name]), "north") for name in SIDES]
    listener, call = Listener(SNAP, twins, BUILTIN), scene((0.7, said("north")))
    assert all(first_odds(listener, from_side(call, delay))[name] > 0.6 for name, delay in SIDES.items())
    assert first_odds(listener, call)["left"] == pytest.approx(0.5, abs=0.05), "one channel tells no direction"


def test_direction_is_learned_from_answers():
    listener = Listener(SNAP, [Seat(name, (0.5, 0.5)) for name in SIDES], BUILTIN)
    for place, (name, delay) in enumerate(SIDES.items()):
        sound = replace(from_side(scene((0.7, said("north", take=0))), delay), t=10.0 * place)
        assert listener.learn(calls_in(reports_of(listener, sound))[0].t, name).samples.shape[1] == 2
    call = scene((0.7, said("north")))
    assert all(first_odds(listener, from_side(call, delay))[name] > 0.6 for name, delay in SIDES.items())


def test_players_who_have_changed_seats_are_soon_named_by_voice_again(tmp_path):
    delays = {"north": -3, "east": 3}
    seats = [recorded_seat(tmp_path, name, partial(from_side, delay=delay)) for name, delay in delays.items()]
    order = ["north", "east"] * 3
    sounds = [replace(from_side(scene((0.7, said(n))), -delays[n]), t=5.0 * place) for place, n in enumerate(order)]
    assert [call.player for call in calls_in(reports_of(Listener(SNAP, seats, BUILTIN), *sounds))][-3:] == order[-3:]


@pytest.mark.parametrize("in_samples", [True, False])
@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (1, -1, 0, 1)])
def test_duplicated_silent_and_inverted_channels_do_no_harm(tmp_path, seats, gains, in_samples):
    def wired(sound):
        return replace(sound, samples=sound.samples * np.float32(gains))

    listener = Listener(SNAP, [recorded_seat(tmp_path, n, wired) for n in PLAYERS] if in_samples else seats, BUILTIN)
    assert named(listener, wired(scene((0.7, said("east")), (2.7, said("north"))))) == ["east", "north"]


@pytest.mark.parametrize("sampled", [{"north": 0, "east": 0}, {"north": 3, "east": -3}])
def test_direction_is_learned_from_calls_that_their_voices_name(tmp_path, sampled):
    def by_direction(*calls):
        """The odds on north for a voice that is nobody's and comes from north's new seat, after these calls."""
        voices = [*((name, delays[name]) for name in calls), ("south", delays["north"])]
        sounds = [replace(from_side(scene((0.7, said(n))), delay), t=5.0 * k) for k, (n, delay) in enumerate(voices)]
        return dict(calls_in(reports_of(listener, *sounds))[-1].voices)["north"]

    delays = {"north": -3, "east": 3}
    seats = [recorded_seat(tmp_path, name, partial(from_side, delay=delay)) for name, delay in sampled.items()]
    listener = Listener(SNAP, seats, BUILTIN)
    before, after, next_game = by_direction(), by_direction(*["north", "east"] * 3), by_direction()
    assert after > before + 0.1
    assert next_game == before
