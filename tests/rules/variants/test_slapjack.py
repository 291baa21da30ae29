import pytest

from tests.rules.script import cards, single, slapjack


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


def test_named_leftovers_can_make_a_double_but_are_not_counted():
    assert slapjack("1 n 4S", players=3, centre="4H", doubles=True).state.match_stands
    assert slapjack("1 n AS", players=3, counting=True).state.match_stands


def test_the_count_goes_on_after_a_miscall_and_skips_a_card_that_lands_on_hands():
    assert slapjack("1 n 9S; 1.5 s slap; 3 s 2D", counting=True).state.counted == "2"
    assert slapjack("1 n JS; 1.5 s slap; 1.8 s 2D; 4 s 9D", counting=True).state.counted == "A"


def test_slapjack_needs_no_word_and_heeds_none():
    assert slapjack("1 n 2H; 1.5 s snap; 2 s JH; 2.3 s snap; 2.5 n slap").rulings == "2.5 win n 2"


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


def test_leftovers_are_unread_unless_named():
    assert slapjack("", players=3).state.centre == (None,)
    assert slapjack("", players=3, centre="4H").state.centre == cards("4H")
    assert single("", players=3, centre="4H").state.centre == ()
