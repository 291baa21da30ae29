import cv2
import numpy as np

from training.drawn.deck import draw_card, random_brand
from vision.cards import RANKS
from vision.cards.giant_indices import is_false_four

CORNERS = np.float32([(0, 0), (125, 0), (125, 175), (0, 175)])
SEEMS_A_FOUR = np.float32([0.88 if rank == "4" else 0.01 for rank in RANKS])


def test_giant_indices_and_suit_signs_are_no_four():
    card = np.full((176, 126, 3), 235, np.uint8)
    cv2.putText(card, "7", (12, 62), cv2.FONT_HERSHEY_SIMPLEX, 2.2, (30, 30, 200), 6)
    cv2.fillConvexPoly(card, np.int32([(92, 10), (112, 38), (92, 66), (72, 38)]), (30, 30, 200))
    assert is_false_four(np.minimum(card, card[::-1, ::-1]), CORNERS, SEEMS_A_FOUR)


def test_a_real_four_that_is_read_unsurely_is_left_alone():
    for seed in range(5):
        card = cv2.resize(draw_card("4D", random_brand(np.random.default_rng(seed)))[..., :3], (126, 176))
        assert not is_false_four(card, CORNERS, SEEMS_A_FOUR)
