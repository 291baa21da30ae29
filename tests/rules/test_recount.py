"""P2. Recounts."""

import pytest

from snapref.rules import Recount, Retract
from tests.rules.script import brief, cards, own, slapjack

PAIR = "1 n 5H; 2 s 5C"
N_GOES_OUT = "1 n 5H; 1.5 n snap"


@pytest.mark.parametrize(
    ("recount", "counts", "pots"),
    [
        ({"cards": {"n": 20}}, (20, 17, 15), 0),
        ({"draw": {"n": 10}}, (11, 17, 24), 0),
        ({"cards": {"n": 1, "e": 2, "s": 3}}, (1, 2, 3), 0),
        ({"cards": {"n": 50}}, (50, 2, 1), 0),
        ({"piles": {"n": cards("5H ? 9D")}}, (18, 17, 17), 0),
        ({"piles": {"n": ()}}, (18, 17, 17), 0),
        ({"piles": {"n": ()}, "pots": (cards("5H"),)}, (17, 17, 17), 1),
        ({"piles": {"n": (), "e": ()}, "cards": {"s": 19}}, (17, 16, 19), 0),
    ],
)
def test_a_recount_keeps_the_total_where_it_can(recount, counts, pots):
    played = own("1 n 5H; 2 e 6H", Recount(3, **recount), players=3)
    assert (played.counts, len(played.state.pots), played.rulings) == (counts, pots, "")


def test_a_recounted_top_card_is_the_newest():
    played = own("1 n 2H; 2 s 5C; 4 s cow", Recount(3, piles={"n": cards("2H 5H")}), call="animal")
    assert played.rulings == "4 win s 3"


def test_a_recount_of_the_centre():
    played = slapjack("1 n 2H; 4 s slap", Recount(3, centre=cards("2H ? 3D"), turn="n"), counting=True)
    assert (played.rulings, sum(played.counts)) == ("4 win s 3", 52)
    assert slapjack("1 n 2H; 4 s slap", Recount(3, centre=())).rulings == ""


def test_a_recount_closes_an_ask_whose_cards_have_gone():
    assert own(f"{PAIR}; 3 ? snap", Recount(5, draw={"n": 20})).state.ask == ("n", "s")
    assert own(f"{PAIR}; 3 ? snap", Recount(5, piles={"n": ()})).state.ask == ()


def test_a_recount_brings_back_a_player_and_the_game():
    played = own(f"{N_GOES_OUT}; 6 n 2H", Recount(5, draw={"n": 2}), hands=(1, 5))
    assert (played.rulings, played.counts, played.state.turn) == ("1.5 miscall n 1", (2, 3), "s")
    assert (
        brief(line.ruling for line in played.judgement.lines if isinstance(line, Retract))
        == "1.5 out n; 1.5 game_over s"
    )


def test_a_recount_after_the_end_changes_the_result_only_if_it_differs():
    assert own(N_GOES_OUT, Recount(5, draw={"s": 9}), hands=(1, 5)).rulings.endswith("1.5 game_over s")
    timed = "1 n JH; 70 tick"
    assert slapjack(timed, Recount(80, cards={"s": 30}), minutes=1).rulings == "61 game_over s"
    assert slapjack(timed, Recount(80, cards={"n": 30}), minutes=1).rulings == "80 game_over n"


def test_a_recount_can_put_a_player_out():
    assert own(PAIR, Recount(3, cards={"n": 0})).rulings == "3 out n; 3 game_over s"
    assert slapjack("", Recount(3, cards={"n": 0, "s": 0})).rulings == "3 out n; 3 out s; 3 game_over"
