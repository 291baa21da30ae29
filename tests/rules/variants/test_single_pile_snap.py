import pytest

from tests.rules.script import single

PAIR = "1 n 5H; 2 s 5C"


def flips(text, start=1):
    return "; ".join(f"{t} {'ns'[t % 2 == 0]} {card}" for t, card in enumerate(text.split(), start))


def test_what_matches_on_a_single_pile():
    assert single(flips("4H 6C"), match="ten").state.match_stands
    assert not single(flips("JH")).state.match_stands
    assert not single(flips("AH 2C AD"), sandwiches=True, counting=True).state.match_stands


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


def test_the_hand_that_landed_first_wins_on_a_single_pile_too():
    assert single(f"{PAIR}; 3 n slap; 3.02 s bottom").rulings == "3 win s 2"


def test_a_single_pile_looks_at_two_cards():
    assert single("1 n ?; 2 s 2H; 3 n slap").rulings == ""
    assert single("1 n ?; 2 s 2H; 3 n 3H; 4 n slap").rulings == "4 miscall n 1"
