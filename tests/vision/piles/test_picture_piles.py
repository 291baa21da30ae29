import numpy as np
import pytest

from tests.vision.drawn_table import MIDDLE, NORTH, DrawnTable, card_of, only
from vision.cards import PictureReader
from vision.cards.probs import PictureProbs
from vision.evidence import Found, Landing
from vision.piles.detector import CardDetection, CropDetector


def landings(table, seconds):
    return only(table.watch(seconds, pictures=PictureReader()), Landing, Found)


def test_a_copy_of_the_top_picture_is_a_new_card():
    table = DrawnTable()
    table.flip(0.6, "P5")
    table.flip(1.6, "P5", (MIDDLE[0] + 14, MIDDLE[1] - 8), NORTH, turn=15)
    table.flip(2.6, "P5", (MIDDLE[0] + 14, MIDDLE[1] - 8), turn=195)
    table.flip(3.6, "P2", turn=-10)
    seen = landings(table, 4.4)
    assert list(map(card_of, seen)) == ["P1", "P1", "P1", "P2"]
    assert [each.covers for each in seen[1:]] == [(each.top.track,) for each in seen[:-1]]


def test_a_slapped_picture_is_no_new_card():
    table = DrawnTable()
    table.flip(0.6, "P5")
    table.slap(1.6)
    assert list(map(card_of, landings(table, 3.2))) == ["P1"]


def test_decks_whose_backs_are_a_picture_are_no_cards():
    table = DrawnTable()
    table.lies("P3", (200, 150))
    table.lies("P3", (760, 400), turn=170)
    assert only(table.watch(0.3, pictures=PictureReader(always=True)), Found) == []


def test_an_ordinary_deck_keeps_its_ranks_after_a_joker():
    table = DrawnTable()
    table.flip(0.6, "joker")
    table.flip(1.6, "KH", turn=20)
    cards = list(map(card_of, landings(table, 2.4)))
    assert (cards[-1], [card for card in cards if card.startswith("P")]) == ("KH", [])


@pytest.mark.parametrize(("given", "width", "likely"), [(0.1, 32, True), (0.1, 14, False), (None, 14, True)])
def test_a_print_of_another_size_than_the_table_file_says_is_no_picture_card(given, width, likely):
    detector = CropDetector(None, (320, 180), given)
    outline = np.float32([(0, 0), (1, 0), (1, 1.4), (0, 1.4)]) * width + 100
    assert detector.is_of_a_likely_size(CardDetection(outline, PictureProbs({}, None), None)) == likely
    assert detector.is_of_a_likely_size(CardDetection(outline, np.ones((13, 4)), None))
