"""C. Slapjack and single-pile Snap."""

import pytest

from tests.rules.script import own, single, slapjack

PAIR = "1 n 5H; 2 s 5C"


def flips(text, start=1):
    return "; ".join(f"{t} {'ns'[t % 2 == 0]} {card}" for t, card in enumerate(text.split(), start))


@pytest.mark.parametrize(
    ("pile", "rules", "kind"),
    [
        ("JH", {}, "jack"),
        ("JH 2C", {}, None),
        ("5H 5C", {}, None),
        ("5H 5C", {"doubles": True}, "double"),
        ("5H 2C 5D", {"doubles": True}, None),
        ("5H 2C 5D", {"sandwiches": True}, "sandwich"),
        ("5H ? 5D", {"sandwiches": True}, "sandwich"),
        ("5H 5C", {"sandwiches": True}, None),
        ("4H 6C", {"doubles": True, "match": "ten"}, None),
        ("AH", {"counting": True}, "count"),
        ("AH", {}, None),
        ("? 2H", {"counting": True}, "count"),
        ("2H " * 12 + "KH", {"counting": True}, "count"),
        ("2H " * 13 + "AH", {"counting": True}, "count"),
    ],
)
def test_what_matches_in_slapjack(pile, rules, kind):
    assert [match.kind for match in slapjack(flips(pile), **rules).state.matches] == [kind] * bool(kind)


def test_what_matches_on_a_single_pile():
    assert single(flips("4H 6C"), match="ten").state.match_stands
    assert not single(flips("JH")).state.match_stands
    assert not single(flips("AH 2C AD"), sandwiches=True, counting=True).state.match_stands


def test_named_leftovers_can_make_a_double_but_are_not_counted():
    assert slapjack("1 n 4S", players=3, centre="4H", doubles=True).state.match_stands
    assert slapjack("1 n AS", players=3, counting=True).state.match_stands


def test_the_count_goes_on_after_a_miscall_and_skips_a_card_that_lands_on_hands():
    assert slapjack("1 n 9S; 1.5 s slap; 3 s 2D", counting=True).state.counted == "2"
    assert slapjack("1 n JS; 1.5 s slap; 1.8 s 2D; 4 s 9D", counting=True).state.counted == "A"


def test_a_top_card_is_raced_for_once():
    assert single(f"{PAIR}; 2.5 n slap; 2.5 s slap; 5 n slap").rulings == "2.5 tie 0"
    assert single(f"{PAIR}; 2.5 n slap; 2.5 s slap; 5 n 9D; 5.5 s slap").rulings == "2.5 tie 0; 5.5 miscall s 1"


@pytest.mark.parametrize(
    ("claims", "rulings"),
    [
        ("3 n slap", ""),
        ("3 n snap", ""),
        ("3 n slap; 3.7 n snap", "3 win n 2"),
        ("3 n slap; 3.701 n snap", ""),
        ("2.3 n snap; 3 n slap", "3 win n 2"),
        ("2.299 n snap; 3 n slap", ""),
        ("3 n slap; 3.1 s snap", ""),
        ("3 n slap; 3.1 n cow", ""),
        ("3 n slap; 3.1 n snap pot", "3 win n 2"),
        ("3 n slap; 3.1 ? snap", "3 win n 2"),
        ("3 ? slap; 3.1 n snap", "3 ask ns"),
        ("3 n slap; 3.02 s slap; 3.1 n snap", "3 win n 2"),
        ("3 n slap; 3.05 s slap; 3.1 n snap; 3.75 s snap", "3 tie 0"),
        ("3 n slap; 3.02 s slap; 3.1 ? snap", "3 tie 0"),
        ("3 n 9D; 5 s slap", ""),
        ("3 n 9D; 5 s slap; 5.2 s snap", "5 miscall s 1"),
    ],
)
def test_a_slap_needs_the_word(claims, rulings):
    assert single(f"{PAIR}; {claims}", say_snap=True).rulings == rulings


def test_slapjack_needs_no_word_and_heeds_none():
    assert slapjack("1 n 2H; 1.5 s snap; 2 s JH; 2.3 s snap; 2.5 n slap").rulings == "2.5 win n 2"


@pytest.mark.parametrize(
    ("slaps", "rulings"),
    [
        ("2 s slap; 2.05 n slap", "2 ask ns"),
        ("2 s slap; 2.05 ? slap", "2 ask nes"),
        ("2 s slap; 2.01 n slap; 2.05 e bottom", "2 win e 2"),
        ("2 s slap; 2.051 e bottom", "2 win s 2"),
        ("2 s bottom; 2.01 e bottom; 2.02 n slap", "2 ask nes"),
        ("2 s bottom; 2.01 ? slap", "2 win s 2"),
        ("2 s slap; 2.01 ? bottom", "2 ask nes"),
    ],
)
def test_level_slaps(slaps, rulings):
    assert slapjack(f"1 n JH; {slaps}", players=3).rulings == rulings


