"""L, O8, O9 and E. Last chances and the end."""

import pytest

from tests.rules.script import own, single, slapjack

N_IS_EMPTIED = "1 n 5H; 2 e 5C; 2.5 e snap"
N_MISCALLS = "1 n 5H; 1.5 n snap"


def after(played, rulings):
    return "; ".join(played.rulings.split("; ")[rulings:])


def test_without_last_chance_an_empty_player_is_out_at_once():
    assert own(N_IS_EMPTIED, hands=(1, 5, 5)).rulings == "2.5 win e 2; 2.5 out n"


def test_a_face_up_pile_keeps_a_player_in():
    assert own("1 n 5H; 2 e 6C; 3 s 6D; 3.5 s snap", hands=(1, 5, 5)).rulings == "3.5 win s 2"


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        ("5 s 9D; 6 n snap", "6 miscall n 0; 6 out n"),
        ("5 s 9D; 6 s snap", "6 miscall s 1"),
        ("5 s 9D; 6 e 9C; 9 s 2D", ""),
        ("5 s 9D; 6 e 9C; 7 ? snap; 9 s answer", "7 ask nes; 9 win s 2; 9 out n"),
        (
            "5 s 9D; 6 e 9C; 7 n snap; 7 e snap; 9 s 2D; 10 e 2C; 11 ? snap; 13 ? answer",
            "7 tie 2; 11 ask nes; 13 tie 2; 13 out n",
        ),
    ],
)
def test_what_ends_a_last_chance(script, rulings):
    assert after(own(f"{N_IS_EMPTIED}; {script}", hands=(1, 5, 5), last_chance=True), 1) == rulings


def test_the_tie_that_took_the_last_card_does_not_count():
    ties = "1 n 5H; 2 e 5C; 3 e snap; 3 s snap; 5 s 9D; 6 e 9C; 7 e snap; 7 s snap"
    assert own(ties, hands=(1, 5, 5), last_chance=True).state.last_chance == ("n",)


def test_a_new_chance_counts_its_ties_afresh():
    first = "1 n 5H; 2 s 5C; 3 n slap; 3 s slap; 5 s 9D"
    played = single(f"{first}; 7 s 9C; 8 n slap; 8 s slap", hands=(1, 9))
    assert after(played, 1) == "8 tie 0; 8 out n; 8 game_over s"
    won_back = f"{first}; 6 s 9C; 6.5 n slap; 8 n 2H; 9 n 3H; 10 n 4H; 11 n 4S; 12 n slap; 12 s slap"
    assert single(won_back, hands=(1, 9)).state.last_chance == ("n",)


def test_a_penalty_card_ends_a_last_chance():
    played = slapjack("1 n 2H; 1.5 s slap; 3 s JH; 3.5 s slap", hands=(1, 5))
    assert (played.rulings, played.state.last_chance) == ("1.5 miscall s 1; 3.5 win s 2", ())


def test_the_miscall_that_took_the_last_card_does_not_count():
    played = slapjack("1 s 2H; 1.5 n slap; 3 s 3H; 3.5 n slap", hands=(1, 5))
    assert played.rulings == "1.5 miscall n 1; 3.5 miscall n 0; 3.5 out n; 3.5 game_over s"


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        ("2 e JD; 3.999 s 4D", ""),
        ("2 e JD; 4 s 4D", "4 out n"),
        ("2 e JD; 3.5 s JC; 5 e 4D", ""),
        ("2 e JD; 2.5 ? slap; 9 s 4D", "2.5 ask nes"),
        ("2 e JD; 2.5 pause; 8 resume; 9 s 4D", ""),
    ],
)
def test_letting_a_match_go_by(script, rulings):
    assert slapjack(f"1 n 2S; {script}", hands=(1, 5, 5)).rulings == rulings


def test_covering_with_a_last_card_only_starts_a_chance():
    played = slapjack("1 n JS; 4 e 4D", hands=(1, 1, 5))
    assert (played.rulings, played.state.last_chance) == ("4 out n", ("e",))


def test_the_last_one_in_wins_even_with_no_cards():
    assert slapjack("1 n JS; 4 s 4D", hands=(1, 1)).rulings == "4 out n; 4 game_over s"


