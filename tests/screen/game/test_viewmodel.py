from snapref.rules import Flip, Game, Notice, Retract, Ruling
from snapref.screen.game.viewmodel import READING_S, GameViewModel

GAME = Game("snap", ("north", "south", "west"))
WIN = Ruling(10.0, "win", "north", 2)


def test_a_ruling_stays_until_it_has_been_read_and_play_has_gone_on():
    shown = GameViewModel(GAME, [WIN, Flip(10.4, "west", None)])  # That card was already on its way.
    assert shown.large(60).lines == (WIN,)
    shown.add([Flip(11.5, "north", None)])
    assert shown.large(12).played_on
    assert shown.large(10.1 + READING_S) is None


def test_what_comes_of_a_ruling_is_shown_with_it():
    out, oops, too = Ruling(10.0, "out", "west"), Ruling(20.0, "miscall", "north"), Ruling(20.3, "miscall", "south")
    shown = GameViewModel(GAME, [WIN, out])
    assert shown.moment.lines == (WIN, out)
    shown.add([oops, too])
    assert shown.moment.lines == (oops, too)


def test_undoing_does_not_bring_back_the_ruling_before():
    later = Ruling(20.0, "win", "south", 4)
    shown = GameViewModel(GAME, [WIN, later, Retract(22.0, later)])
    assert shown.moment.lines == (Retract(22.0, later),)


def test_a_straggler_does_not_push_a_ruling_off_the_screen():
    shown = GameViewModel(GAME, [WIN, Notice(11.2, "late", "Too late.")])
    assert shown.large(12).lines == (WIN,)
    assert [each.text for each in shown.remarks(12)] == ["Too late."]
