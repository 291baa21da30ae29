"""Sound with its time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""Full scale is -1 to 1."""


@dataclass(frozen=True, eq=False)
class Block:
    """A stretch of sound whose first sample is `t` seconds into the recording. Blocks may leave gaps."""

    t: float
    samples: Samples
    """One row for each instant, one column for each channel."""
    rate: int

    @property
    def end(self) -> float:
        return self.t + len(self.samples) / self.rate
