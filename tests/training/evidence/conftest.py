import pytest

from training.evidence import VARIATIONS, options_for, simulate


@pytest.fixture(scope="package")
def games():
    """One game of each variation, with every fault at its usual rate."""
    return [simulate(options_for(seed)) for seed in range(len(VARIATIONS))]
