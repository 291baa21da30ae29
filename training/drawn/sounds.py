"""Slaps, card noises and rooms, made from shaped noise."""

from pathlib import Path

import av
import numpy as np

from training.drawn.paint import Floats, floats

RATE = 16000
"""Samples a second, for every sound here."""


def _seconds(length_s: float) -> Floats:
    return floats(np.arange(int(length_s * RATE)) / RATE)


def _hiss(rng: np.random.Generator, length_s: float, low_hz: float, high_hz: float, order: int = 2) -> Floats:
    """Noise of unit strength in a band with gentle edges. It loops without a click."""
    count = int(length_s * RATE)
    hz = np.fft.rfftfreq(count, 1 / RATE) + 1
    band = 1 / (1 + (low_hz / hz) ** order) / (1 + (hz / high_hz) ** order)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(count)) * band, count)
    return floats(noise / noise.std())


def to_peak(sound: Floats) -> Floats:
    return floats(sound / np.abs(sound).max())


def slap(rng: np.random.Generator, on_hand: bool = False) -> Floats:
    """The crack of skin, and the table's thud, which a hand underneath muffles. It starts at the first sample."""
    t = _seconds(0.25)
    crack = _hiss(rng, 0.25, rng.uniform(500, 1100), rng.uniform(3000, 6000)) * np.exp(-t / rng.uniform(0.005, 0.011))
    thud = sum(np.sin(2 * np.pi * hz * t) * np.exp(-t * hz / 7) for hz in rng.uniform(90, 420, 4))
    return to_peak(floats(crack + thud * (0.12 if on_hand else 0.35)))


def card_tap(rng: np.random.Generator) -> Floats:
    t = _seconds(0.08)
    return to_peak(floats(_hiss(rng, 0.08, 1200, 6000) * np.exp(-t / rng.uniform(0.004, 0.012))))


def card_slide(rng: np.random.Generator) -> Floats:
    t = _seconds(0.35)
    return to_peak(floats(_hiss(rng, 0.35, 1800, 5500) * np.sin(np.pi * t / 0.35) ** 2))


def room_noise(rng: np.random.Generator) -> Floats:
    """Eight seconds of rumble and hum, of unit strength, to be looped."""
    return floats(_hiss(rng, 8, 50, 400, order=1) + 0.2 * np.sin(2 * np.pi * 100 * _seconds(8)))


def room_echo(rng: np.random.Generator, decay_s: float, strength: float) -> Floats:
    """An impulse response whose tail has `strength` times the direct sound's level and falls 60 dB in `decay_s`."""
    t = _seconds(decay_s)
    tail = _hiss(rng, decay_s, 150, 3500) * 10 ** (-3 * t / decay_s) * (t > 0.004)
    response = strength * tail / np.linalg.norm(tail)
    response[0] = 1
    return floats(response)


def read_sound(path: Path) -> Floats:
    """Any sound file, as one channel at RATE."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(str(path)) as file:
        parts = [part for frame in [*file.decode(audio=0), None] for part in resampler.resample(frame)]
    return floats(np.concatenate([part.to_ndarray()[0] for part in parts]))
