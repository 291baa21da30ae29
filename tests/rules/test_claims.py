"""R and H1. Claims, races and handicaps."""

import pytest

from snapref.messages import in_english
from snapref.rules import Correction, Recount
from tests.rules.script import cards, own, single, slapjack

PAIR = "1 n 5H; 2 s 5C"
NO_PAIR = "1 n 5H; 2 s 6C"
POT_MATCH = "1 n 5H; 1.5 n snap; 4 s 5C"
POT_MADE = "1.5 miscall n 1"


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        pytest.param(f"0.9 n snap; {PAIR}", "", id="R1 before the first flip, even in the air"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 4 n snap", "2.5 ask ns", id="R1 while an ask is open"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.6 n 7H; 2.7 s 7S; 3.5 s snap", "2.5 win n 2", id="R1 within the race"),
        pytest.param(
            f"{PAIR}; 2.5 n snap; 2.6 n 7H; 2.7 s 7S; 3.501 s snap", "2.5 win n 2; 3.501 win s 2", id="R1 just after"
        ),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.55 s snap", "2.5 tie 2", id="R2 within includes the limit"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.5504 s snap", "2.5 tie 2", id="R2 whole milliseconds"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.52 n snap", "2.5 win n 2", id="R2 nobody is level with themselves"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.52 ? snap", "2.5 tie 2", id="R2 unknown is another player"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 2.52 ? snap", "2.5 tie 2", id="R2 two unknowns"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.52 s cow", "2.5 win n 2", id="R2 wrong words are not level"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.52 s snap pot", "2.5 tie 2", id="R2 other words for the same match"),
        pytest.param(f"{PAIR}; 2.5 n snap; 2.51 n 9D; 2.52 s snap", "2.5 tie 2", id="R2 on the table as it stood"),
        pytest.param(f"{PAIR}; 2.5 n slap", "", id="a slap is no claim on own piles"),
        pytest.param(
            f"{POT_MATCH}; 4.4 s snap; 4.41 s snap pot", f"{POT_MADE}; 4.41 win s 2", id="R3 open to them too"
        ),
        pytest.param(f"{PAIR}; 3 n 8D; 4 s snap", "", id="R4 at the limit"),
        pytest.param(f"{PAIR}; 3 n 8D; 4.001 s snap", "4.001 miscall s 1", id="R4 past it"),
        pytest.param(f"{PAIR}; 3 n 8D; 3.4 s 9D; 3.9 s snap", "", id="R4 two flips back"),
        pytest.param(f"{PAIR}; 3 n turnover; 3.5 s snap", "", id="R4 after a turnover"),
        pytest.param(f"{PAIR}; 3 n 8D; 3.9 s snap; 4 s 8S", "", id="R4 comes before R6"),
        pytest.param(
            f"{PAIR}; 2.5 n snap; 9 s snap; 10 n 2H; 11 s snap", "2.5 win n 2; 11 miscall s 0", id="R5 after a race"
        ),
        pytest.param(f"{NO_PAIR}; 3 n snap; 4 s snap", "3 miscall n 1; 4 miscall s 1", id="R8 several on one flip"),
        pytest.param(f"{NO_PAIR}; 3 n snap; 4.001 s snap", "3 miscall n 1", id="R5 after the first miscall"),
        pytest.param(f"{NO_PAIR}; 3 n snap; 3.5 n 9D; 4 n snap", "3 miscall n 1", id="R5 own miscall, across a flip"),
        pytest.param(
            f"{NO_PAIR}; 3 n snap; 3.5 n 9D; 4.001 n snap", "3 miscall n 1; 4.001 miscall n 1", id="R5 just after"
        ),
        pytest.param(
            f"{NO_PAIR}; 3 n snap; 3.3 n 6D; 3.5 n snap", "3 miscall n 1; 3.5 win n 2", id="R2 comes before R5"
        ),
        pytest.param(f"{NO_PAIR}; 3 n snap; 4.9 s snap; 5 n 6D", "3 miscall n 1", id="R5 comes before R6"),
        pytest.param("1 n 5H; 1.8 n snap; 2 s 5C", "2 win n 2", id="R6 at the limit"),
        pytest.param("1 n 5H; 1.799 n snap; 2 s 6C", "1.799 miscall n 1", id="R6 past it"),
        pytest.param("1 n 5H; 2 n snap; 2 s 5C", "2 win n 2", id="R6 at the same time but listed first"),
        pytest.param("1 n 5H; 1.9 s snap; 2 s 6C", "2 miscall s 1", id="R6 may end in a miscall"),
        pytest.param("1 n 5H; 1.81 n snap; 1.99 s snap; 2 s 5C", "2 tie 2", id="R6 early calls are level"),
        pytest.param("1 n 5H; 1.85 n snap; 2 s 5C; 2.05 s snap", "2 tie 2", id="R6 level from the flip's time"),
        pytest.param("1 n 5H; 1.9 ? snap; 2 s 5C", "2 ask ns", id="R6 comes before R7"),
        pytest.param("1 n 5H; 1.9 n snap; 2 s 6C; 2.2 n 6D", "2.2 win n 3", id="R6 twice"),
        pytest.param("1 n ?; 2 s ?; 2.5 n snap", "", id="R7 unread cards match nothing"),
        pytest.param("1 n ?; 2 s 6C; 3 n 7C; 3.5 n snap", "3.5 miscall n 2", id="R7 a buried unread card is no doubt"),
        pytest.param("1 n 5?; 2 s 5C; 2.5 n snap", "2.5 win n 2", id="R7 the rank is enough"),
        pytest.param(f"{PAIR}; 2.5 n snap; 3.5 n 9D; 5 s snap", "2.5 win n 2", id="R9 is not the next flip of R5"),
        pytest.param(f"{PAIR}; 2.5 n snap; 3.501 n 9D; 5 s snap", "2.5 win n 2; 5 miscall s 0", id="R9 just after"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 3 n 9D; 6 s answer", "2.5 ask ns; 6 win s 3", id="R9 leaves an ask open"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 4 n 9D; 6 s answer", "2.5 ask ns", id="R10 the next flip closes it"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 4 n turnover; 6 s answer", "2.5 ask ns; 6 win s 2", id="R10 no turnover"),
        pytest.param(f"{PAIR}; 3 s answer", "", id="R10 an answer with no ask"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 5 s answer; 6 n answer", "2.5 ask ns; 5 win s 2", id="R10 answered once"),
        pytest.param(f"{PAIR}; 2.5 ? snap; 5 s answer; 7 n snap", "2.5 ask ns; 5 win s 2", id="R5 after an answer"),
    ],
)
def test_claims_on_own_piles(script, rulings):
    assert own(script).rulings == rulings


