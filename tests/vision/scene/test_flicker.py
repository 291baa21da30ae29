import numpy as np
import pytest

from tests.vision.drawn_table import DrawnTable
from vision.scene import log_image
from vision.scene.flicker import FlickerFilter

TABLE = next(DrawnTable("flowered").frames(1)).thumbnail
ROWS = np.linspace(0, 1, len(TABLE))


def flicker_filter():
    flicker = FlickerFilter()
    flicker.expect(log_image.lookup_table(np.ones(3, np.float32))[0, :, 0][TABLE], TABLE[..., 0] * 0)
    return flicker


def lit(gains):
    return (TABLE * gains[:, None, None]).astype(np.uint8)


@pytest.mark.parametrize("depth", [0.15, 0.3, 0.5])
def test_rolling_bands_are_evened_out_and_their_depth_is_measured(depth):
    flicker = flicker_filter()
    for phase in np.linspace(0, 12, 20):
        evened = flicker.take_out(lit(1 - depth * (1 + np.sin(19 * ROWS + phase)) / 2))
        assert np.std(evened.mean(axis=(1, 2)) / TABLE.mean(axis=(1, 2))) < 0.012
    assert flicker.depth == pytest.approx(depth, rel=0.15)


def test_a_shadow_over_one_side_is_not_taken_for_bands():
    shaded = lit(np.interp(ROWS, (0.3, 0.6), (0.7, 1)))
    assert flicker_filter().take_out(shaded) is shaded
