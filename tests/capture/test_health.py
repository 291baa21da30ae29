"""How soon a fault is named, on a clock that the test owns."""

import numpy as np
import pytest

from snapref.capture.health import CameraHealth, MicrophoneHealth, SleepDetector
from tests.capture.rigs import grainy

STILL = grainy(999)


def moving(n):
    image = STILL.copy()
    image[20:40, n % 300 :][:, :20] = 255
    return image


def video(health, *scenes):
    """Each scene is (seconds, fps, picture for n); returns each change of verdict as (t, fault)."""
    changes, start, verdict = [], 0, None
    for seconds, fps, picture in scenes:
        for tick in range(round(seconds * 60)):
            t = (start + tick) / 60
            if fps and tick % (60 // fps) == 0:
                health.note(t, picture((start + tick) // (60 // fps)))
            if (fault := health.fault(t)) != verdict:
                changes.append((t, verdict := fault))
        start += round(seconds * 60)
    return changes


@pytest.mark.parametrize(
    ("fps", "picture", "kind"),
    [
        (30, lambda n: STILL, "frozen"),
        (0, None, "frozen"),
        (5, grainy, "slow"),
        (1, grainy, "slow"),
        (30, lambda n: grainy(n) // 10, "covered"),
    ],
)
def test_each_picture_fault_is_named_within_two_seconds_each_time(fps, picture, kind):
    changes = video(CameraHealth(), *[(3, 30, grainy), (4, fps, picture)] * 2, (3, 30, grainy))
    assert [fault for _, fault in changes] == [kind, None, kind, None]
    for (t, _), began in zip(changes, (3, 7, 10, 14), strict=True):
        assert began <= t <= began + 2


@pytest.mark.parametrize(
    "scenes",
    [
        [(5, 10, grainy)],
        [(3, 30, grainy), (3, 15, grainy)],
        [(5, 30, lambda n: grainy(n // 2))],
        [(3, 30, grainy), (0.5, 0, None), (3, 30, grainy)],
        [(5, 30, lambda n: grainy(n) // 4)],
        [*[(1, 30, moving), (0.4, 30, lambda n: STILL)] * 2, (1, 30, moving), (10, 30, lambda n: STILL)],
    ],
    ids=["ten a second", "dim light", "doubled pictures", "a hiccup", "a dark cloth", "a feed without noise"],
)
def test_what_is_no_fault(scenes):
    assert video(CameraHealth(), *scenes) == []


def test_a_feed_without_noise_is_doubted_only_once():
    changes = video(CameraHealth(), *[(5, 30, lambda n: STILL), (1, 30, moving)] * 3)
    assert [fault for _, fault in changes] == ["frozen", None]


def test_compressed_video_may_stand_still_between_key_frames_but_not_for_ever():
    health = CameraHealth()
    health.compressed = True
    [(t, fault)] = video(health, (30, 30, lambda n: grainy(n // 300)), (20, 30, lambda n: STILL))
    assert (fault, t > 40) == ("frozen", True)


def sound(*scenes):
    """Each scene is (seconds, level, blocks of 20 ms a second)."""
    health, rng, changes, verdict = MicrophoneHealth(48000), np.random.default_rng(0), [], None
    ticks = [(level, pace) for seconds, level, pace in scenes for _ in range(round(seconds * 50))]
    for tick, (level, pace) in enumerate(ticks):
        if pace and tick % (50 // pace) == 0:
            health.note(tick / 50, np.round(rng.normal(0, level, (960, 1))).astype(np.float32) / 32768)
        if (fault := health.fault(tick / 50)) != verdict:
            changes.append((tick / 50, verdict := fault))
    return changes


@pytest.mark.parametrize(("level", "pace", "kind"), [(30, 0, "unplugged"), (30, 10, "slow")])
def test_each_sound_fault_is_named_within_two_seconds_each_time(level, pace, kind):
    changes = sound(*[(3, 30, 50), (3, level, pace)] * 2, (3, 30, 50))
    assert [fault for _, fault in changes] == [kind, None, kind, None]
    for (t, _), began in zip(changes, (3, 6, 9, 12), strict=True):
        assert began <= t <= began + 2


@pytest.mark.parametrize("quiet_s", [1.8, 2.8])
def test_silence_is_named_within_two_seconds_but_a_microphone_that_gates_each_turn_is_doubted_only_once(quiet_s):
    [(named, fault), (_, after)] = sound(*[(0.2, 900, 50), (quiet_s, 0, 50)] * 60)
    assert (named < 2.2, fault, after) == (True, "silent", None)


def test_the_faintest_room_is_not_silence():
    assert sound((10, 0.5, 50)) == []


def test_noise_suppression_between_words_is_not_taken_for_a_dead_microphone():
    assert sound(*[(0.5, 900, 50), (0.5, 0, 50)] * 3, (20, 0, 50)) == []


@pytest.mark.parametrize(
    ("ours", "wall", "slept"),
    [(0.05, 0.05, 0), (2, 2, 0), (0.05, -3600, 0), (0.05, 600, 600), (600, 600, 600)],
    ids=["awake", "busy", "clocks go back", "Linux and macOS", "Windows"],
)
def test_a_sleep_is_noticed_once(ours, wall, slept):
    health = SleepDetector(0, 0)
    assert health.slept(ours, wall) == slept
    assert health.slept(ours + 0.05, wall + 0.05) == 0