def test_a_player_who_is_out_neither_claims_nor_is_level_nor_is_named():
    start = "1 n 5H; 1.5 n snap; 3 e 7H; 4 s 7S"
    gone = "1.5 miscall n 1; 1.5 out n"
    assert own(f"{start}; 4.4 n snap; 4.5 e snap; 4.5 n snap", hands=(1, 5, 5)).rulings == f"{gone}; 4.5 win e 2"
    played = own(f"{start}; 4.5 ? snap; 6 n answer", hands=(1, 5, 5))
    assert (played.rulings, played.state.ask) == (f"{gone}; 4.5 ask es", ("e", "s"))


def test_claims_for_different_matches_are_not_level():
    played = own("1 n 5H; 1.5 n snap; 3 e 5S; 4 s 5C; 4.5 n snap; 4.5 e snap pot", players=3)
    assert played.rulings == "1.5 miscall n 1; 4.5 win n 2"


def test_each_claim_that_costs_nothing_gets_its_notice():
    assert own(f"{PAIR}; 2.5 n cow").notices("open") == "2.5 open n"
    assert own(f"{PAIR}; 3 n 8D; 3.3 s snap").notices("late") == "3.3 late s"
    assert own(f"{NO_PAIR}; 3 ? snap; 4 n ?; 5 s snap").notices("unsure") == "3 unsure; 5 unsure s"


