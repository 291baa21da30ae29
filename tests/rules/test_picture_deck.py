import pytest

from snapref.formats.log import parse_log, to_json
from snapref.messages import in_english
from snapref.rules import Card, Correction, Pack, Recount, RuleError
from tests.rules.script import make, own, single, slapjack

NOTICED = Pack(0.5, cards="pictures", source="seen")
WON = "1 n P1; 2 s P2; 3 n P2; 4 s snap"


def test_a_picture_is_written_by_its_number():
    assert str(Card.parse(" p7 ")) == "P7"
    for text in ("P0", "P7S", "P", "P123456"):
        with pytest.raises(RuleError):
            Card.parse(text)


def test_the_same_picture_matches_however_many_copies_there_are():
    played = single("; ".join(f"{t} {'sn'[t % 2]} P1" for t in range(1, 8)) + "; 8 s slap", cards="pictures", deck=36)
    assert (played.rulings, played.counts) == ("8 win s 7", (14, 22))
    assert in_english(played.judgement.rulings[0]).reason.startswith("Two of the same picture in a row!")


def test_other_pictures_are_a_miscall_and_an_unread_one_is_free():
    assert own("1 n P1; 2 s P11; 3 n snap", cards="pictures").rulings == "3 miscall n 1"
    assert own("1 n P1; 2 s ?; 3 n snap", cards="pictures").rulings == ""


def test_with_no_size_races_are_ruled_and_counts_follow():
    unknown = own(WON, NOTICED)
    assert (unknown.rulings, unknown.counts, unknown.state.pictures) == ("4 win s", (None, None), True)
    assert own(WON, NOTICED, Pack(9, size=24)).counts == own(WON, deck=24).counts == (10, 14)
    assert own(WON, NOTICED, deck=24).counts == (10, 14)


def test_a_size_can_be_put_right_or_undone():
    assert own(WON, NOTICED, Pack(8, size=4), Pack(9, size=24)).state.over is False
    assert own(WON, NOTICED, Pack(8, size=4, id="x"), Correction(9, ("x",), cancel=True)).counts == (None, None)
    assert own(WON, NOTICED, Recount(9, cards={"n": 7, "s": 9})).counts == (7, 9)


def test_nobody_goes_out_of_a_deck_that_may_be_larger():
    script = "; ".join(f"{t} {'sn'[t % 2]} P{t % 7 + 1}" for t in range(1, 81))
    assert single(script, NOTICED).rulings == ""
    assert single(script, NOTICED, Pack(90, size=100)).counts == (10, 10)


def test_two_players_who_run_out_show_the_size():
    flips = "; ".join(f"{t} {'sn'[t % 2]} P{t}" for t in range(1, 9))
    assert own(f"{flips}; 9 n turnover", NOTICED).counts == (None, None)
    assert own(f"{flips}; 9 n turnover; 10 s turnover", NOTICED).counts == (4, 4)
    assert own(f"{flips}; 4.5 n turnover; 10 s turnover", NOTICED).counts == (None, None)


def test_a_time_limit_ends_a_game_of_unknown_size():
    played = own(f"{WON}; 70 tick", NOTICED, minutes=1)
    assert in_english(played.judgement.rulings[-1]).reason.endswith("s has the most cards, and wins!")


def test_slapjack_is_for_the_picture_that_was_shown():
    shown, script = Pack(1.1, slap=Card("P1")), "1 n P1; 1.5 s slap; 2 s P2; 3 n slap; 6 n P1; 7 s slap"
    assert slapjack(script, NOTICED, shown, deck=20).rulings == "3 miscall n 1; 7 win s 3"
    assert slapjack(script, NOTICED, deck=20).rulings == ""


@pytest.mark.parametrize("size", [20, 21, 22])
def test_slapjack_leftovers_follow_the_size(size):
    late, known = (slapjack("1 n P1", *more, players=3, **rules) for more, rules in [
        ((NOTICED, Pack(2, size=size)), {}), ((), {"deck": size})])  # fmt: skip
    assert (late.counts, late.state.centre) == (known.counts, known.state.centre)


@pytest.mark.parametrize("game", [{"match": "ten"}, {"game": "slapjack", "counting": True}, {"game": "ratscrew"}])
def test_a_game_of_numbers_refuses_pictures(game):
    with pytest.raises(RuleError, match="needs cards with numbers"):
        make(cards="pictures", **game)


def test_the_log_keeps_it_all():
    lines = slapjack("1 n P1", NOTICED, Pack(2, slap=Card("P1")), Pack(3, size=30)).judgement.lines
    log = parse_log("\n".join(map(to_json, lines)), "log")[0]
    assert [each for each in lines if isinstance(each, Pack)] == [each for each in log.lines if isinstance(each, Pack)]
