import numpy as np
import pytest

from snapref.hearing.speaker.direction import direction_of
from snapref.hearing.speaker.direction_tracker import CALLS_USED, DirectionTracker
from snapref.hearing.speaker.features import SAMPLE_STEPS, spectra_of
from tests.hearing.scenes import from_side, said, scene


def call_from(delay):
    return spectra_of(from_side(scene((0.06, said("north"))), delay).samples.T, SAMPLE_STEPS)


LEFT, RIGHT = call_from(-3), call_from(3)


def side(tracker, player):
    signature = tracker.signature(player, 2)
    if signature is None:
        return None
    left, right = (np.abs(signature - direction_of([each], 2)).mean() for each in (LEFT, RIGHT))
    return "left" if left < right else "right"


@pytest.fixture
def tracker():
    tracker = DirectionTracker()
    for _ in range(3):
        tracker.add_sample("ann", LEFT.copy())
        tracker.add_sample("ben", RIGHT.copy())
    return tracker


def test_one_surprise_changes_nothing(tracker):
    tracker.weigh(10)
    tracker.add_call("ann", RIGHT)
    assert (side(tracker, "ann"), side(tracker, "ben")) == ("left", "right")


def test_two_surprises_leave_only_the_calls_since_the_first(tracker):
    tracker.weigh(10)
    tracker.add_call("ann", RIGHT)
    tracker.weigh(10)
    assert (side(tracker, "ann"), side(tracker, "ben")) == ("right", None)
    tracker.restart()
    assert (side(tracker, "ann"), side(tracker, "ben")) == ("left", "right")


def test_agreement_between_two_surprises_restores_trust(tracker):
    for surprise in (10, -3, 10):
        tracker.weigh(surprise)
    assert side(tracker, "ben") == "right"


def test_calls_in_play_take_over_from_the_samples(tracker):
    for _ in range(CALLS_USED):
        tracker.add_call("ann", RIGHT)
    assert side(tracker, "ann") == "right"


def test_a_sample_that_is_taken_back_leaves_no_direction():
    tracker = DirectionTracker()
    tracker.add_sample("ann", LEFT)
    assert side(tracker, "ann") == "left"
    tracker.remove_sample(LEFT)
    assert side(tracker, "ann") is None
