import dataclasses

from snapref.rules import statistics
from tests.rules.script import make, observations

PAIR = "1 n 5H; 2 s 5C"


def test_statistics():
    script = f"{PAIR}; 2.4 n snap; 5 pause; 15 resume; 16 n 2H; 17 s snap; 18 s 3H; 18.5 s snap; 200 tick"
    found = statistics(make(minutes=1), observations(script))
    assert dataclasses.astuple(found.players["n"]) == (1, 0, 2, (400,), 2)
    assert dataclasses.astuple(found.players["s"]) == (0, 2, 0, (), 0)
    assert found.cards_over_time == ((0, {"n": 26, "s": 26}), (2.4, {"n": 27, "s": 25}), (18.5, {"n": 27, "s": 24}))
    assert (found.seconds, found.winner) == (60, "n")
