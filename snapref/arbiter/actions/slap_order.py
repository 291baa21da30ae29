"""Puts slaps in order, by their times, which hand lies on top and what was heard, no further than the evidence goes."""

from collections.abc import Sequence
from math import hypot, log
from typing import NamedTuple

from vision.evidence import Touch

SOUND_SIGMA_S = 0.003
"""The uncertainty of an impact's time."""
SAME_SLAP_S = 0.035
"""An impact that is further than this from a sharply timed touch may be another slap's, and does not date it."""
ORDERED = 2.0
"""Standard deviations between two slaps before one is called first."""
ORDERED_IF_HEARD_AS_ONE = 3.0
"""The same when the hands were seen together, and a microphone that usually hears slaps apart heard one impact."""
ORDERED_IF_HEARD = 0.7
"""And when two impacts were heard, as far apart as the picture has them."""
# The rest were set on simulated slaps 0 to 60 ms apart.
SUREST_LOOK = 0.999
"""No look at one hand is trusted further."""
STACKED, PLAINLY_BENEATH = 0.4, 3.0
"""The probability that the later hand lies on another, and the log odds by which that exceeds the first hand's, from
which the look alone puts them in order."""


class Timing(NamedTuple):
    """When a slap landed, and whether it is known to have been before all the others."""

    t: float
    sigma_s: float
    first: bool = False


def timings(touches: Sequence[Touch], impacts: Sequence[float], hearing: float) -> list[Timing]:
    """One for each of the touches, which are in order of time. Slaps that cannot be put in order get the same time.

    Sound refines a time. It never proves a slap, and never says whose it was. `hearing` is how often it hears one.
    """
    first, *rest = touches
    if not rest:
        near = (impact for impact in impacts if abs(impact - first.t) <= max(SAME_SLAP_S, 3 * first.sigma_s))
        nearest = min(near, key=lambda impact: abs(impact - first.t), default=None)
        return [Timing(first.t, first.sigma_s) if nearest is None else Timing(nearest, SOUND_SIGMA_S)]
    gap, sigma = rest[0].t - first.t, hypot(first.sigma_s, rest[0].sigma_s)
    heard_apart = len(impacts) == len(touches) and abs(impacts[1] - impacts[0] - gap) <= 2 * sigma
    if heard_apart and _is_before(first, rest[0], ORDERED_IF_HEARD):
        return [Timing(t, SOUND_SIGMA_S, first=place == 0) for place, t in enumerate(impacts)]
    heard_as_one = len(impacts) == 1 and hearing > 0.5
    ordered = ORDERED_IF_HEARD_AS_ONE if heard_as_one and first.on_hands else ORDERED
    level = [touch for touch in rest if not _is_before(first, touch, ordered)]
    later = [Timing(first.t if touch in level else touch.t, touch.sigma_s) for touch in rest]
    return [Timing(first.t, first.sigma_s, first=not level), *later]


def _is_before(first: Touch, later: Touch, deviations: float) -> bool:
    """Whether one hand is seen beneath the other, or leads by so many standard deviations and is not seen on top."""
    lead = (later.t - first.t) / max(hypot(first.sigma_s, later.sigma_s), 1e-6)
    if first.on_top is None or later.on_top is None:
        return lead >= deviations
    look = _log_odds(later.on_top) - _log_odds(first.on_top)
    return (later.on_top >= STACKED and look >= PLAINLY_BENEATH) or (look > 0 and lead >= deviations)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - SUREST_LOOK), SUREST_LOOK)
    return log(probability / (1 - probability))
