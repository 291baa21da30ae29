"""A source-filter vocoder that says a calm take again as a shout.

WORLD analyses each take once. Synthesis is our own, as it must be quick enough to make every shout afresh.
"""

from dataclasses import astuple, dataclass

import numpy as np
import pyworld
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE

HOP = 128
BINS = HOP + 1
HIGHEST_HZ = 640.0
"""The pitch of a shrieking child."""
_HERTZ = np.linspace(0, RATE / 2, BINS)
_TAPER = floats(np.sqrt(np.hanning(2 * HOP + 1)[:-1]))
_KNOTS_HZ = (0, 300, 700, 1200, 2200, 3500, 5500, 8000)
_TILT = np.array((-0.6, -0.4, 0.3, 0.7, 0.9, 1, 0.5, 0))
"""The shape, at those frequencies, of what effort adds to a vowel."""
_MOST_SEMITONES = 4.0
"""A pitch that is further from the take's median is an error of the tracker."""


def _spectra(sound: Floats) -> NDArray[np.complex64]:
    return np.asarray(fft.rfft(sliding_window_view(np.pad(sound, HOP), 2 * HOP)[::HOP] * _TAPER), np.complex64)


_NOISE = _spectra(floats(np.random.default_rng(0).standard_normal(20 * RATE)))


@dataclass(frozen=True, eq=False)
class Analysis:
    """A take as the vocoder knows it, with a row for each HOP samples."""

    pitch_hz: float
    """The median."""
    contour: Floats
    """In octaves above the median."""
    voicing: Floats
    """From 0 for a hiss to 1 for a vowel."""
    envelope: NDArray[np.float16]
    """In dB, for each of BINS frequencies."""


@dataclass(frozen=True)
class Manner:
    """How a shout differs from calm speech. The ranges are set by hand, round what studies of shouting report."""

    colour_db: Floats
    """At each of _KNOTS_HZ."""
    rise: float
    """Of the pitch, in octaves."""
    slope: float
    """Of the pitch over the word, in octaves."""
    arch: float
    """Of the pitch in the middle of the word, in octaves."""
    tilt_db: float
    """Effort lifts the upper harmonics."""
    jaw: float
    """A wider jaw raises the first formant by this share."""
    drawl: float
    """The logarithm of the factor by which vowels are drawn out."""
    consonant_db: float
    """Consonants cannot be shouted, and so fall behind the vowels."""
    breath: float
    """The share of noise in the upper harmonics."""

    @staticmethod
    def draw(rng: np.random.Generator, pitch_hz: float) -> "Manner":
        """The loudest shout of somebody who speaks at that pitch."""
        shouted_hz = 330 * (pitch_hz / 150) ** 0.45 * 2 ** rng.normal(0, 0.28)  # Deep voices rise the most.
        rise = np.log2(min(shouted_hz, HIGHEST_HZ) / pitch_hz)
        slope, arch, colour_db = rng.normal(0, 0.16), rng.normal(0.1, 0.1), rng.normal(0, 3, len(_KNOTS_HZ))
        others = rng.uniform((2, 0.04, -0.1, -18, 0.05), (14, 0.25, 0.4, -3, 0.7))
        return Manner(floats(colour_db), max(0.15, rise), slope, arch, *others.tolist())

    def once(self, rng: np.random.Generator, effort: float, fickleness: float) -> "Manner":
        """One call, with an effort from 0 to 1. At a `fickleness` of 1, calls differ half as much as people."""
        colour_db, *numbers = astuple(self)
        spreads = fickleness * np.array((0.11, 0.09, 0.06, 2.0, 0.03, 0.09, 2.5, 0.1))
        colour_db = rng.normal(effort * colour_db, 1.5 * fickleness)
        return Manner(floats(colour_db), *rng.normal(effort * np.array(numbers), spreads).tolist())


