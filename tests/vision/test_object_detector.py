import numpy as np
import pytest

from benchmarks.survey import CARD_PX, clip_frames
from training.scenes.frames import load_scenes
from vision.object_detector import ObjectDetector


def kinds(image, card_px):
    return {found.kind for found in ObjectDetector().detect(image, card_px, least=0.5)}


@pytest.mark.parametrize(
    ("condition", "expected"),
    [("tall", {"face"}), ("dim", {"face"}), ("shadow", {"face"}), ("back", {"back"}), ("clutter", set())],
)
def test_things_are_told_apart(condition, expected):
    seen = [kinds(image, card_px) for image, card_px, _ in load_scenes(condition)]
    assert seen.count(expected) >= 5
    assert not any("hand" in each for each in seen)


def test_slapping_hand_is_boxed_over_the_pile():
    for image, card_px, _ in load_scenes("slap"):
        left, top, right, bottom = next(
            each.box for each in ObjectDetector().detect(image, card_px) if each.kind == "hand"
        )
        assert left < len(image) / 2 < right
        assert top < len(image) / 2 < bottom
        assert right - left < 3.6 * card_px


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (5, 700), (720, 1280)])
def test_blank_picture_of_any_size_holds_nothing(shape):
    assert ObjectDetector().detect(np.full((*shape, 3), 128, np.uint8), 60) == []


def test_real_hands_in_real_video(shared):
    frames = [(name, "hand" in kinds(image, CARD_PX)) for name, _, image in clip_frames(shared / "data", every=10)]
    assert np.mean([seen for name, seen in frames if "whole" in name]) >= 0.75
    assert np.mean([seen for name, seen in frames if "no hand" in name]) <= 0.05
