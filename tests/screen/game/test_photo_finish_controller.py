"""When a race replays by itself, and that its pause always ends."""

import time
from types import SimpleNamespace

import pytest

from snapref.rules import Flip, Game, Ruling
from snapref.screen.game.photo_finish_controller import SETTLING_S, SHOWING_S, PhotoFinishController
from snapref.screen.game.viewmodel import GameViewModel

WIN = Ruling(10.0, "win", "north", 2, claims=(1,))
NOW = SimpleNamespace(now=WIN.t + SETTLING_S, rulings=(WIN,), state=SimpleNamespace(matches=(), ask=()))


class Race:
    """Stands in for the session, a moment after a win."""

    def __init__(self, margin_ms):
        self.margin_ms, self.paused, self.clock, self.loaded = margin_ms, set(), 0.0, 0
        self.pause, self.resume, self.now = lambda reason, _: self.paused.add(reason), self.paused.remove, NOW
        self.log = GameViewModel(Game("snap", ("north", "south")), [WIN])
        self.photo = PhotoFinishController(self, self.log, None, lambda: self.clock)

    def snapshot(self):
        return self.now

    def photo_finish(self, ruling):
        self.loaded += 1
        return SimpleNamespace(stills=[0], margin_ms=self.margin_ms)

    def settle(self, watched=True):
        self.photo.tick(watched, self.now)
        while self.photo._loading:
            time.sleep(0.001)
            self.photo.tick(watched, self.now)
        return self


@pytest.mark.parametrize(("margin_ms", "replays"), [(0, True), (200, True), (201, False), (None, False)])
def test_only_a_close_race_replays(margin_ms, replays):
    race = Race(margin_ms).settle()
    assert (race.paused == {"replay"}) is replays
    assert (race.photo.view() is not None) is replays


def test_nothing_replays_for_nobody_or_when_switched_off():
    assert not Race(50).settle(watched=False).paused
    race = Race(50)
    race.photo.automatic = False
    assert not race.settle().paused


@pytest.mark.parametrize(
    "end",
    [
        lambda race: setattr(race, "clock", SHOWING_S),
        lambda race: race.photo.tick(False, NOW),
        lambda race: race.log.add([Flip(13.0, "south", None)]),
        lambda race: setattr(race, "now", SimpleNamespace(now=13.0, rulings=())),
        lambda race: race.photo.close(),
    ],
    ids=["time", "page gone", "played on", "taken back", "closed"],
)
def test_the_pause_ends_and_the_race_is_not_shown_twice(end):
    race = Race(50).settle()
    assert race.paused
    end(race)
    race.settle().settle()
    assert (race.paused, race.photo.view(), race.loaded) == (set(), None, 1)


def test_one_that_somebody_is_stepping_through_stays_open():
    race = Race(50).settle()
    race.photo.show(WIN)
    race.clock = 10 * SHOWING_S
    assert race.settle().paused == {"replay"}
