"""P3. Corrections."""

import pytest

from snapref.rules import Correction, Referee
from tests.rules.script import brief, make, observations, own

PAIR = "1 n 5H; 2 s 5C"


@pytest.mark.parametrize(
    ("corrections", "rulings"),
    [
        ([Correction(9, (3,), cancel=True)], ""),
        ([Correction(9, (3,), player="s")], "2.5 win s 2"),
        ([Correction(9, (3,), player=None)], "2.5 ask ns"),
        ([Correction(9, (3,), words="cow")], ""),
        ([Correction(9, (2,), card=None)], ""),
        ([Correction(9, (2,), player=None, words="cow")], "2.5 win n 2"),
        ([Correction(9, (99,), cancel=True)], "2.5 win n 2"),
        ([Correction(10, (3,), player="s"), Correction(9, (3,), player=None)], "2.5 win s 2"),
        ([Correction(9, (3,), cancel=True, id="a"), Correction(10, ("a",), cancel=True, id="b")], "2.5 win n 2"),
        ([Correction(9, (3, "a"), cancel=True, id="a")], ""),
        ([Correction(9, (3, "b"), cancel=True, id="a"), Correction(10, ("a",), cancel=True, id="b")], "2.5 win n 2"),
    ],
)
def test_corrections_apply_before_judging(corrections, rulings):
    assert own(f"{PAIR}; 2.5 n snap", *corrections).rulings == rulings


def test_undos_of_undos_take_turns():
    referee = Referee(make(), observations(f"{PAIR}; 2.5 n snap"))
    for place in range(4, 10):
        referee.observe(Correction(place, (place - 1,), cancel=True, id=place))
        assert brief(referee.rulings) == ("2.5 win n 2" if place % 2 else "")
