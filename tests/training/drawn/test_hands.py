from dataclasses import replace

import numpy as np
import pytest

from training.drawn.hands import Person, Pose, draw_hand, random_person

ADULT = Person(skin=(124, 158, 206))


@pytest.mark.parametrize("pose", Pose)
@pytest.mark.parametrize("left", [False, True])
def test_the_box_is_tight_round_the_hand_and_the_landmarks_are_on_it(pose, left):
    hand = draw_hand(random_person(np.random.default_rng(len(pose.value))), pose, 0.8, left=left, arm_mm=100)
    solid = hand.image[..., 3] > 127
    rows, columns = np.nonzero(solid[: int(hand.box[3])])
    assert hand.box[:3] == pytest.approx((columns.min(), rows.min(), columns.max()), abs=4)
    assert all(solid[round(y), round(x)] for x, y in hand.landmarks.tolist())
    assert solid[-1].any(), "the arm leaves by the bottom edge"
    assert not (solid[0].any() or solid[:, 0].any() or solid[:, -1].any()), "nothing else is cut off"


@pytest.mark.parametrize("hand_mm", [120, 195])
def test_a_flat_hand_is_as_long_as_its_person_says(hand_mm):
    _, top, _, bottom = draw_hand(replace(ADULT, hand_mm=hand_mm), Pose.FLAT, 1.0, arm_mm=20).box
    assert bottom - top == pytest.approx(hand_mm, rel=0.05)


def test_a_sleeve_covers_the_arm_beyond_its_cuff():
    hand = draw_hand(replace(ADULT, sleeve=(200, 0, 0), cuff_mm=60), Pose.FIST, 1.0, arm_mm=150)
    x, y = hand.landmarks[0].astype(int)
    bare, covered = hand.image[y + 30, x], hand.image[y + 120, x]
    assert bare[2] > bare[0] and covered[0] > 100 > covered[2]
