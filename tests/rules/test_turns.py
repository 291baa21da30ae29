"""D. Turns."""

from tests.rules.script import cards, own, single, slapjack


def test_a_flip_out_of_turn_counts_and_the_turn_follows_it():
    played = own("1 e 2H", players=3)
    assert (played.notices("out_of_turn"), played.state.turn, played.rulings) == ("1 out_of_turn e", "s", "")
    assert played.state.piles["e"] == cards("2H")


def test_the_turn_passes_over_a_player_with_no_cards():
    assert slapjack("1 n 2H; 2 e 3H; 3 s 4H", hands=(1, 5, 5)).state.turn == "e"


def test_the_winner_leads_only_in_centre_games():
    assert own("1 n 2H; 2 e 2S; 2.5 n snap", players=3).state.turn == "s"
    assert single("1 n 2H; 2 e 2S; 2.5 n slap", players=3).state.turn == "n"


def test_a_flip_by_a_player_with_no_cards_is_ignored():
    played = slapjack("1 n 2H; 2 n JH; 2.5 e slap", hands=(1, 5, 5))
    assert (played.notices("no_cards"), played.rulings) == ("2 no_cards n", "2.5 miscall e 1")


def test_an_ignored_flip_leaves_an_ask_open():
    assert slapjack("1 n JH; 1.5 ? slap; 4 n 2H", hands=(1, 5)).state.ask == ("n", "s")
