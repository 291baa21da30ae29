import numpy as np
import pytest

from snapref.hearing.speaker.attribution import ORDERED_S, attribute
from snapref.hearing.speaker.model import Scores

NAMES = ["north", "east", "south"]


def callers(clear, level=(0, 0, 0), called=(0, 0, 0), onsets=(0, 0, 0), stranger=0.0, unsampled=(), doubling=(0, 0, 0)):
    scores = Scores(np.array(clear), np.array(level), stranger, 5.0, 0.01, np.array(called), np.array(onsets))
    found = attribute(scores, NAMES, unsampled, doubling.__getitem__).callers
    for caller in found:
        assert sum(odds for _, odds in caller.voices) == pytest.approx(1)
    return found


def test_three_voices_come_in_order():
    found = callers((0.01, 0.98, 0.01), called=(0.99, 0.99, 0.99), onsets=(0.3, 0, 0.01))
    assert [(each.player, each.position) for each in found] == [("east", 5), ("south", 5 + ORDERED_S), ("north", 5.3)]


def test_doubt_about_the_order_is_doubt_about_both_calls():
    first, second = callers((0.6, 0.4, 0), called=(1, 1, 0), onsets=(0, 0.08, 0))
    assert (first.player, second.player) == (None, None)
    assert dict(first.voices) == pytest.approx({"north": 0.6, "east": 0.4, "south": 0})
    assert dict(second.voices) == pytest.approx({"north": 0.4, "east": 0.6, "south": 0})


def test_level_voices_have_one_time():
    found = callers((0.05, 0, 0.05), level=(0.45, 0, 0.45), called=(1, 0, 1), onsets=(0, 0, 0.02))
    assert {(each.player, each.position) for each in found} == {("north", 5), ("south", 5)}


@pytest.mark.parametrize(("clear", "player", "odds"), [(0.79, "north", 0.99), (0.5, None, 0.6)])
def test_an_unheard_rival_who_may_have_been_level_is_no_doubt_that_a_named_player_called(clear, player, odds):
    (caller,) = callers((clear, 0.8 - clear, 0), level=(0.1, 0.06, 0.04), called=(1, 0.1, 0.1))
    assert (caller.player, caller.voices[0]) == (player, ("north", pytest.approx(odds)))


@pytest.mark.parametrize(
    ("level", "doubling", "tied"),
    [(0.57, (0, 0, 0), False), (0.75, (0, 2, 0), True), (0.75, (0, 0, 2), False), (0.95, (0, 0, 2), True)],
)
def test_a_dead_heat_needs_longer_odds_with_a_voice_that_sounds_like_two(level, doubling, tied):
    first, second = callers((0, 0, 1 - level), (level / 2, 0, level / 2), called=(0.9, 0, 1), doubling=doubling)
    assert (first.position == second.position, first.player is not None) == (tied, tied)


def test_a_strange_voice_is_put_down_to_those_who_have_no_samples():
    (caller,) = callers((0.1, 0, 0), stranger=0.9, unsampled=["west", "guest"])
    assert (caller.player, dict(caller.voices)["west"]) == (None, pytest.approx(0.45))


def test_a_call_that_is_like_no_sample_names_nobody():
    (caller,) = callers((0.01, 0, 0))
    assert caller.player is None
