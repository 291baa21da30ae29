"""Where a voice comes from, by the phase between the channels of one microphone (GCC-PHAT).

No angle is worked out. The phases of a sound are compared with those of each player's sample calls, so the spacing,
order and polarity of the channels need not be known.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from snapref.hearing.frontend.ring_buffer import RATE
from snapref.hearing.frontend.spectra import band_matrix
from snapref.hearing.speaker.features import FRAME, Spectra, power_of
from snapref.sound import Samples

Signature = NDArray[np.complex64]
"""A seat's usual phase difference for each pair of channels and frequency. Its size says how steady that is."""

FEATURES = 11
MOST_CHANNELS = 4
"""Further channels add cost and little else."""
RISE = 2.5
"""A frequency whose power has just grown by this factor is direct sound, which reaches the microphone before echoes."""
LONGEST_DELAY_S = 0.0008
"""Between two channels: sound covers 27 cm in this time."""
DISTINCT = 0.05
"""The least spread of signatures that tells seats apart. Copies of one signal give 0, and capsules 7 cm apart 0.4."""

_BANDS = band_matrix(FRAME, (250, 1500), (1500, 4000), (4000, 7800))
_BINS = np.arange(FRAME // 2 + 1)
_APART = (_BINS[:, None] - _BINS) * RATE / FRAME * 2 * LONGEST_DELAY_S
_SMOOTH = (np.sinc(_APART) * np.exp(-((_APART / 4) ** 2))).astype(np.float32)
"""Smoothing over frequency keeps only the delays up to LONGEST_DELAY_S."""


def signature_of(samples: Spectra) -> Signature | None:
    """The direction of one player's sample calls, which lie along the first axis. None if there is one channel."""
    if samples.shape[-3] < 2:
        return None
    rising = _rising(power_of(samples))[:, None]
    summed = np.sum(_phases(samples) * rising, axis=(0, 2))
    mean = (summed.real @ _SMOOTH + 1j * (summed.imag @ _SMOOTH)) / (
        np.abs(rising.sum(axis=(0, 2)) @ _SMOOTH) + 3 * len(samples)
    )
    return np.asarray(mean / (np.abs(mean) + 0.25), np.complex64)


def direction_of(calls: Iterable[Spectra], channels: int) -> Signature | None:
    """The signature of those of a player's calls that have so many channels, if there are any."""
    fitting = [spectra for spectra in calls if len(spectra) == channels]
    return signature_of(np.stack(fitting)) if fitting else None


def spread_of(signatures: Sequence[Signature]) -> float:
    """How far signatures lie from their mean, from 0 to about 0.8."""
    stacked = np.stack(signatures)
    return float(np.sqrt(np.mean(np.abs(stacked - stacked.mean(axis=0)) ** 2)))


def direction_features(window: Spectra, signatures: Sequence[Signature | None]) -> Samples:
    """For each signature and model step, how much better than the other signatures it fits the sound.

    The axes are those of `window` before its channels, then signature, step and FEATURES. All is zero where the
    channels tell nothing.
    """
    leading, steps = window.shape[:-3], window.shape[-2] // 2
    features = np.zeros((*leading, len(signatures), steps, FEATURES), np.float32)
    pairs = len(_pairs(window.shape[-3]))
    known = {place: each for place, each in enumerate(signatures) if each is not None and len(each) == pairs}
    if len(known) < 2 or (spread := spread_of(list(known.values()))) < DISTINCT:
        return features
    stacked = np.stack(list(known.values()))
    # For each pair of channels, a matrix from frequency to signature and band.
    wanted = np.einsum("spf,fb->pfsb", np.conj(stacked - stacked.mean(axis=0)), _BANDS).reshape(pairs, len(_BINS), -1)
    power, phases = power_of(window), _phases(window)
    rising = _rising(power)
    loud = np.sqrt(np.sqrt(power / (power.max(axis=(-2, -1), keepdims=True) + 1e-20)))
    columns = []
    for weight in (rising, loud):
        fit = ((phases * weight[..., None, :, :]) @ wanted).real.mean(axis=-3)
        fit = fit.reshape(*leading, steps, 2, len(known), -1).sum(axis=-3)
        columns.append(np.moveaxis(fit / np.sqrt(_per_step(weight)[..., None, :] + 1), -2, -3))
    amount = np.broadcast_to(np.sqrt(_per_step(rising))[..., None, :, :] / 4, columns[0].shape)
    constants = np.broadcast_to(np.array([1, 2 * spread], np.float32), (*amount.shape[:-1], 2))
    features[..., list(known), :, :] = np.concatenate([*columns, amount, constants], axis=-1)
    return features


def _pairs(channels: int) -> list[tuple[int, int]]:
    return list(combinations(range(min(channels, MOST_CHANNELS)), 2))


def _phases(spectra: Spectra) -> Spectra:
    """The phase difference of each pair of channels, as a number of size one; zero where a channel is silent."""
    pairs = _pairs(spectra.shape[-3])
    cross = np.stack([spectra[..., one, :, :] * np.conj(spectra[..., other, :, :]) for one, other in pairs], axis=-3)
    return np.asarray(cross * (1 / (np.abs(cross) + 1e-20)), np.complex64)


def _rising(power: Samples) -> Samples:
    """From 0 to 1: how much of each frame and frequency is new since 20 to 40 ms before."""
    before = np.maximum(np.maximum(power[..., :-4, :], power[..., 1:-3, :]), power[..., 2:-2, :])
    rising = np.zeros_like(power)
    rising[..., 4:, :] = np.maximum(0, 1 - RISE * (before + 1e-20) / (power[..., 4:, :] + 1e-20))
    return rising


def _per_step(weight: Samples) -> Samples:
    summed = weight @ _BANDS
    return summed[..., ::2, :] + summed[..., 1::2, :]
