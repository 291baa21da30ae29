"""M. A game joined midway."""

from snapref.rules import Code, Recount
from tests.rules.script import cards, own, slapjack


def test_midway_races_are_ruled_with_no_counts_and_no_end():
    played = slapjack("1 s JH; 1.5 n slap; 3 n 2H; 3.5 s slap; 999 tick", mid_game=True, deck=2, minutes=1)
    assert (played.rulings, played.counts, played.state.over) == ("1.5 win n; 3.5 miscall s 1", (None, None), False)
    assert played.notices("out_of_turn") == ""


def test_midway_what_was_not_seen_is_doubt():
    assert own("1 n 5H; 1.5 n snap", mid_game=True).rulings == ""
    assert own("1 n 5H; 2 s 6H; 2.5 n snap pot", mid_game=True).rulings == ""
    assert own("1 n 5H; 2 s 6H; 2.5 n snap", mid_game=True).rulings == "2.5 miscall n"
    assert slapjack("1 n 5H; 1.5 n slap", mid_game=True, counting=True).rulings == ""


def test_midway_a_match_that_is_already_there_can_be_won():
    seen = Recount(0, piles={"n": cards("5H"), "s": cards("5C")})
    assert own("0.5 s snap", seen, mid_game=True).rulings == "0.5 win s"
    assert slapjack("0.5 s slap", Recount(0, centre=cards("JH")), mid_game=True).rulings == "0.5 win s"


def test_midway_no_count_is_said_to_differ_from_the_table():
    seen = Recount(0, centre=cards("JH"), source="seen")
    for midway, code in (True, Code.TABLE_SEEN), (False, Code.RECOUNT_SEEN):
        assert [each.why.code for each in slapjack("1 tick", seen, mid_game=midway).judgement.notices] == [code]