def test_outs_come_before_a_redeal():
    assert slapjack("1 n 2S; 2 e JD; 2.5 s 3D; 3 s JC; 6 e 4D", hands=(1, 2, 2)).rulings.startswith(
        "6 out n; 6 out s; 6 game"
    )
    assert slapjack("1 n 2S; 2 e 3D; 3 e slap; 5 s 4D", hands=(1, 1, 1)).rulings == "3 miscall e 0; 3 out e; 5 redeal 3"


def test_with_no_pot_a_last_chance_ends_with_the_game():
    played = own("1 n 5H; 2 s 5C; 2.5 s snap", hands=(1, 5), last_chance=True)
    assert played.rulings == "2.5 win s 2; 2.5 out n; 2.5 game_over s"


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        ("3 s 2C; 4 s 3C", ""),
        ("3 s 2C; 4 n turnover", ""),
        ("3 s 2C; 4 s 3C; 5 s turnover", "5 out n; 5 game_over s"),
        ("3 s 2C; 4 s 3C; 5 s 5C; 5.5 n snap pot", "5 out n; 5 game_over s"),
        ("3 s 5C; 3.5 s snap pot", "3.5 win s 2; 3.5 out n; 3.5 game_over s"),
        ("3 s 2C; 4 s 5C; 4.5 n snap pot", "4.5 win n 3; 4.5 out s; 4.5 game_over n"),
        ("3 s 2C; 4 s 3C; 4.5 s snap", "4.5 miscall s 2; 4.5 out n; 4.5 out s; 4.5 game_over"),
    ],
)
def test_a_pot_keeps_the_chance_alive_against_the_last_holder(script, rulings):
    assert after(own(f"{N_MISCALLS}; {script}", hands=(1, 2), last_chance=True), 1) == rulings


def test_a_turnover_ends_no_chance_while_two_hold_cards():
    assert after(own(f"{N_MISCALLS}; 3 e 2C; 4 e turnover", hands=(1, 1, 5), last_chance=True), 1) == ""


def test_outs_are_in_seat_order_whatever_their_cause():
    played = own("1 s 9H; 1.5 s snap; 3 n 5H; 4 e 5C; 4.5 e snap", hands=(1, 5, 1), last_chance=True)
    assert (after(played, 1), played.state.last_chance) == ("4.5 win e 2; 4.5 out s", ("n",))
    played = own("1 s 5D; 1.5 s snap; 3 n 5H; 4.5 e snap pot", hands=(1, 5, 1), last_chance=True)
    assert after(played, 1) == "4.5 win e 2; 4.5 out n; 4.5 out s; 4.5 game_over e"


@pytest.mark.parametrize(
    ("script", "rulings"),
    [
        ("60.999 tick", ""),
        ("61 tick", "61 game_over s"),
        ("61 n slap", "61 game_over s"),
        ("90 s 2H; 91 s 3H", "61 game_over s"),
        ("30 s 2H; 61 tick", "61 game_over"),
        ("60.99 n slap; 61.01 s slap", "60.99 win n 1; 61 game_over"),
        ("60 ? slap; 62 n answer", "60 ask ns; 61 game_over s"),
    ],
)
def test_the_time_limit(script, rulings):
    assert slapjack(f"1 n JH; {script}", minutes=1).rulings == rulings


def test_the_clock_starts_at_the_first_flip():
    assert own("100 tick", minutes=0.5).rulings == ""
    state = own("100 n 2H; 110 tick", minutes=0.5).state
    assert (state.ends_at, state.seconds_left) == (130, 20)


def test_at_the_time_limit_a_face_up_pile_counts_and_a_pot_does_not():
    assert own("1 n 2H; 2 n 3H; 3 s 4H; 3.5 s snap; 99 tick", minutes=1).rulings.endswith("61 game_over n")


def test_nothing_counts_after_the_end():
    played = own(f"{N_MISCALLS}; 3 s 5C; 3.5 s snap pot; 99 tick", hands=(1, 5), minutes=1)
    assert (after(played, 2), played.counts, played.state.turn) == ("1.5 game_over s", (0, 5), None)
