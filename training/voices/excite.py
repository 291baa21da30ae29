"""Turns calm takes into shouts with the WORLD vocoder: higher, brighter, and longer or shorter."""

from dataclasses import replace

import numpy as np
import pyworld

from training.drawn.paint import Floats
from training.drawn.sounds import RATE
from training.voices.takes import Take, faded

FRAME_MS = 10.0
PITCH_RISES = ((1.1, 1.35), (1.35, 1.8))
"""The range of each style, as a factor on the calm pitch. Shouting raises a voice by up to an octave."""


def excited(take: Take, rng: np.random.Generator) -> Take:
    """The take with a raised and a shouted style added."""
    sound = take.styles[0].astype(np.float64)
    pitch, times = pyworld.dio(sound, RATE, f0_ceil=600, frame_period=FRAME_MS, allowed_range=0.2, speed=4)
    envelope = pyworld.cheaptrick(sound, pitch, times, RATE, fft_size=1024)
    shouts = (_shout(pitch, envelope, rng.uniform(*rise), rng) for rise in PITCH_RISES)
    return replace(take, styles=(take.styles[0], *shouts))


def _shout(pitch: Floats, envelope: Floats, rise: float, rng: np.random.Generator) -> Floats:
    effort, hertz = np.log2(rise), np.linspace(0, RATE / 2, envelope.shape[1])
    # Vowels are drawn out more than consonants are.
    ends = np.cumsum(np.where(pitch > 0, rng.uniform(0.9, 1.45), rng.uniform(0.85, 1.15)))
    frames = np.searchsorted(ends, np.arange(0.5, ends[-1]))
    pitch, envelope, along = pitch[frames], envelope[frames], np.linspace(0, np.pi, len(frames))
    contour = np.exp(rng.normal(0, 0.06) * np.cos(along) - rng.normal(0.03, 0.05) * np.cos(2 * along))
    # A wider jaw raises the first formant, and effort lifts the upper harmonics.
    source = hertz / (1 + 0.2 * effort * rng.uniform(0.3, 1.3) * np.exp(-hertz / 1500))
    gain_db = effort * rng.uniform(3, 13) * np.interp(hertz, (0, 300, 1200, 3500, 8000), (-0.6, -0.4, 0.7, 1, 0.3))
    shouted = envelope[:, np.rint(source / hertz[1]).astype(int)] * 10 ** (gain_db / 10)
    voiced = pitch[:, None] > 0
    breath = np.clip((hertz / rng.uniform(4000, 9000)) ** 1.5 + rng.uniform(0.01, 0.12), 0, 0.99)
    parts = pitch * rise * contour, np.where(voiced, shouted, envelope), np.where(voiced, breath, 1.0)
    return faded(pyworld.synthesize(*map(np.ascontiguousarray, parts), RATE, FRAME_MS))
