"""Short-time power spectra."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snapref.hearing.track import RATE
from snapref.sound import Samples


def power_spectra(samples: Samples, window: int, hop: int) -> Samples:
    """One row for each frame, which starts at sample `row * hop`. A row adds up to the frame's mean square."""
    if len(samples) < window:
        samples = np.pad(samples, (0, window - len(samples)))
    taper = np.hanning(window + 2)[1:-1].astype(np.float32)
    taper *= np.sqrt(2 / window / np.sum(taper**2))
    return np.asarray(np.abs(np.fft.rfft(sliding_window_view(samples, window)[::hop] * taper)) ** 2, np.float32)


def band_matrix(window: int, *bands: tuple[float, float]) -> Samples:
    """Multiply spectra by this for the power between each pair of frequencies."""
    hertz = np.fft.rfftfreq(window, 1 / RATE)
    return np.stack([(low <= hertz) & (hertz < high) for low, high in bands], axis=1).astype(np.float32)
