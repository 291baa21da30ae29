"""Floors under the figures on real photographs, a few cards below what was measured."""

import pytest

from benchmarks.photographs import measure, photographs
from benchmarks.piles import HARDSHIPS, piles, read_top, tally, unseen_stock
from vision.cards import CardReader

# Group: the least share right and the most wrong.
FLOORS = {
    80: {"(unseen)": (0.985, 2), "(unseen piles)": (0.98, 2), "(licensed)": (0.975, 3), "(foreign indices)": (0.8, 2)},
    42: {"(unseen)": (0.965, 3), "(unseen piles)": (0.965, 2), "(licensed)": (0.97, 3)},
}


@pytest.mark.parametrize("card_px", FLOORS)
def test_top_cards_in_photographs(shared, card_px):
    """Every pile and foreign card, and a third of the rest."""
    every = enumerate(photographs(shared / "data"))
    tallies = measure([each for n, each in every if n % 3 == 0 or {"pile", "foreign_index"} & set(each.tags)], card_px)
    for group, (right, wrong) in FLOORS[card_px].items():
        assert tallies[group]["right"] >= right * tallies[group]["cards"] > 0, (group, tallies[group])
        assert tallies[group]["wrong"] <= wrong, (group, tallies[group])


def test_composed_piles_under_fingers_and_glare(shared):
    stock, reader = unseen_stock(shared / "data", ["kentdoan"]), CardReader()
    for name in ("fingers", "glare"):
        results = [tally(card, read_top(reader, image, 64)) for image, card, _ in piles(stock, HARDSHIPS[name], 64, 60)]
        assert sum(each["right"] for each in results) >= 56, name
        assert sum(each["wrong"] for each in results) <= 1, name
