import pytest

from snapref.setup.table_cards import card_name


@pytest.mark.parametrize(
    ("probs", "name"),
    [({"10H": 0.95, "10D": 0.04}, "10H"), ({"QH": 0.5, "QD": 0.45}, "Q?"), ({"QH": 0.5, "JH": 0.45}, None), ({}, None)],
)
def test_a_card_is_named_as_far_as_it_is_sure(probs, name):
    assert card_name(probs) == name
