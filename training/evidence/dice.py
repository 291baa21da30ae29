"""Seeded random numbers. The standard library's are several times faster than NumPy's, one at a time."""

from collections.abc import Iterator
from math import log
from random import Random


class Dice(Random):
    """A random generator with the few draws that the simulator keeps needing."""

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random() < probability

    def about(self, median: float, spread: float) -> float:
        """A positive number: log-normal, with `spread` as the standard deviation of its logarithm."""
        return self.lognormvariate(log(median), spread)

    def share(self, mean: float, sigma: float) -> float:
        """A normal number, cut off at 0 and 1."""
        return min(1.0, max(0.0, self.gauss(mean, sigma)))

    def offset(self, sigma: float) -> complex:
        """A random step on the table."""
        return complex(self.gauss(0, sigma), self.gauss(0, sigma))

    def moments(self, per_minute: float, until: float) -> Iterator[float]:
        """Independent moments from 0 to `until` seconds."""
        t = 0.0
        while per_minute and (t := t + self.expovariate(per_minute / 60)) < until:
            yield t
