import cv2
import numpy as np

from training.scenes.frames import load_scenes
from vision.cards import CardReader, advice
from vision.cards.advice import NO_RANK, NO_RANKS, TOO_DARK, TOO_SMALL


def advice_on(image):
    return advice(image, CardReader().read_picture(image))


def test_good_picture_needs_none():
    assert [advice_on(load_scenes(name)[0][0]) for name in ("tall", "small", "white-table")] == [()] * 3


def test_dark_picture_is_named_with_or_without_cards():
    assert advice_on(load_scenes("tall")[0][0] // 6) == (TOO_DARK,)
    assert advice_on(np.zeros((200, 200, 3), np.uint8)) == (TOO_DARK,)


def test_small_cards_are_named():
    assert advice_on(cv2.resize(load_scenes("tall")[0][0], None, None, 0.5, 0.5, cv2.INTER_AREA)) == (TOO_SMALL,)


def test_card_with_a_picture_and_no_rank_is_named_at_once():
    given = [advice_on(image) for image, _, _ in load_scenes("joker")]
    assert given.count((NO_RANK,)) >= 4
    assert given.count((NO_RANK,)) + given.count((NO_RANKS,)) >= 5
