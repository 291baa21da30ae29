import cv2
import numpy as np
import pytest

from vision.evidence import TablePoint
from vision.geometry import Registration
from vision.hands.polar_profile import PolarProfiler, turn_between
from vision.scene.scene_frame import SceneFrame

SHAPE, CENTRE, WIDTH = (180, 320), TablePoint(160, 90), 18
PROFILER = PolarProfiler(CENTRE, WIDTH, SHAPE)


def scene_with(*arms):
    """Each arm is an angle, and how many card widths short of the pile's middle it ends."""
    mask, levels = np.zeros(SHAPE, np.uint8), np.full((*SHAPE, 3), 100, np.uint8)
    for angle, front in arms:
        along = WIDTH * np.array([np.cos(angle), np.sin(angle)])
        across = np.array([-along[1], along[0]]) / 2
        corners = [
            CENTRE + along * reach + across * side for reach, side in ((front, 1), (20, 1), (20, -1), (front, -1))
        ]
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), 255)
    return SceneFrame(0, levels, mask * 0, mask, mask * 0, levels, Registration(np.eye(2, 3)))


@pytest.mark.parametrize("angles", [(), (0.0,), (1.6, 4.7), (0.3, 1.2, 3.3, 5.0)])
def test_each_arm_on_the_pile_has_its_own_angle(angles):
    found = PROFILER.angles(scene_with(*((angle, -0.5) for angle in angles)))
    assert len(found) == len(angles)
    assert all(min(turn_between(angle, each) for each in found) < 0.07 for angle in angles)


def test_an_arm_that_stays_far_from_the_pile_is_ignored():
    assert PROFILER.angles(scene_with((0.0, 4.0))) == []


@pytest.mark.parametrize("front", [-1.0, 0.3, 1.8])
def test_the_fingertips_are_measured_from_the_piles_middle(front):
    assert PROFILER.profile(scene_with((2.0, front)), 2.0).tip == pytest.approx(front, abs=0.15)


def test_fingertips_among_other_hands_are_not_measured():
    assert PROFILER.profile(scene_with((0.0, -0.5), (2.0, -0.5)), 0.0, others=[2.0]).tip is None


def test_an_arm_is_traced_to_the_edge_of_the_picture():
    assert PROFILER.entry(scene_with((np.pi / 4, 0)), np.pi / 4) == pytest.approx((249, 179), abs=9)
