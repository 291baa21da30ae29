"""O. Snap with own piles."""

import pytest

from tests.rules.script import cards, own

ALIKE_POTS = "1 n 2H; 2 n 5H; 2.5 n snap; 4 e 5C; 5 s 5D; 5.5 n snap; 5.5 e snap"


def left_on_table(played):
    return "".join(player for player, pile in played.state.piles.items() if pile)


def dry_flips(count, start=1):
    return "; ".join(f"{t} {'n 2H' if t % 2 else 's 3H'}" for t in range(start, start + count))


def test_of_two_pairs_the_newest_pile_with_a_partner_is_won():
    assert left_on_table(own("1 n 5H; 2 e 9C; 3 s 9D; 4 w 5S; 4.5 n snap", players=4)) == "es"
    assert left_on_table(own("1 n 5H; 2 e 5C; 3 s 5D; 4 w 8S; 4.5 n snap", players=4)) == "nw"


def test_the_second_pair_can_be_claimed_once_the_race_is_over():
    played = own("1 n 5H; 2 e 9C; 3 s 9D; 4 w 5S; 4.5 n snap; 5.5 e snap; 5.6 s snap", players=4)
    assert played.rulings == "4.5 win n 2; 5.6 win s 2"


def test_a_pot_match_takes_the_newest_pile_and_the_oldest_pot_that_it_matches():
    made = "1 n 2H; 2 n 5H; 2.5 n snap; 4 n 9C; 4.5 n snap"
    played = own(f"{made}; 6 e 5C; 7 s 9S; 7.5 e snap pot", players=3)
    assert (played.state.pots, left_on_table(played)) == ((cards("2H 5H"),), "e")


def test_of_two_pots_alike_the_oldest_goes_with_the_pile():
    assert own(f"{ALIKE_POTS}; 8 n 5S; 8.5 n snap pot", players=3).state.pots == (cards("5C 5D"),)


def test_pots_that_match_only_each_other_are_won_one_at_a_time():
    played = own(f"{ALIKE_POTS}; 8 n snap; 9 n snap pot", players=3)
    assert (played.rulings.split("; ")[-1], played.state.pots) == ("9 win n 2", (cards("5C 5D"),))


def test_a_tie_for_pots_alone_moves_nothing():
    played = own(f"{ALIKE_POTS}; 9 n snap pot; 9 s snap pot", players=3)
    assert (played.rulings.split("; ")[-1], len(played.state.pots)) == ("9 tie 0", 2)


def test_a_tie_for_a_pot_adds_to_it_and_keeps_its_age():
    played = own("1 n 5H; 1.5 n snap; 3 n 9C; 3.5 n snap; 5 s 2C; 6 s 5C; 7 n snap pot; 7 s snap pot")
    assert (played.rulings.split("; ")[-1], played.state.pots) == ("7 tie 3", (cards("5H 2C 5C"), cards("9C")))


@pytest.mark.parametrize("words", ["snap pool", "snap  pot!", "snap, pot"])
def test_other_ways_to_say_snap_pot(words):
    assert own(f"1 n 5H; 1.5 n snap; 4 s 5C; 4.5 s {words}").rulings.endswith("4.5 win s 2")


def test_snap_pot_with_no_match_is_a_miscall():
    assert own("1 n 5H; 1.5 n snap pot").rulings == "1.5 miscall n 1"


def test_in_a_tie_the_later_pile_goes_on_top():
    assert own("1 n 3H; 2 s 7C; 3 n 7H; 3.5 n snap; 3.5 s snap").state.pots == (cards("7C 3H 7H"),)


def test_a_card_that_landed_in_the_race_goes_with_its_pile():
    asked = "1 n 7H; 2 s 7C; 2.5 ? snap"
    assert own(f"{asked}; 2.8 s 9D; 6 ? answer").state.pots == (cards("7H 7C 9D"),)
    assert own(f"{asked}; 2.8 n 9D; 6 ? answer").state.pots == (cards("7H 9D 7C"),)


