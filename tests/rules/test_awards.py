from snapref.rules import LITTLE_ONES
from tests.rules.script import own, single, slapjack

PAIR = "1 n 5H; 2 s 5C"


def test_an_answer_may_name_somebody_who_was_not_asked_about():
    played = slapjack("1 n JH; 1.5 n slap; 1.5 e slap; 5 s answer", players=3)
    assert (played.rulings, played.state.turn) == ("1.5 ask ne; 5 win s 2", "s")


def test_naming_nobody():
    assert single(f"{PAIR}; 2.5 ? slap; 5 ? answer").rulings == "2.5 ask ns; 5 tie 0"
    played = slapjack("1 n JH; 1.5 ? slap; 5 ? answer; 6 n slap")
    assert (played.rulings, played.state.centre_size, played.state.ask) == ("1.5 ask ns", 1, ())


def test_a_warning_moves_nothing_and_is_given_once():
    played = own("1 n 5H; 1.5 n snap; 1.9 n snap", **LITTLE_ONES)
    assert (played.rulings, played.notices("warning"), played.state.pots) == ("", "1.5 warning n", ())
    assert slapjack("1 n 5H; 1.5 n slap", hands=(1, 5), warn_only=True).state.last_chance == ("n",)
