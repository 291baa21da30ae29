"""What set-up can tell a family about their sample calls and their microphone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.table import Seat
from snapref.hearing.frontend.spectra import is_narrow
from snapref.hearing.speaker.attribution import NAMED
from snapref.hearing.speaker.direction import DISTINCT, Signature, direction_of, spread_of
from snapref.hearing.speaker.features import power_of
from snapref.hearing.speaker.model import Part, score_window
from snapref.hearing.speaker.samples import Sample, is_noise, read_sample
from snapref.hearing.speaker.voices import TAKES_USED

OWN_DIRECTION = 0.8
"""The share of two players' samples that must lie nearer to their own direction than to the other's."""

_Judge = Callable[[Sample, Sequence[Sample], Sequence[Sample]], float]
"""Takes a sample, the rest of its player's samples and another player's, and says how surely it is its player's."""


@dataclass(frozen=True)
class MicrophoneCheck:
    """What the sample calls show of the microphone that took them."""

    narrow_band: bool = False
    """It passes nothing over 4 kHz, as a Bluetooth headset does, and so loses the "s" of "snap"."""
    tells_direction: bool = False
    """Its channels tell at least two players apart by where they sit."""
    same_direction: tuple[tuple[str, str], ...] = ()
    """If it does, the pairs of players whom it cannot tell apart in that way."""


def too_alike(seats: Sequence[Seat]) -> list[tuple[str, str]]:
    """The pairs of players whose samples, each judged against the rest, would mostly not be named."""
    return [pair for pair, odds in _judged(_samples(seats), _by_model).items() if np.median(odds) < NAMED]


def check_microphone(seats: Sequence[Seat]) -> MicrophoneCheck:
    """Judges the microphone from the seats' sample calls."""
    samples = _samples(seats)
    if not samples:
        return MicrophoneCheck()
    power = np.sum([power_of(each.spectra) for own in samples.values() for each in own], axis=(0, 1))
    shares = {pair: np.mean(nearer) for pair, nearer in _judged(samples, _by_direction).items()}
    same = tuple(pair for pair, share in shares.items() if share < OWN_DIRECTION)
    tells = len(same) < len(shares)
    return MicrophoneCheck(is_narrow(power), tells, same if tells else ())


def _samples(seats: Sequence[Seat]) -> dict[str, list[Sample]]:
    calls = {seat.name: [path for path in seat.voice if not is_noise(path)][-TAKES_USED:] for seat in seats}
    return {name: list(map(read_sample, paths)) for name, paths in calls.items() if paths}


def _judged(samples: Mapping[str, Sequence[Sample]], judge: _Judge) -> dict[tuple[str, str], list[float]]:
    """For each pair of players, the judgement of each of their samples. A player's only sample is its own rest."""
    return {
        pair: [
            judge(sample, [each for each in samples[own] if each is not sample] or [sample], samples[other])
            for own, other in (pair, pair[::-1])
            for sample in samples[own]
        ]
        for pair in combinations(samples, 2)
    }


def _by_model(sample: Sample, own: Sequence[Sample], other: Sequence[Sample]) -> float:
    sides, channels = (own, other[-len(own) :]), len(sample.spectra)
    parts = [Part("", "", [each.bands for each in side], _direction(side, channels)) for side in sides]
    return float(score_window(sample.sound.samples, 0.0, parts, unsampled=False).first[0])


def _direction(samples: Sequence[Sample], channels: int) -> Signature | None:
    return direction_of([sample.spectra for sample in samples], channels)


def _by_direction(sample: Sample, own: Sequence[Sample], other: Sequence[Sample]) -> float:
    """1 if the sample's direction is clearly nearer to its own player's, and otherwise 0."""
    heard, ours, theirs = (_direction(side, len(sample.spectra)) for side in ([sample], own, other))
    if heard is None or ours is None or theirs is None or spread_of([ours, theirs]) < DISTINCT:
        return 0.0
    return float(np.mean((heard * np.conj(ours - theirs)).real) > DISTINCT)
