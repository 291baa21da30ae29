import pytest

from snapref.rules import Card, RuleError, draw_for_dealer
from tests.rules.script import cards


@pytest.mark.parametrize(
    ("drawn", "highest"),
    [("KH AS 2C", "e"), ("2H 3S 2C", "e"), ("QH 9S QC", "ns"), ("KH ? 2C", "ne"), ("? ? ?", "nes")],
)
def test_drawing_for_the_dealer(drawn, highest):
    assert draw_for_dealer(dict(zip("nes", cards(drawn), strict=True))) == tuple(highest)


@pytest.mark.parametrize(
    ("text", "card"), [("10H", "10H"), (" th ", "10H"), ("q♠\ufe0f", "QS"), ("a♡", "AH"), ("Q?", "Q?")]
)
def test_cards_as_typed(text, card):
    assert str(Card.parse(text)) == card


@pytest.mark.parametrize("text", ["", "Q", "1H", "11S", "H7", "7X", "??"])
def test_what_is_not_a_card(text):
    with pytest.raises(RuleError, match="is not a card"):
        Card.parse(text)
