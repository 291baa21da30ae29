import numpy as np
import pytest

from snapref.hearing import Engine, Listener
from tests.hearing.scenes import impacts_in, reports_of, scene
from training.drawn import sounds

SLAP = 0.6 * sounds.slap(np.random.default_rng(0))
ONLY_IMPACTS = (), (), Engine("builtin")


def test_impacts_are_timed_and_reported_at_once():
    reports = reports_of(Listener(*ONLY_IMPACTS), scene((0.513, SLAP), (0.6, SLAP), (1.5, 0.1 * SLAP)))
    impacts = impacts_in(reports)
    assert [impact.t for impact in impacts] == pytest.approx([0.513, 0.6, 1.5], abs=0.003)
    assert impacts[0].strength_db - impacts[2].strength_db == pytest.approx(20, abs=3)
    assert max(report.at - impact.t for report in reports for impact in report.heard) < 0.04
