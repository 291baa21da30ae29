from tests.vision.drawn_table import MIDDLE, NORTH, DrawnTable, card_of, only
from vision.cards import PictureReader
from vision.evidence import Found, Landing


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