def analyse(sound: Floats) -> Analysis:
    """The pitch, voicing and spectral envelope of a take."""
    precise = sound.astype(np.float64)
    pitch, times = pyworld.dio(precise, RATE, f0_ceil=500, frame_period=1000 * HOP / RATE, allowed_range=0.2, speed=2)
    tracked = pitch > 0
    median = float(np.median(pitch[tracked])) if tracked.any() else 180.0
    octaves = np.log2(np.where(tracked, pitch, median) / median)
    tracked &= np.abs(octaves) < _MOST_SEMITONES / 12
    contour = np.interp(times, times[tracked], octaves[tracked]) if tracked.any() else 0 * times
    power = pyworld.cheaptrick(precise, median * 2**contour, times, RATE, fft_size=1024)[:, ::4] + 1e-12
    # The tracker loses creaky and noisy vowels, so any frame that is loud and not hissy counts as voiced too.
    low, high = power[:, (_HERTZ > 100) & (_HERTZ < 2500)].sum(axis=1), power[:, _HERTZ > 3500].sum(axis=1)
    voiced = (low > high) & (tracked | ((low > 8 * high) & (low > low.max() / 100)))
    voicing = np.convolve(np.pad(voiced, 1, "edge"), (0.25, 0.5, 0.25), "valid")
    return Analysis(median, floats(contour), floats(voicing), (10 * np.log10(power)).astype(np.float16))


def shout(rng: np.random.Generator, take: Analysis, pitch_hz: float, manner: Manner) -> Floats:
    """The take as it would be shouted by somebody who speaks at that pitch, at unit peak."""
    ends = np.cumsum(np.exp(take.voicing * manner.drawl + rng.normal(0, 0.05)))
    frames = np.searchsorted(ends, np.arange(0.5, ends[-1]))
    voicing = take.voicing[frames, None]
    along = np.pi * np.cumsum(voicing + 1e-3) / np.sum(voicing + 1e-3)
    octaves = 0.6 * take.contour[frames] - manner.slope * np.cos(along) / 2 - manner.arch * np.cos(2 * along) / 2
    pulses = _pulses(pitch_hz * 2 ** (manner.rise + octaves + rng.normal(0, 0.012, len(frames))))
    source = _HERTZ / (1 + manner.jaw * np.exp(-_HERTZ / 1500)) * rng.normal(1, 0.012)
    envelope_db = floats(take.envelope[frames][:, np.rint(source / _HERTZ[1]).astype(int).clip(0, HOP)])
    vowel_db = floats(np.interp(_HERTZ, _KNOTS_HZ, manner.tilt_db * _TILT + manner.colour_db))
    gain = 10 ** ((envelope_db + voicing * vowel_db + (1 - voicing) * manner.consonant_db) / 20)
    periodic = voicing * floats(np.clip(1 - (_HERTZ / 5000) ** 2 * np.clip(manner.breath, 0.03, 1), 0.05, 0.997))
    noise = _NOISE[rng.integers(len(_NOISE) - len(frames)) :][: len(frames)]
    pieces = fft.irfft(gain * (np.sqrt(periodic) * _spectra(pulses)[:-1] + np.sqrt(1 - periodic) * noise))
    pieces *= _TAPER
    sound = (pieces[:, HOP:] + np.vstack([pieces[1:, :HOP], np.zeros((1, HOP), np.float32)])).ravel()
    return floats(sound / (np.abs(sound).max() + 1e-9))


def _pulses(pitch_hz: Floats) -> Floats:
    """Equal harmonics up to half the sample rate, at unit power. `pitch_hz` has a value for each HOP samples."""
    hertz = np.interp(np.arange(len(pitch_hz) * HOP) / HOP, np.arange(len(pitch_hz)), pitch_hz)
    half_phase, harmonics = floats(np.pi * (np.cumsum(hertz / RATE) % 1)) + 1e-4, int(RATE / 2 / hertz.max())
    return floats((np.sin((2 * harmonics + 1) * half_phase) / np.sin(half_phase) - 1) / np.sqrt(2 * harmonics))
