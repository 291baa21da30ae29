"""Fits a sound card's count of samples to our clock.

The card's own timestamps are not used, as some Windows drivers give zeros.
"""

from collections import deque

import numpy as np

_MEMORY_S = 30
_LEAST_FIT_S = 5
_MAX_DRIFT = 0.005
"""Cards have been reported 0.1% out."""
_LOST_S, _LOST_FOR_S = 0.04, 0.5
"""When all that arrives is this late for this long, samples were lost without the driver saying so."""


class SampleClock:
    """Converts between a card's count of samples and our time, allowing for the card's drift.

    Sound can arrive late but never early, so the line is fitted under the earliest arrivals.
    """

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._drift = 0.0
        self._offset = 0.0
        self._floors: deque[tuple[float, float]] = deque(maxlen=_MEMORY_S)
        """For each second of sound: where the promptest arrival was, and how far it lagged the card's count."""
        self._late_since: float | None = None

    def sample_at(self, t: float) -> float:
        """The number of the sample that was recorded at time `t`."""
        return (t - self._offset) / (1 + self._drift) * self._rate

    def time_of(self, sample: float) -> float:
        """The time at which this sample was recorded."""
        return self._offset + sample / self._rate * (1 + self._drift)

    def has_slipped(self, count: int, arrival: float) -> bool:
        """Whether sound has been arriving so late, for so long, that samples must have been lost."""
        if not self._floors or arrival - self.time_of(count) < _LOST_S:
            self._late_since = None
        elif self._late_since is None:
            self._late_since = arrival
        return self._late_since is not None and arrival - self._late_since > _LOST_FOR_S

    def restart(self) -> None:
        """Forgets the offset after samples were lost. The drift belongs to the card, and is kept."""
        self._floors.clear()
        self._late_since = None

    def note(self, count: int, arrival: float) -> None:
        """Records that the first `count` samples had all come by the time `arrival`."""
        counted = count / self._rate
        lag = arrival - counted
        if not self._floors or int(counted) > int(self._floors[-1][0]):
            self._refit_drift()
            self._floors.append((counted, lag))
        elif lag < self._floors[-1][1]:
            self._floors[-1] = (counted, lag)
        else:
            return
        self._offset = min(lag - self._drift * at for at, lag in self._floors)

    def _refit_drift(self) -> None:
        """The median of the slopes between pairs, which a few busy seconds cannot pull."""
        if len(self._floors) >= _LEAST_FIT_S:
            at, lag = np.array(self._floors).T
            first, second = np.triu_indices(len(at), 2)
            slope = np.median((lag[second] - lag[first]) / (at[second] - at[first]))
            self._drift = float(np.clip(slope, -_MAX_DRIFT, _MAX_DRIFT))
