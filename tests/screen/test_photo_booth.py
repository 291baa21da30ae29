"""When a race replays by itself, and that its pause always ends."""

import time
from types import SimpleNamespace

import pytest

from snapref.rules import Flip, Game, Retract, Ruling
from snapref.screen.game.photo_finish_controller import SETTLING_S, SHOWING_S, PhotoFinishController
from snapref.screen.game.viewmodel import GameViewModel

WIN = Ruling(10.0, "win", "north", 2, claims=(1,))
NOW = SimpleNamespace(now=WIN.t + SETTLING_S)


class Race:
    """Stands in for the session, a moment after a win."""

    def __init__(self, margin_ms):
        self.margin_ms, self.paused, self.clock, self.developed = margin_ms, set(), 0.0, 0
        self.pause, self.resume = self.paused.add, self.paused.remove
        self.story = GameViewModel(Game("snap", ("north", "south")), [WIN])
        self.booth = PhotoFinishController(self, self.story, None, lambda: self.clock)

    def photo_finish(self, ruling):
        self.developed += 1
        return SimpleNamespace(stills=[0], margin_ms=self.margin_ms)

    def settle(self, watched=True):
        self.booth.tick(watched, NOW)
        while self.booth._developing:
            time.sleep(0.001)
            self.booth.tick(watched, NOW)
        return self


@pytest.mark.parametrize(("margin_ms", "replays"), [(0, True), (200, True), (201, False), (None, False)])
def test_only_a_close_race_replays(margin_ms, replays):
    race = Race(margin_ms).settle()
    assert (race.paused == {"replay"}) is replays
    assert (race.booth.view() is not None) is replays


def test_nothing_replays_for_nobody_or_when_switched_off():
    assert not Race(50).settle(watched=False).paused
    race = Race(50)
    race.booth.automatic = False
    assert not race.settle().paused


@pytest.mark.parametrize(
    "end",
    [
        lambda race: setattr(race, "clock", SHOWING_S),
        lambda race: race.booth.tick(False, NOW),
        lambda race: race.story.add([Flip(13.0, "south", None)]),
        lambda race: race.story.add([Retract(13.0, WIN)]),
        lambda race: race.booth.close(),
    ],
    ids=["time", "page gone", "played on", "taken back", "closed"],
)
def test_the_pause_ends_and_the_race_is_not_shown_twice(end):
    race = Race(50).settle()
    assert race.paused
    end(race)
    race.settle().settle()
    assert (race.paused, race.booth.view(), race.developed) == (set(), None, 1)


def test_one_that_somebody_is_stepping_through_stays_open():
    race = Race(50).settle()
    race.booth.show(WIN)
    race.clock = 10 * SHOWING_S
    assert race.settle().paused == {"replay"}
