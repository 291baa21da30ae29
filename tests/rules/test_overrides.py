import pytest

from snapref.rules import Referee, give, taken_by, undo
from tests.rules.script import brief, make, observations

PAIR = "1 n 5H; 2 s 5C"
N_GOES_OUT = "1 n 5H; 1.5 n snap"


def overruled(script, override, *arguments, ruling=0, **game):
    referee = Referee(make(**game), observations(script))
    referee.finish()
    referee.observe(override(referee, referee.rulings[ruling], *arguments, 99))
    return referee


@pytest.mark.parametrize(
    ("script", "ruling", "left"),
    [
        (f"{PAIR}; 2.5 n snap; 2.8 s snap; 7 s snap", 0, ""),
        (f"{PAIR}; 2.5 n snap; 2.5 s snap; 2.9 n 2H; 5 s snap", 0, ""),
        (f"{PAIR}; 2.5 n snap; 5 n 2H; 6 s 2S; 6.5 s snap", 0, "6.5 win s 4"),
        ("1 n 5H; 1.9 n snap; 2 s 5C; 2.3 s snap", 0, ""),
        ("1 n 5H; 2 s 6C; 3 n snap; 3.2 s snap; 3.4 n snap; 6 n snap", 0, "3.2 miscall s 1"),
        (f"{PAIR}; 2.5 ? snap; 5 n answer; 6 s answer", 1, "2.5 ask ns"),
        (f"{PAIR}; 2.5 ? snap; 4 s snap; 5 n answer", 0, ""),
    ],
)
def test_undo(script, ruling, left):
    assert brief(overruled(script, undo, ruling=ruling).rulings) == left


def test_undoing_the_end_undoes_its_cause():
    referee = overruled(N_GOES_OUT, undo, ruling=-1, hands=(1, 5))
    assert (referee.rulings, referee.state.over) == ([], False)


def test_there_is_no_undo_for_the_time_limit_or_a_ruling_already_undone():
    referee = Referee(make(minutes=1), observations(f"{PAIR}; 2.5 n snap; 70 tick"))
    win, end = referee.rulings
    assert undo(referee, end, 80) is None
    referee.observe(undo(referee, win, 80))
    assert undo(referee, win, 81) is give(referee, win, "s", 81) is taken_by(referee, win, "s", 81) is None


@pytest.mark.parametrize(
    ("script", "game", "rulings"),
    [
        (f"{PAIR}; 2.5 n snap; 2.8 s snap", {}, "2.5 win s 2"),
        (f"{PAIR}; 2.5 n snap; 2.52 s snap", {}, "2.5 win s 2"),
        (f"{PAIR}; 2.5 ? snap", {}, "2.5 win s 2"),
        (f"{PAIR}; 2.5 n snap; 2.8 n snap", {"handicap_ms": {"s": 400}}, "2.5 win s 2"),
        (f"{PAIR}; 2.5 n slap; 2.9 n snap", {"piles": "single"}, "2.5 win s 2"),
        ("1 n 5H; 2 s 6C; 3 n snap; 3.4 n snap", {}, "3 miscall s 1"),
        ("1 n JH; 2 s slap; 2.01 n bottom", {"game": "slapjack"}, "2 win s 1"),
    ],
)
def test_giving_a_ruling_to_somebody_else(script, game, rulings):
    assert brief(overruled(script, give, "s", **game).rulings) == rulings


def test_giving_an_answered_race_changes_the_answer():
    assert brief(overruled(f"{PAIR}; 2.5 ? snap; 5 n answer", give, "s", ruling=1).rulings) == "2.5 ask ns; 5 win s 2"


def test_cards_taken_by_somebody_else_are_followed():
    referee = overruled("1 n 2H; 2 s JH; 2.5 s slap", taken_by, "n", game="slapjack", hands=(1, 5))
    assert (brief(referee.rulings), referee.state.cards, referee.state.turn) == ("2.5 win s 2", {"n": 2, "s": 4}, "n")
