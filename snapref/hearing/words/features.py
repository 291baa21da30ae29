"""The spectra that the keyword model takes, which are Whisper's. Training computes them with this same code."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.sound import Samples

BANDS = 80
FRAME, HOP = 400, 160
MODEL_STEP_S = 2 * HOP / RATE
"""The model answers once for every two frames."""
MOST_STEPS = 320
"""The longest sound that it takes."""

_TAPER = np.hanning(FRAME + 1)[:-1].astype(np.float32)
_PEAK = 0.4
_HISS = np.random.default_rng(0).normal(0, _PEAK / 1000, 4096).astype(np.float32)


def levelled(sound: Samples) -> Samples:
    """At a usual loudness and over a faint hiss, as recognisers were trained on sound that is never quite silent."""
    return np.asarray(sound * (_PEAK / (np.abs(sound).max() + 1e-9)) + np.resize(_HISS, len(sound)), np.float32)


def log_mel(sound: Samples) -> Samples:
    """Band by frame, from about -1 to 1."""
    frames = sliding_window_view(np.pad(sound, FRAME // 2), FRAME)[::HOP][: 2 * max(1, len(sound) // (2 * HOP))]
    logs = np.log10(np.abs(np.fft.rfft(frames * _TAPER)) ** 2 @ _MEL + 1e-10).T
    return np.asarray(np.maximum(logs, logs.max() - 8) / 4 + 1, np.float32)


def _slaney_bands() -> Samples:
    """Triangles of equal area, evenly spaced up to 1 kHz and in even ratios above."""
    ratio = 6.4 ** (1 / 27)
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / np.log(ratio), BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * ratio ** (mels - 15))
    hertz = np.fft.rfftfreq(FRAME, 1 / RATE)[:, None]
    rising, falling = (hertz - edges[:-2]) / np.diff(edges)[:-1], (edges[2:] - hertz) / np.diff(edges)[1:]
    return np.asarray(np.maximum(0, np.minimum(rising, falling)) * 2 / (edges[2:] - edges[:-2]), np.float32)


_MEL = _slaney_bands()
