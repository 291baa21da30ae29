"""The spectra that the speaker model takes. Training computes them with this same code."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.frontend.spectra import mel_matrix
from snapref.sound import Samples

Spectra = NDArray[np.complex64]
"""The last three axes are channel, frame and frequency."""

FRAME = 512
HOP = 160
BANDS = 80
MODEL_STEP_S = 2 * HOP / RATE
"""The model answers once for every two frames."""
WINDOW_STEPS = 52
WINDOW_S = WINDOW_STEPS * MODEL_STEP_S
"""The length of sound that the model judges at a time."""
SAMPLE_STEPS = 28
SAMPLE_S = SAMPLE_STEPS * MODEL_STEP_S
SAMPLE_LEAD_S = 0.06
"""A sample call is cut to SAMPLE_S, starting this long before its onset."""

_TAPER = np.hanning(FRAME + 2)[1:-1].astype(np.float32)
_MEL = mel_matrix(FRAME, BANDS, 90, 7800, emphasis=0.9)


def spectra_of(sound: Samples, steps: int) -> Spectra:
    """Short-time spectra of sound whose last two axes are channel and time, cut or padded with silence to `steps`."""
    lead, length = (FRAME - HOP) // 2, 2 * steps * HOP
    padded = np.zeros((*sound.shape[:-1], length + FRAME - HOP), np.float32)
    padded[..., lead : lead + min(length, sound.shape[-1])] = sound[..., :length]
    return np.asarray(np.fft.rfft(sliding_window_view(padded, FRAME, axis=-1)[..., ::HOP, :] * _TAPER), np.complex64)


def power_of(spectra: Spectra) -> Samples:
    """The mean power of the channels. Unlike the power of their mix, it is not cancelled by an inverted channel."""
    return np.asarray(np.mean(np.abs(spectra) ** 2, axis=-3), np.float32)


def mel_bands(power: Samples) -> Samples:
    """Power spectra gathered into BANDS bands on the mel scale."""
    return power @ _MEL
