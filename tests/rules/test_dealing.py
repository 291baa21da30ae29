"""D. Dealing and turns."""

import pytest

from snapref.messages import sentence
from snapref.rules import Card, Game, RuleError, Rules, draw_for_dealer
from tests.rules.script import cards, make, own, single, slapjack


@pytest.mark.parametrize(
    ("played", "counts", "centre", "turn"),
    [
        (own("", players=3), (18, 17, 17), 0, "n"),
        (own("", players=3, dealer="n"), (17, 18, 17), 0, "e"),
        (own("", players=3, dealer="e", deck=50), (17, 16, 17), 0, "s"),
        (own("", players=3, match="ten"), (14, 13, 13), 0, "n"),
        (own("", match="ten", deck=36), (18, 18), 0, "n"),
        (single("", players=3), (18, 17, 17), 0, "n"),
        (slapjack("", players=3), (17, 17, 17), 1, "n"),
        (slapjack("", players=3, deck=56), (18, 18, 18), 2, "n"),
        (slapjack("", match="ten"), (26, 26), 0, "n"),
        (slapjack("", hands=(3, 2, 1)), (3, 2, 1), 0, "n"),
        (slapjack("", hands=(3, 2), centre="4H 5H"), (3, 2), 2, "n"),
        (slapjack("", hands=(0, 2, 1)), (0, 2, 1), 0, "e"),
    ],
)
def test_the_deal(played, counts, centre, turn):
    assert (played.counts, played.state.centre_size, played.state.turn) == (counts, centre, turn)


def test_leftovers_are_unread_unless_named():
    assert slapjack("", players=3).state.centre == (None,)
    assert slapjack("", players=3, centre="4H").state.centre == cards("4H")
    assert single("", players=3, centre="4H").state.centre == ()


@pytest.mark.parametrize(
    ("drawn", "highest"),
    [("KH AS 2C", "e"), ("2H 3S 2C", "e"), ("QH 9S QC", "ns"), ("KH ? 2C", "ne"), ("? ? ?", "nes")],
)
def test_drawing_for_the_dealer(drawn, highest):
    assert draw_for_dealer(dict(zip("nes", cards(drawn), strict=True))) == tuple(highest)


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


def test_after_ten_quiet_seconds_it_says_once_what_it_waits_for():
    assert own("1 n 2H; 10.999 tick").notices("waiting") == ""
    assert own("1 n 2H; 11 tick; 40 tick; 41 s 3H; 60 tick").notices("waiting") == "11 waiting; 51 waiting"


@pytest.mark.parametrize(
    ("played", "text"),
    [
        (own("1 n 2H; 2 s 2S"), "It is n's turn to flip."),
        (own("1 n 2H; 2 s 2S; 3 ? snap"), "Who was first: n or s?"),
        (own("1 n 2H", hands=(1, 5)), "n, turn your pile over"),
        (slapjack("1 n 2H; 2 s JS", hands=(1, 1)), "shuffle it and deal"),
    ],
)
def test_what_it_waits_for_gives_no_match_away(played, text):
    assert text in sentence(played.state.waiting_for)


@pytest.mark.parametrize(
    ("text", "card"), [("10H", "10H"), (" th ", "10H"), ("q♠\ufe0f", "QS"), ("a♡", "AH"), ("Q?", "Q?")]
)
def test_cards_as_typed(text, card):
    assert str(Card.parse(text)) == card


@pytest.mark.parametrize("text", ["", "Q", "1H", "11S", "H7", "7X", "??"])
def test_what_is_not_a_card(text):
    with pytest.raises(RuleError, match="is not a card"):
        Card.parse(text)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Game("snap", ("n",)), "2 to 8 players"),
        (lambda: Game("snap", tuple("abcdefghi")), "2 to 8 players"),
        (lambda: Game("snap", ("n", "N")), "two players"),
        (lambda: Game("snap", ("n", " ")), "needs a name"),
        (lambda: Game("snap", ("n", "\x1b[2J")), "control character"),
        (lambda: Game("poker", ("n", "s")), "unknown game"),
        (lambda: Game("snap", ("n", "s"), hands={"n": 3}), "leaves out 's'"),
        (lambda: make(dealer="w"), "unknown player"),
        (lambda: make(hands=(0, 0)), "hands"),
        (lambda: make(players=3, deck=2), "too small"),
        (lambda: make(call="noise", animals={"n": "giraffe"}), "no noise is known"),
        (lambda: Rules(tie_ms=-1), "tie_ms"),
        (lambda: Rules(tie_ms=True), "tie_ms"),
        (lambda: Rules(minutes=float("nan")), "minutes"),
        (lambda: Rules(piles="singel"), "did you mean 'single'"),
        (lambda: Card("1", "H"), "no card"),
    ],
)
def test_impossible_games_are_refused(build, cause):
    with pytest.raises(RuleError, match=cause):
        build()
