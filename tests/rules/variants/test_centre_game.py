"""C. What Slapjack and single-pile Snap share."""

import pytest

from tests.rules.script import own, single, slapjack

PAIR = "1 n 5H; 2 s 5C"


def test_a_top_card_is_raced_for_once():
    assert single(f"{PAIR}; 2.5 n slap; 2.5 s slap; 5 n slap").rulings == "2.5 tie 0"
    assert single(f"{PAIR}; 2.5 n slap; 2.5 s slap; 5 n 9D; 5.5 s slap").rulings == "2.5 tie 0; 5.5 miscall s 1"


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