def test_the_bottom_hand_wins_on_a_single_pile_too():
    assert single(f"{PAIR}; 3 n slap; 3.02 s bottom").rulings == "3 win s 2"


@pytest.mark.parametrize(
    ("script", "game", "rulings", "counts", "under"),
    [
        ("1 n 2H; 2 s slap", {"penalty": "underneath"}, "2 miscall s 1", (26, 25), 0),
        ("1 n 2H; 2 n slap; 4 s 3H; 5 n slap", {"penalty": "underneath"}, "2 miscall n 1; 5 miscall n 2", (22, 27), 1),
        ("1 n 2H; 2 e 3H; 3 n slap", {"penalty": "underneath", "players": 3}, "3 miscall n 2", (14, 18, 17), 0),
        ("1 s 2H; 2 s 3H; 3 s 4H; 4 n slap", {"penalty": "underneath", "hands": (1, 9)}, "4 miscall n 1", (0, 7), 0),
        ("1 n 2H; 2 n slap; 2.5 e slap", {"hands": (1, 5, 5)}, "2 miscall n 0; 2 out n; 2.5 miscall e 1", (0, 4, 5), 1),
    ],
)
def test_what_a_miscall_costs(script, game, rulings, counts, under):
    played = slapjack(script, **game)
    assert (played.rulings, played.counts, played.state.under) == (rulings, counts, under)


def test_face_down_cards_are_not_unread():
    played = slapjack("1 n 2H; 1.5 n slap; 2 s slap", doubles=True, sandwiches=True)
    assert played.rulings == "1.5 miscall n 1; 2 miscall s 1"


@pytest.mark.parametrize(
    ("pile", "rules", "doubt"),
    [
        ("?", {}, True),
        ("? 2H", {}, False),
        ("? 2H", {"doubles": True}, True),
        ("? 2H", {"sandwiches": True}, False),
        ("? 3H 2H", {"doubles": True}, False),
        ("? 3H 2H", {"sandwiches": True}, True),
    ],
)
def test_the_cards_that_slapjack_looks_at(pile, rules, doubt):
    assert slapjack(f"{flips(pile)}; 5 s slap", **rules).rulings == ("" if doubt else "5 miscall s 1")


def test_a_single_pile_looks_at_two_cards():
    assert single("1 n ?; 2 s 2H; 3 n slap").rulings == ""
    assert single("1 n ?; 2 s 2H; 3 n 3H; 4 n slap").rulings == "4 miscall n 1"


def test_hovering_earns_a_notice_between_flips_only():
    assert slapjack("1 n JH; 1.2 s hover; 1.5 s slap; 1.8 n hover").notices("hover") == "1.2 hover s"
    assert own("1 n JH; 1.2 s hover").notices("hover") == ""


def test_a_turnover_means_nothing_in_the_centre():
    assert single(f"{PAIR}; 2.2 n turnover; 3 n slap").rulings == "3 win n 2"


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        ("2 s 3H", "2 redeal 2"),
        ("2 s 3H; 2.5 n slap", "2 redeal 2"),
        ("2 s JH", ""),
        ("2 s JH; 9 n 4H", "9 redeal 2"),
        ("2 s ?; 9 n 4H", "9 redeal 2"),
        ("2 s JH; 3 ? slap; 9 n 4H; 9.5 s answer", "3 ask ns; 9 redeal 2"),
        ("2 s JH; 3 ? slap; 3.5 n 4H", "3 ask ns"),
        ("2 s JH; 3 ? slap; 6 ? answer", "3 ask ns; 6 redeal 2"),
        ("2 s JH; 3 n slap", "3 win n 2; 3 out s; 3 game_over n"),
    ],
)
def test_the_redeal(script, rulings):
    assert slapjack(f"1 n 2H; {script}", hands=(1, 1)).rulings == rulings


def test_the_flip_that_implies_a_redeal_counts_from_ace():
    played = slapjack("1 n 3H; 2 s JH; 9 s AH", hands=(1, 1), counting=True)
    assert (played.counts, played.state.centre_size, played.state.counted) == ((1, 0), 1, "A")


def test_there_is_no_turn_while_a_redeal_waits():
    assert slapjack("1 n 2H; 2 s JH", hands=(1, 1)).state.turn is None


def test_a_tie_or_a_miscall_can_bring_the_redeal():
    assert single(f"{PAIR}; 3 n slap; 3 s slap", hands=(1, 1)).rulings == "3 tie 0; 3 redeal 2"
    assert slapjack("1 n 2H; 2 s 3H; 3 s slap", hands=(1, 2)).rulings == "3 miscall s 1; 3 redeal 3"


def test_the_redeal_is_from_the_dealers_left_to_those_who_are_in():
    played = slapjack("1 e 2H; 1.5 e slap; 3 n 3H; 4 s 4H", hands=(1, 1, 1), dealer="n")
    assert (played.rulings.split("; ")[-1], played.counts, played.state.turn) == ("4 redeal 3", (1, 0, 2), "n")