def test_the_windows_are_settings():
    assert own(f"{PAIR}; 2.5 n snap; 2.6 s snap", tie_ms=100).rulings == "2.5 tie 2"
    assert own(f"{PAIR}; 2.5 n snap; 2.501 s snap", tie_ms=0).rulings == "2.5 win n 2"
    assert own(f"{PAIR}; 3 n 8D; 3.3 s snap", late_ms=200).rulings == "3.3 miscall s 1"
    assert own("1 n 5H; 1.6 n snap; 2 s 5C", early_ms=400).rulings == "2 win n 2"
    assert own(f"{NO_PAIR}; 3 n snap; 3.6 s snap", race_ms=500).rulings == "3 miscall n 1"


def test_only_snap_forgives_a_late_claim_and_only_own_piles_an_early_one():
    assert single(f"{PAIR}; 3 n 8D; 3.3 s slap").rulings == ""
    assert slapjack("1 n JH; 2 s 8D; 2.1 n slap").rulings == "2.1 miscall n 1"
    assert single("1 n 5H; 1.9 s slap; 2 s 5C").rulings == "1.9 miscall s 1"


def test_a_flip_that_is_ignored_makes_no_call_early():
    script = "1 n 5H; 1.5 n snap; 3 e 7H; 3.9 e snap; 4 n 7S"
    assert own(script, hands=(1, 5, 5)).rulings.endswith("3.9 miscall e 1")
    assert own(script, Recount(3.95, draw={"n": 3}), hands=(1, 5, 5)).rulings.endswith("4 win e 2")


def test_an_early_call_lapses_if_its_flip_does_not_count():
    played = own("1 n 5H; 1.9 n snap; 2 e 5C; 5 s 5D", Recount(1.95, cards={"e": 0}), players=3)
    assert played.rulings == "1.95 out e"


def test_naming_an_unread_card_judges_the_claim_again():
    named = Correction(9, (2,), card=cards("5C")[0])
    assert own("1 n 5H; 2 s ?; 2.5 n snap", named).rulings == "2.5 win n 2"
    assert own("1 n 6H; 2 s ?; 2.5 n snap", named).rulings == "2.5 miscall n 1"


def test_a_flip_in_a_centre_race_lands_on_hands():
    assert slapjack("1 n JH; 1.5 s slap; 2.5 s 3D").state.centre == ()
    assert slapjack("1 n JH; 1.5 s slap; 2.501 s 3D").state.centre == cards("3D")
    assert slapjack("1 n JH; 1.5 ? slap; 2 s 3D; 5 s answer").rulings == "1.5 ask ns; 5 win s 1"


@pytest.mark.parametrize(
    ("calls", "rulings"),
    [
        ("3 n snap", "3 win n 2"),
        ("3 n snap; 3.349 s snap", "3 win s 2"),
        ("3 n snap; 3.35 s snap", "3 tie 2"),
        ("3 n snap; 3.45 s snap", "3 tie 2"),
        ("3 n snap; 3.451 s snap", "3 win n 2"),
        ("3 s snap; 3.01 n snap", "3 win s 2"),
        ("3 n snap; 3.2 ? snap", "3 ask ns"),
    ],
)
def test_a_handicap_decides_who_was_first(calls, rulings):
    assert own(f"{PAIR}; {calls}", handicap_ms={"n": 400}).rulings == rulings


def test_a_handicap_is_in_the_reason_and_not_in_the_reaction_time():
    [win] = own(f"{PAIR}; 3 n snap; 3.2 s snap", handicap_ms={"n": 500, "s": 100}).judgement.rulings
    assert "head start of 400 ms on n" in in_english(win).reason
    assert win.reaction_ms == 1200


def test_a_handicap_makes_no_claim_late():
    assert slapjack("1 n JH; 1.5 n slap; 1.6 s 2H", handicap_ms={"n": 400}).rulings == "1.5 win n 1"


def test_a_long_handicap_lengthens_the_race():
    assert slapjack("1 n JH; 1.5 n slap; 2.6 s 2H; 2.8 s slap", handicap_ms={"n": 1500}).rulings == "1.5 win s 1"


def test_landing_first_does_not_beat_a_handicap():
    assert slapjack("1 n JH; 1.5 n bottom; 1.52 s slap", handicap_ms={"n": 400}).rulings == "1.5 win s 1"
    assert slapjack("1 n JH; 1.5 n bottom; 1.9 s slap", handicap_ms={"n": 400}).rulings == "1.5 ask ns"
