import cv2
import numpy as np
import pytest

from training.drawn.deck import BACK, JOKER, Brand, draw_card
from training.drawn.pen import PX_PER_MM
from vision.cards import RANKS


@pytest.mark.parametrize("suit", "HC")
def test_a_number_card_shows_that_many_pips(suit):
    for count, rank in enumerate(RANKS[:10], start=1):
        ink = (draw_card(rank + suit, Brand())[..., 1] < 100).astype(np.uint8)
        areas_mm2 = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA] / PX_PER_MM**2
        assert (areas_mm2 > 70).sum() == count


def test_courts_look_the_same_upside_down():
    for name in ("JS", "QH", "KD"):
        card = draw_card(name, Brand()).astype(int)
        assert np.abs(card - card[::-1, ::-1]).max() <= 1


def test_no_two_cards_are_alike():
    names = [rank + "S" for rank in RANKS] + ["QH", "QD", "QC", BACK, JOKER]
    assert len({draw_card(name, Brand()).tobytes() for name in names}) == len(names)
