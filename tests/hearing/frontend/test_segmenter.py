import numpy as np

from snapref.hearing import HeardCall
from tests.hearing.scenes import reports_of, said, scene
from training.drawn.sounds import RATE


def test_snap_is_told_early_and_again_once_no_pot_has_come(stranger):
    reports = reports_of(stranger, scene((0.7, said("north")), seconds=3))
    (early_at, early), (final_at, final) = [(r.at, c) for r in reports for c in r.heard if isinstance(c, HeardCall)]
    assert (early.may_grow, final.may_grow, final.t) == (True, False, early.t)
    assert early_at - early.end < 0.3 < final_at - final.end < 0.55


def test_a_late_pot_makes_the_early_snap_grow(stranger):
    whole = said("east", "snap pot")
    middle = len(whole) // 2 - RATE // 10
    quietest = middle + int(np.convolve(whole[middle:][: RATE // 5] ** 2, np.ones(80), "valid").argmin())
    reports = reports_of(stranger, scene((0.7, np.insert(whole, quietest, np.zeros(RATE // 4)))))
    calls = [each for report in reports for each in report.heard if isinstance(each, HeardCall)]
    assert [(call.words, call.may_grow, call.t) for call in calls] == [
        ("snap", True, calls[0].t),
        ("snap pot", False, calls[0].t),
    ]
