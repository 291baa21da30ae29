"""P. Pauses, recounts and corrections."""

import pytest

from snapref.rules import Correction, Recount, Referee, Retract, give, taken_by, undo
from tests.rules.script import brief, cards, make, observations, own, slapjack

PAIR = "1 n 5H; 2 s 5C"
N_GOES_OUT = "1 n 5H; 1.5 n snap"


def test_claims_count_for_nothing_in_a_pause_but_flips_do():
    played = own("1 n 5H; 1.2 pause; 1.5 n snap; 2 s 5C; 2.5 n snap; 3 resume; 3.5 s snap")
    assert played.rulings == "3.5 win s 2"
    assert own(f"{PAIR}; 2.5 n snap; 2.51 pause; 2.52 s snap").rulings == "2.5 win n 2"


def test_each_reason_for_a_pause_ends_by_itself():
    both = "1 pause camera; 2 pause players; 3 resume camera"
    assert own(both).state.paused == ("players",)
    assert own(f"{both}; 4 pause camera; 5 resume").notices("paused", "resumed") == "1 paused; 5 resumed"


def test_a_pause_stops_the_clock_and_the_reminder():
    played = own("1 n 2H; 5 pause; 100 tick; 105 resume; 999 tick", minutes=1)
    assert (played.rulings, played.notices("waiting")) == ("161 game_over", "115 waiting")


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


def said(script, word, *arguments, ruling=0, **game):
    referee = Referee(make(**game), observations(script))
    referee.finish()
    referee.observe(word(referee, referee.rulings[ruling], *arguments, 99))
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
    assert brief(said(script, undo, ruling=ruling).rulings) == left


def test_undoing_the_end_undoes_its_cause():
    referee = said(N_GOES_OUT, undo, ruling=-1, hands=(1, 5))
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
    assert brief(said(script, give, "s", **game).rulings) == rulings


def test_giving_an_answered_race_changes_the_answer():
    assert brief(said(f"{PAIR}; 2.5 ? snap; 5 n answer", give, "s", ruling=1).rulings) == "2.5 ask ns; 5 win s 2"


def test_cards_taken_by_somebody_else_are_followed():
    referee = said("1 n 2H; 2 s JH; 2.5 s slap", taken_by, "n", game="slapjack", hands=(1, 5))
    assert (brief(referee.rulings), referee.state.cards, referee.state.turn) == ("2.5 win s 2", {"n": 2, "s": 4}, "n")
