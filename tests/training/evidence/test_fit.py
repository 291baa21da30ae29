import json
from dataclasses import replace

import pytest

from snapref.arbiter.rates import Rates
from training.evidence import Faults, options_for, simulate
from training.evidence.fit import fit


@pytest.mark.parametrize("unseen", [0.02, 0.2])
def test_fitting_finds_the_rate_at_which_flips_go_unseen(unseen):
    options = (replace(options_for(seed), most_flips=150, faults=Faults(unseen_flip=unseen)) for seed in range(14))
    rates = Rates.from_json(json.dumps(fit(map(simulate, options))))
    assert rates.unseen_flip == pytest.approx(unseen, rel=0.5)
    assert sum(rates.slap.speed[-2:]) > 0.5 > sum(rates.flip.speed[-2:])
