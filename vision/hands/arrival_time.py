"""Times a hand's arrival more finely than a frame, from its path.

A slapping hand comes in at a steady speed and stops dead. Each pair of a moment and a speed says how far the hand
still had to go in every frame; the pairs are weighed by where its fingertips were seen, and by how far its wrist and
sleeve lay from where they came to rest, which also shows for a hand that lands on others.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.hands.polar_profile import ALONG, STEP, Profile

USUAL_REST = -0.9  # card widths beyond the card's middle at which slapping fingertips stop
_REST_SIGMA = 0.45  # from a child's hand to an adult's
_TIP_SIGMA = 0.1  # card widths, for a hand at rest
_TIP_SIGMA_PER_WIDTH = 0.07  # and more for each width still to go, as no real hand keeps its speed
_SPEEDS = np.geomspace(2, 70, 40)  # card widths a second: 0.13 to 4.4 m/s
_MOMENT_STEP_S = 0.002
_SHIFTS = np.arange(0, 26)  # in steps along the arm
_WRIST = 1.0  # nearer than this to the pile, cards confuse the arm's appearance
_MIN_COMMON = 6  # steps of arm that two frames must both show to be compared
_APPEARANCE_NOISE = 0.012  # the mismatch of one arm with itself a frame later
_FAIR_MATCH = 0.07  # the mismatch of an arm with its blurred self
_APPEARANCE_WEIGHT = 2.0
_SPREAD = 0.8  # the real errors against those that the weights foretell, on 160 simulated slaps
_LEAST_SIGMA_S = 0.004  # blur and rolling shutters allow no better


@dataclass(frozen=True)
class Arrival:
    """When a hand stopped, the standard deviation of that, and its speed in card widths a second."""

    t: float
    sigma_s: float
    speed: float


def time_arrival(times: Sequence[float], profiles: Sequence[Profile]) -> Arrival:
    """Fits the profiles of one arm in the frames at these times. The last is of the hand at rest."""
    rest = profiles[-1]
    moments = np.arange(times[0], times[-1] + _MOMENT_STEP_S, _MOMENT_STEP_S)
    to_go = np.maximum(moments[:, None, None] - np.array(times), 0) * _SPEEDS[:, None]
    cost = _tips_cost(to_go, profiles)
    for frame, profile in enumerate(profiles[:-1]):
        cost += np.interp(to_go[..., frame], _SHIFTS * STEP, _mismatches(profile, rest))
    weights = np.exp(cost.min() - cost)
    weights /= weights.sum()
    t = float(weights.sum(axis=1) @ moments)
    sigma = _SPREAD * float(np.sqrt(weights.sum(axis=1) @ (moments - t) ** 2))
    return Arrival(t, float(np.hypot(sigma, _LEAST_SIGMA_S)), float(np.exp(weights.sum(axis=0) @ np.log(_SPEEDS))))


def _tips_cost(to_go: NDArray[np.float64], profiles: Sequence[Profile]) -> NDArray[np.float64]:
    """How badly the fingertips fit each path, given the resting place that suits it best."""
    seen = [frame for frame, profile in enumerate(profiles) if profile.tip is not None]
    tips = np.array([profiles[frame].tip for frame in seen], np.float64)
    rest = USUAL_REST if profiles[-1].tip is None else profiles[-1].tip
    precision = (_TIP_SIGMA + _TIP_SIGMA_PER_WIDTH * np.abs(tips - rest) ** 1.5) ** -2
    rests = tips - to_go[..., seen]
    best = (rests @ precision + USUAL_REST / _REST_SIGMA**2) / (precision.sum() + _REST_SIGMA**-2)
    misfit = np.log1p((rests - best[..., None]) ** 2 * precision / 4) * 2.5  # heavy tails: a tip may be a shadow's
    cost = misfit.sum(axis=2) + ((best - USUAL_REST) / _REST_SIGMA) ** 2 / 2
    for frame, profile in enumerate(profiles):
        if profile.tip is None:  # then it was out of the picture, or already among the other hands
            place = best + to_go[..., frame]
            out_of_view = np.isnan(profile.appearance[(profile.front + 2 * STEP) < ALONG, 0]).all()
            wrong_side = profile.front - place if out_of_view else place - profile.front
            cost += np.log1p((np.maximum(wrong_side, 0) / (0.6 if out_of_view else 0.25)) ** 2)
    return np.asarray(cost)


def _mismatches(profile: Profile, rest: Profile) -> NDArray[np.float64]:
    """The cost of each shift of the resting arm, outwards, onto the arm in an earlier frame."""
    start = int(np.searchsorted(ALONG, _WRIST))
    resting = rest.appearance[start:]
    errors = np.full(len(_SHIFTS), np.nan)
    for shift in _SHIFTS:
        earlier = profile.appearance[start + shift :]
        gaps = ((earlier - resting[: len(earlier)]) ** 2).mean(axis=1)
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) >= _MIN_COMMON:
            errors[shift] = gaps.mean()
    if np.isnan(errors).all():
        return np.zeros(len(_SHIFTS))
    costs = _APPEARANCE_WEIGHT * np.log(errors + _APPEARANCE_NOISE)
    # A shift that cannot be checked is as likely as a fair match.
    return np.asarray(
        np.where(np.isnan(costs), min(np.nanmedian(costs), _APPEARANCE_WEIGHT * np.log(_FAIR_MATCH)), costs)
    )
