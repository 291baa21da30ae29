import pytest

from snapref.rules import Card, Deck, Game, Rules


def deck_of(**settings):
    return Game("snap", ("north", "south"), rules=Rules(**settings)).card_set


@pytest.mark.parametrize(
    ("settings", "seven", "jack", "queen"),
    [
        ({}, 1, 1, 1),
        ({"deck": 39}, 0.75, 0.75, 0.75),
        ({"deck": 13}, 0.25, 0.25, 0.25),
        ({"deck": 54}, 1, 1.5, 1),
        ({"deck": 56}, 1, 2, 1),
        ({"deck": 91}, 1.75, 1.75, 1.75),
        ({"deck": 104}, 2, 2, 2),
        ({"deck": 108}, 2, 3, 2),
        ({"match": "ten"}, 1, 0, 0),
        ({"match": "ten", "deck": 50}, 1.25, 0, 0),
        ({"match": "ten", "deck": 80}, 2, 0, 0),
    ],
)
def test_expected_copies(settings, seven, jack, queen):
    deck = deck_of(**settings)
    assert [deck.copies(deck[name]) for name in ("7H", "JS", "QD")] == [seven, jack, queen]


@pytest.mark.parametrize("match", ["rank", "ten"])
def test_the_copies_add_up_to_the_size_of_the_deck(match):
    for size in range(2, 220):
        deck = deck_of(match=match, deck=size)
        assert len(set(deck.cards)) == len(deck.cards) == 52
        assert sum(map(deck.copies, deck.cards)) == pytest.approx(size)


def test_a_card_is_found_by_its_name():
    deck = deck_of()
    assert deck["10H"] == Card("10", "H")
    assert "10H" in deck
    assert "11H" not in deck
    with pytest.raises(KeyError):
        deck["11H"]


def test_a_card_of_unknown_suit_counts_every_suit():
    assert deck_of(deck=54).copies(Card("J")) == 6


def test_a_deck_may_hold_any_cards():
    ace, two = Card("A", "S"), Card("2", "S")
    deck = Deck({ace: 3, two: 5})
    assert deck.cards == (ace, two)
    assert [deck.copies(card) for card in (ace, two, Card("3", "S"))] == [3, 5, 0]
