from dataclasses import replace

import pytest

from calibration.seats import MIDDLE, clockwise, edge_beyond, seat_behind, spread
from calibration.table import Seat


@pytest.mark.parametrize("count", range(2, 9))
def test_seats_are_put_clockwise_round_the_real_table(count):
    seats = [Seat(str(number), at) for number, at in enumerate(spread(count))]
    assert list(clockwise([seats[0], *seats[:0:-1]])) == seats
    mirrored = [replace(seat, at=(1 - seat.at[0], seat.at[1])) for seat in seats]
    assert list(clockwise(mirrored, mirrored=True)) == mirrored


def test_a_seat_lies_straight_behind_its_pile():
    assert edge_beyond((0.6, 0.3)) == pytest.approx((0.75, 0))
    assert edge_beyond((0.5, 0.5)) == (0.5, 1)


@pytest.mark.parametrize(
    ("arm", "seat"),
    [((1, 0.3), (1, 0.3)), ((1.1, 0.5), (1, 0.5)), (None, (1, 0.5)), ((0.5, 0), (1, 0.5)), ((0, 0.5), (1, 0.5))],
    ids=["its owner's", "outside the picture", "not seen", "a neighbour's", "from opposite"],
)
def test_the_arm_that_laid_a_pile_gives_the_seat_only_if_it_came_from_that_side(arm, seat):
    assert seat_behind((0.8, 0.5), arm, MIDDLE, 16 / 9) == pytest.approx(seat)


def test_a_seat_on_the_left_is_found_on_either_side_of_the_half_turn():
    assert seat_behind((0.2, 0.49), (0, 0.6), MIDDLE, 16 / 9) == pytest.approx((0, 0.6))
