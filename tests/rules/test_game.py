import pytest

from snapref.rules import Card, Game, RuleError, Rules
from tests.rules.script import make, own, single, slapjack


def test_chosen_animals():
    assert own("1 n 5H; 2 s 5C; 3 n hoot", call="noise", animals={"s": "Owl"}).rulings == "3 win n 2"
    assert own("1 n 5H; 2 s 5C; 3 n zebra", call="animal", animals={"s": "zebra"}).rulings == "3 win n 2"
    assert make(players=3, animals={"n": "dog"}).animals == {"n": "dog", "e": "cow", "s": "cat"}


def test_the_words_to_listen_for():
    assert make().words == ("snap", "snap pot")
    assert make(call="both_noises").words == ("moo woof", "woof moo", "snap pot")
    assert make(piles="single", call="animal").words == ("snap",)
    assert make(piles="single", say_snap=False).words == make("slapjack").words == ()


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
