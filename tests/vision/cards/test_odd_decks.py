"""The project's own drawn deck, which nothing was trained on, printed in the ways that once were misread."""

import cv2
import numpy as np
import pytest

from tests.vision.cards.test_pictures import CARD_PX, SIDE, lay
from training.drawn.deck import Brand
from training.scenes.frames import face
from training.scenes.surfaces import stone
from vision.cards import LETTERS, RANKS, CardReader
from vision.cards.language import CourtLanguage

CARDS = ("AS", "3D", "6C", "7D", "9S", "10H", "JD", "QC", "KH")


def read(card):
    readings = CardReader(mirrored=False).read_pile(lay(card, 0.4)[0], (SIDE / 2, SIDE / 2), CARD_PX)
    return next((each.card for each in readings if each.top), None)


def black(name):
    card = face(name, Brand()).astype(int)
    return np.uint8(card + (255 - card.max(axis=2) - card.min(axis=2))[..., None])


def four_colours(name):
    card = face(name, Brand())
    ink = {"D": (200, 80, 20), "C": (40, 140, 20)}.get(name[-1])
    return card if ink is None else np.uint8(ink + card[..., 1:2] / 255 * (255 - np.array(ink)))


def giant(name):
    card, ink = np.full((224, 160, 3), 245, np.uint8), (30, 30, 200) if name[-1] in "HD" else (25, 25, 25)
    text = np.zeros((90, 160), np.uint8)
    cv2.putText(text, name[:-1], (8, 72), cv2.FONT_HERSHEY_SIMPLEX, 2.6, 255, 9)
    x, y, width, height = cv2.boundingRect(text)
    card[12:78, 10:70][cv2.resize(text[y : y + height, x : x + width], (60, 66)) > 127] = ink
    card[12:78, 92:148] = cv2.resize(face("3" + name[-1], Brand())[90:134, 61:99], (56, 66))
    return np.minimum(card, card[::-1, ::-1])


@pytest.mark.parametrize("printed", [black, four_colours, giant])
def test_odd_printings_are_read_and_none_wrongly(printed):
    names = [read(printed(card)) for card in CARDS]
    assert all(name in (card, card[:-1] + "?", None) for name, card in zip(names, CARDS, strict=True))
    assert names.count(None) <= 2


def test_a_card_whose_index_and_pips_disagree_is_unread():
    for index, pips in (("3", "8"), ("9", "2"), ("6", "10")):
        card, other = face(pips + "S", Brand()).copy(), face(index + "S", Brand())
        card[:58, :27], card[-58:, -27:] = other[:58, :27], other[-58:, -27:]
        assert read(card) is None


def test_bare_stone_is_no_card():
    tables = (stone(np.random.default_rng(seed)) for seed in range(4))
    assert [each for table in tables for each in CardReader().read_picture(table) if each.top] == []


@pytest.mark.parametrize(("letters", "rank"), [("BH", "Q"), ("DR", "J"), ("BHDR", "J"), ("", "J")])
def test_a_v_is_what_the_decks_other_letters_make_it(letters, rank):
    language, plain = CourtLanguage(), np.eye(len(LETTERS), dtype=np.float32)
    for letter in letters:
        language.note(plain[LETTERS.index(letter)])
    leaning_to_jack = np.float32([{"J": 0.7, "Q": 0.3}.get(each, 0) for each in RANKS])
    assert RANKS[language.resolved(leaning_to_jack, plain[LETTERS.index("V")]).argmax()] == rank
    assert language.resolved(leaning_to_jack, plain[0]) == pytest.approx(leaning_to_jack)
