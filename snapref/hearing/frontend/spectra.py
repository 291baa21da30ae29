"""Short-time power spectra."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.sound import Samples

NARROW_BAND_DB = 45.0
"""Speech is narrow if 4.5 to 7.5 kHz is this far below 1 to 3.5 kHz. The hiss of "snap" keeps it within 25 dB."""
CHIME_S = 0.2
CHIME_BINS, CHIME_SHARE = 9, 0.97
"""A steady tone fills three bins of a spectrum, so these hold nearly all of three tones."""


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


def mel_matrix(window: int, bands: int, low: float, high: float, *, emphasis: float) -> Samples:
    """Triangular bands on the mel scale. An emphasis near 1 tilts them so that hiss counts as much as a vowel."""
    edges = 700 * np.expm1(np.linspace(np.log1p(low / 700), np.log1p(high / 700), bands + 2))
    hertz = np.fft.rfftfreq(window, 1 / RATE)[:, None]
    rising, falling = (hertz - edges[:-2]) / np.diff(edges)[:-1], (edges[2:] - hertz) / np.diff(edges)[1:]
    tilt = np.abs(1 - emphasis * np.exp(-2j * np.pi * hertz / RATE)) ** 2
    return np.asarray(np.maximum(0, np.minimum(rising, falling)) * tilt, np.float32)


def cosines(bands: int, coefficients: int) -> Samples:
    """Multiply log spectra by this for their cepstra."""
    return np.asarray(np.cos(np.pi * (np.arange(bands)[:, None] + 0.5) * np.arange(coefficients) / bands), np.float32)


def is_narrow(power: Samples) -> bool:
    """Whether a summed power spectrum of speech has nothing over 4 kHz, as from a Bluetooth headset."""
    middle, high = power @ band_matrix(2 * (len(power) - 1), (1000, 3500), (4500, 7500))
    return bool(high < middle * 10 ** (-NARROW_BAND_DB / 10))


def is_chime(samples: Samples) -> bool:
    """Whether a sound is a few steady tones, like a doorbell or a toy. No voice holds its pitch so well."""
    if len(samples) < CHIME_S * RATE:
        return False
    power = np.sort(np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2)
    return bool(power[-CHIME_BINS:].sum() > CHIME_SHARE * power.sum())
