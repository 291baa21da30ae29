"""Simulated rooms and microphones."""

import numpy as np
from numpy import fft

from snapref.hearing.speaker.features import FRAME
from training.drawn.paint import Floats, floats
from training.drawn.sounds import RATE

SOUND_M_PER_S = 343.0
_EARLY = 640
"""Samples of an impulse response that come from mirror images of the mouth. The rest is decaying noise."""
_TAIL = 6000
_FINE = 6
"""Images are placed to this fraction of a sample, as the delay between two capsules is only a few samples."""
_MIRRORS = np.array([cell for cell in np.ndindex(9, 9, 9) if np.abs(np.subtract(cell, 4)).sum() <= 6]) - 4
_BOUNCES = np.abs(_MIRRORS).sum(axis=1)
_WHITE = floats(np.random.default_rng(0).standard_normal(40 * RATE))


def ripple(rng: np.random.Generator, bins: int, depth_db: float) -> Floats:
    """A random smooth gain for each frequency from 0 to half the sample rate."""
    knots = (0, 200, 450, 800, 1300, 2000, 3000, 4400, 6000, 8000)
    return floats(np.interp(np.linspace(0, RATE / 2, bins), knots, 10 ** (rng.normal(0, depth_db, len(knots)) / 20)))


def microphone_response(rng: np.random.Generator, *, narrow: bool) -> Floats:
    """The gain in power for each frequency of a frame. A narrow microphone is a headset's, with nothing over 4 kHz."""
    hertz = np.fft.rfftfreq(FRAME, 1 / RATE) + 1
    top = rng.uniform(3300, 3900) if narrow else rng.uniform(6500, 14000)
    band = 1 / (1 + (rng.uniform(50, 280) / hertz) ** 4) / (1 + (hertz / top) ** 60)
    return floats((band + 1e-9) * ripple(rng, len(hertz), 3) ** 2)


class Room:
    """A box with a table in it, and a microphone of one or two capsules on or above the table."""

    def __init__(self, rng: np.random.Generator, channels: int) -> None:
        self._rng = rng
        self._size = rng.uniform((2.8, 2.8, 2.2), (7, 6, 3.2))
        self._table = np.r_[self._size[:2] / 2 + rng.uniform(-0.35, 0.35, 2), 0.75]
        decay_s = rng.uniform(0.2, 0.7) if rng.random() < 0.85 else rng.uniform(0.05, 0.2)
        volume, walls = self._size.prod(), 2 * np.sum(self._size * np.roll(self._size, 1))
        kept = np.exp(-0.08 * volume / walls / decay_s)  # Eyring's formula, for amplitude.
        self._gains = np.where(_BOUNCES, kept**_BOUNCES * rng.uniform(0.35, 0.9), 1)  # Mouths face the table.
        self._fading = floats(10 ** (-3 * (np.arange(_TAIL) + 120) / RATE / decay_s))
        self._table_top = rng.uniform(0.2, 0.7) * (rng.random() < 0.5)
        centre = self._table + rng.uniform((-0.4, -0.4, 0.03), (0.4, 0.4, 0.9))
        bearing, spacing = rng.uniform(0, 2 * np.pi), np.exp(rng.uniform(np.log(0.03), np.log(0.16)))
        self._capsules = centre + np.outer(np.arange(channels) * spacing, (np.cos(bearing), np.sin(bearing), 0))
        self._restless_m = rng.uniform(0.03, 0.11)
        hertz = np.fft.rfftfreq(2 * RATE, 1 / RATE)
        tint = ripple(rng, len(hertz), 3) * floats((1 + hertz / 150) ** -rng.uniform(0, 1))
        noise = fft.irfft(fft.rfft(self._white(2 * RATE)[0]) * tint)
        self._noise = floats(noise / noise.std() * 10 ** (-rng.triangular(17, 30, 60) / 20))

    def seats(self, count: int) -> Floats:
        """Where the players' mouths usually are: round the table, not quite evenly."""
        rng = self._rng
        angles = rng.uniform(0, 2 * np.pi) + 2 * np.pi * (np.arange(count) + rng.normal(0, 0.12, count)) / count
        reach = rng.uniform(0.5, 1.05, count)
        return floats(self._table + np.c_[reach * np.cos(angles), reach * np.sin(angles), rng.uniform(0.2, 0.5, count)])

    def noise(self, length: int) -> Floats:
        """The room's noise in each channel, for a voice of unit strength."""
        starts = self._rng.integers(len(self._noise) - length, size=len(self._capsules))
        return np.stack([self._noise[start : start + length] for start in starts])

    def responses(self, seat: Floats) -> Floats:
        """The impulse response to each capsule from a mouth near the seat. The direct sound is 1 ms in."""
        mouth = seat + self._rng.normal(0, self._restless_m, 3)
        images = _MIRRORS * self._size + np.where(_MIRRORS % 2, self._size - mouth, mouth)
        images = np.vstack([images, (*mouth[:2], 2 * self._table[2] - mouth[2])])
        gains = np.r_[self._gains * np.where(self._rng.random(len(_BOUNCES)) < 0.3 * (_BOUNCES > 0), -1, 1), 0]
        gains[-1] = self._table_top
        metres = np.sqrt(np.sum((images - self._capsules[:, None]) ** 2, axis=2))
        direct = metres[0, _BOUNCES.argmin()]
        places = np.rint(((metres - direct) / SOUND_M_PER_S + 0.001) * RATE * _FINE).astype(int)
        places = places.clip(min=0)  # a mouth that strays through a wall has an echo that is nearer than itself
        fine = [
            np.bincount(at, gains * direct / far, _EARLY * _FINE)[: _EARLY * _FINE]
            for at, far in zip(places, metres, strict=True)
        ]
        early = fft.irfft(fft.rfft(floats(np.stack(fine)))[:, : _EARLY // 2 + 1])
        tail = self._white(_TAIL) * self._fading * early[:, -240:].std()
        return np.concatenate([early, tail], axis=1)

    def heard(self, dry: Floats, seat: Floats) -> Floats:
        """A sound from a mouth near the seat, as each capsule hears it."""
        size = 1 << (len(dry) + RATE // 2).bit_length()
        return floats(fft.irfft(fft.rfft(dry, size) * fft.rfft(self.responses(seat), size)))

    def _white(self, length: int) -> Floats:
        starts = self._rng.integers(len(_WHITE) - length, size=len(self._capsules))
        return np.stack([_WHITE[start : start + length] for start in starts])
