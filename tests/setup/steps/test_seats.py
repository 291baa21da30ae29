import pytest

from snapref.capture import FileSource
from snapref.formats.table_file import load_table
from snapref.setup.steps.seats import SeatsStep
from tests.capture.games import SNAP
from vision.frame import Frame


def test_only_a_new_card_in_a_new_place_makes_a_seat(puppet, perform, reader):
    step = SeatsStep(reader, piles=[(0.5, 0.2)])
    puppet.lay("QH", (0.5, 0.55))
    perform(step)
    puppet.lay("2S", (0.51, 0.2))
    perform(step)
    assert step.found == ()
    puppet.lay("3S", (0.8, 0.5), arm_from=(1, 0.3))
    perform(step)
    (seat,) = step.found
    assert seat.card.centre == pytest.approx((0.8, 0.5), abs=0.02)
    assert seat.at == pytest.approx((1, 0.3), abs=0.07)


@pytest.mark.parametrize(("old", "new"), [("7S", "7C"), ("7H", "7D"), ("QS", "QH")])
def test_a_card_laid_on_an_old_one_of_its_rank_makes_a_seat(puppet, perform, reader, old, new):
    step = SeatsStep(reader, piles=[])
    puppet.lay(old, (0.25, 0.5))
    perform(step)
    puppet.lay(new, (0.25, 0.5), arm_from=(0, 0.5))
    perform(step)
    assert [seat.card.name for seat in step.found] == [new]


def test_a_card_that_cannot_be_read_still_makes_a_seat(puppet, perform, reader):
    step = SeatsStep(reader, piles=[])
    perform(step)
    puppet.lay("joker", (0.25, 0.5), arm_from=(0, 0.5))
    perform(step)
    assert [seat.card.centre for seat in step.found] == [pytest.approx((0.25, 0.5), abs=0.02)]


def test_the_first_round_of_a_simulated_game_seats_its_players(reader):
    step, seats = SeatsStep(reader, piles=[]), load_table(SNAP / "table.toml").seats
    for frame in FileSource(SNAP / "game.mp4").frames():
        step.see(frame)
        if len(step.found) == len(seats):
            break
    for seat in seats:
        (found,) = [each for each in step.found if each.card.widths_from(seat.pile) < 1]
        assert found.at == pytest.approx(seat.at, abs=0.12)


def test_in_the_dark_it_says_why_it_is_not_ready_and_then_goes_on(puppet, perform, reader):
    step = SeatsStep(reader, piles=[])
    perform(step)
    dark = puppet.frame.image // 30
    puppet.then(*[lambda: dark] * 75)
    while puppet.is_busy:
        if isinstance(event := puppet.get(), Frame):
            step.see(event)
    assert (step.table.ready, step.view_fault) == (False, "dark")
    puppet.then(*[None] * 25)
    perform(step)
    assert (step.table.ready, step.view_fault) == (True, None)
    puppet.lay("3S", (0.8, 0.5), arm_from=(1, 0.5))
    perform(step)
    assert [seat.card.name for seat in step.found] == ["3S"]


def test_a_card_laid_exactly_on_one_of_its_rank_makes_a_seat(puppet, reader, perform):
    puppet.lay("7H", (0.5, 0.2))
    step = SeatsStep(reader, ())
    perform(step)
    assert step.found == ()
    puppet.lay("7D", (0.5, 0.2))
    perform(step)
    assert [seat.card.name for seat in step.found] == ["7D"]