@pytest.mark.parametrize(
    ("call", "fitting", "other"),
    [
        ("animal", ["cat"], ["cow", "meow", "snap", "snap pot"]),
        ("noise", ["meow"], ["moo", "cat", "meow moo", "snap"]),
        ("both_noises", ["meow moo", "moo meow"], ["meow", "meow woof", "snap pot"]),
    ],
)
def test_menagerie(call, fitting, other):
    pair = "1 n 5H; 2 e 9C; 3 s 5D"
    for words in fitting:
        assert own(f"{pair}; 3.5 e {words}", players=3, call=call).rulings == "3.5 win e 2"
    for words in other:
        played = own(f"{pair}; 3.5 e {words}", players=3, call=call)
        assert (played.rulings, played.notices("open")) == ("", "3.5 open e")


def test_menagerie_keeps_miscalls_and_snap_pot():
    played = own("1 n 5H; 1.5 n cow; 4 s 5C; 4.3 s dog; 4.5 n snap pot", call="animal")
    assert played.rulings == "1.5 miscall n 1; 4.5 win n 2"


@pytest.mark.parametrize(
    ("one", "other", "matches"),
    [
        ("AH", "9C", True),
        ("5H", "5C", True),
        ("4H", "4C", False),
        ("10H", "10C", False),
        ("10H", "AC", False),
        ("JH", "JC", False),
    ],
)
def test_match_ten(one, other, matches):
    assert own(f"1 n {one}; 2 s {other}", match="ten").state.match_stands == matches


def test_match_ten_holds_for_pots():
    assert own("1 n 3H; 1.5 n snap; 4 s 7C; 4.5 n snap pot", match="ten").rulings.endswith("4.5 win n 2")


def test_an_unread_top_of_a_pot_is_doubt():
    played = own("1 n 7H; 2 s 7C; 2.5 ? snap; 2.8 s ?; 6 ? answer; 8 n 2H; 9 n snap")
    assert played.notices("unsure") == "9 unsure n"


def test_an_unread_pile_does_not_spoil_a_pair():
    assert own("1 n 5H; 2 e ?; 3 s 5C; 3.5 e snap", players=3).rulings == "3.5 win e 2"


def test_a_flip_from_an_empty_deck_implies_a_turnover():
    state = own("1 n 2H; 2 n 3H; 3 n 2H", hands=(2, 5)).state
    assert (state.draw["n"], state.piles["n"]) == (1, cards("2H"))


def test_a_turnover_goes_under_what_is_left_of_the_deck():
    assert own("1 n 2H; 2 n turnover", hands=(3, 5)).state.draw["n"] == 3


@pytest.mark.parametrize(
    ("rule", "script", "notices"),
    [
        ("at_once", "1 n 2H; 2 s 3H", "1 turn_over n"),
        ("at_once", "1 s 2S; 2 n 2H; 3 s 3H", "3 turn_over n"),
        ("at_once", "1 n 2H; 1.5 n turnover", "1 turn_over n"),
        ("on_turn", "1 n 2H; 2 s 3H; 3 n turnover", "2 turn_over n"),
        ("on_turn", "1 n 2H; 2 s 2S", ""),
        ("on_turn", "1 n 2H; 1.5 n turnover", "1.5 early_turnover n"),
    ],
)
def test_when_the_referee_asks_for_a_turnover(rule, script, notices):
    assert own(script, hands=(1, 5), turn_over=rule).notices("turn_over", "early_turnover") == notices


def test_decks_that_go_round_are_shuffled_twice_and_then_counted():
    played = own(dry_flips(16), deck=5)
    assert (played.notices("shuffle"), played.rulings) == ("5 shuffle; 10 shuffle", "15 game_over n")
    assert own(dry_flips(12), deck=4).rulings == "12 game_over"


def test_a_match_left_standing_starts_the_dry_count_again():
    assert own(f"{dry_flips(11)}; 12 s 2S; {dry_flips(12, start=14)}", deck=4).rulings == "25 game_over"
