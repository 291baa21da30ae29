import cv2
import numpy as np
import pytest

from training.drawn.hands import Pose, draw_hand, random_person
from training.drawn.tables import draw_table
from vision.frame import Frame
from vision.geometry import upright_card
from vision.hands.entry_point import arm_on
from vision.scene.background import BackgroundModel

WIDTH, HEIGHT = 320, 180


def table_top(top):
    return cv2.resize(
        draw_table(top, (540, 960), np.random.default_rng(1)), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA
    )


def arm_from_below(seed):
    """Colour and alpha."""
    hand = draw_hand(random_person(np.random.default_rng(seed)), Pose.FLAT, 0.33, arm_mm=300).image
    placed = cv2.warpAffine(hand, np.float32([[1, 0, 160 - hand.shape[1] / 2], [0, 1, 60]]), (WIDTH, HEIGHT))
    return placed[..., :3], placed[..., 3:] / 255


def last_scene(*pictures):
    frames = [
        Frame.of(number / 30, np.clip(picture, 0, 255).astype(np.uint8)) for number, picture in enumerate(pictures)
    ]
    background = BackgroundModel(frames[0])
    return [background.see(frame) for frame in frames][-1]


@pytest.mark.parametrize("top", ["pine", "walnut", "white", "gingham"])
@pytest.mark.parametrize("person", range(4))
def test_an_arm_is_found_and_traced_to_its_edge(top, person):
    table, (colour, alpha) = table_top(top), arm_from_below(person)
    scene = last_scene(table, table * (1 - alpha) + colour * alpha)
    arm, found = alpha[..., 0] > 0.5, scene.arm_mask > 0
    assert (arm & found).sum() / (arm | found).sum() > 0.65
    x, y = arm_on(scene, upright_card((160, 95), 21))
    assert abs(x - 160) < 20 and y > HEIGHT - 5


@pytest.mark.parametrize("change", ["shadow", "exposure", "warm light", "shake"])
def test_light_and_shake_are_no_arm(change):
    table = table_top("flowered")
    changed = {
        "shadow": table * (1 - 0.4 * cv2.blur(arm_from_below(0)[1], (7, 7))[..., None]),
        "exposure": table * 0.6,
        "warm light": table * np.array([0.7, 0.9, 1.05]),
        "shake": cv2.warpAffine(table, np.float32([[1, 0, 3.4], [0, 1, -2.2]]), (WIDTH, HEIGHT), borderMode=1),
    }[change]
    scene = last_scene(*[table] * 6, changed)
    assert np.count_nonzero(scene.arm_mask) < 0.003 * WIDTH * HEIGHT
    if change == "shake":
        assert scene.registration.matrix[:, 2] == pytest.approx((3.4, -2.2), abs=0.9)


def test_an_arm_that_rests_becomes_part_of_the_table_but_not_during_a_slap():
    table, (colour, alpha) = table_top("baize"), arm_from_below(0)
    with_arm = table * (1 - alpha) + colour * alpha
    assert last_scene(table, *[with_arm] * 60).arm_mask.any()
    assert not last_scene(table, *[with_arm] * 160).arm_mask.any()
