from snapref.rules import Card, Correction, Flip, Game, Notice, Retract, Ruling
from snapref.screen.game.viewmodel import READING_S, GameViewModel

GAME = Game("snap", ("north", "south", "west"))
WIN = Ruling(10.0, "win", "north", 2)


def test_a_ruling_stays_until_it_has_been_read_and_play_has_gone_on():
    story = GameViewModel(GAME, [WIN, Flip(10.4, "west", None)])  # That card was already on its way.
    assert story.large(60).lines == (WIN,)
    story.add([Flip(11.5, "north", None)])
    assert story.large(12).played_on
    assert story.large(10.1 + READING_S) is None


def test_what_comes_of_a_ruling_is_shown_with_it():
    out, oops, too = Ruling(10.0, "out", "west"), Ruling(20.0, "miscall", "north"), Ruling(20.3, "miscall", "south")
    story = GameViewModel(GAME, [WIN, out])
    assert story.moment.lines == (WIN, out)
    story.add([oops, too])
    assert story.moment.lines == (oops, too)


def test_undoing_does_not_bring_back_the_ruling_before():
    later = Ruling(20.0, "win", "south", 4)
    story = GameViewModel(GAME, [WIN, later, Retract(22.0, later)])
    assert story.rulings == [WIN]
    assert story.moment.lines == (Retract(22.0, later),)


def test_a_straggler_does_not_push_a_ruling_off_the_screen():
    story = GameViewModel(GAME, [WIN, Notice(11.2, "late", "Too late.")])
    assert story.large(12).lines == (WIN,)
    assert story.remark(12).text == "Too late."


def test_flips_are_listed_as_corrected_even_when_a_correction_is_undone():
    six, nine = Card("6"), Card("9")
    story = GameViewModel(
        GAME, [Flip(1, "north", nine, id=1), Flip(2, "south", nine, id=2), Flip(3, "west", nine, id=3)]
    )
    story.add([Correction(4, (1,), card=six, id=4), Correction(5, (3,), cancel=True, id=5)])
    assert [(flip.id, flip.card) for flip in story.flips()] == [(2, nine), (1, six)]
    story.add([Correction(6, (4, 5), cancel=True, id=6)])
    assert [flip.card for flip in story.flips()] == [nine] * 3
