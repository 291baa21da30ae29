import pytest

from training.evidence import options_for, simulate
from training.evidence.options import SEEDED


@pytest.fixture(scope="package")
def games():
    """One game of each seeded variation, with every fault at its usual rate."""
    return [simulate(options_for(seed)) for seed in range(len(SEEDED))]
