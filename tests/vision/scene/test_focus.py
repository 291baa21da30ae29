import cv2
import numpy as np
import pytest

from tests.vision.drawn_table import SHRINK, DrawnTable
from vision.frame import Frame
from vision.scene.focus import blur_px


@pytest.mark.parametrize("top", ["pine", "baize", "gingham"])
def test_blur_is_measured_through_sensor_noise(top):
    table = DrawnTable(top)
    table.lies("7H", (300, 200))
    table.lies("KS", (600, 300))
    noise = np.random.default_rng(0).normal(0, 4, table.picture(0).shape)

    def measured(sigma):
        picture = cv2.GaussianBlur(table.picture(0), (0, 0), sigma * SHRINK)
        return blur_px(Frame.of(0, np.clip(picture + noise, 0, 255).astype(np.uint8)).thumbnail)

    assert measured(0.2) < 0.4
    assert min(measured(2), measured(3)) > 0.75


def test_a_picture_with_no_edges_is_not_called_blurred():
    assert blur_px(np.full((180, 320, 3), 128, np.uint8)) == 0
