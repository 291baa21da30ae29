"""Looks back through the last frames for when, and by whom, a change that has just been recognised was made."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from vision.arms import arm_on
from vision.contrast import MOVED
from vision.frame import Image
from vision.geometry import Footprint, Outline, Point
from vision.motion import Glimpse

_IN_PLACE = 0.45  # share of a card's new pixels that show once it is down, with a hand still on it
_MIN_NEW = 0.02  # share of a card's pixels; fewer tell nothing
_STIRRED = 0.1  # share of a card that is covered once something has come over it
SAME_PATTERN = 0.85  # correlation
_ARM_LOOKS = 3


def _alike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(first.astype(np.int16) - second).max(axis=1) <= 2 * MOVED)


def gone_back(place: Footprint, now: Glimpse, with_card: Image, without: Image) -> float:
    """Of the pixels that a card changed, the share that looks again as it did without it."""
    before = place.pixels(without)
    telling = ~_alike(place.pixels(with_card), before)
    back = _alike(place.pixels(now.levels), before) & (place.pixels(now.covered) == 0)
    return float(back[telling].mean()) if telling.any() else 0.0


def correlation(place: Footprint, levels: Image, other: Image) -> float:
    """How alike a place is in two pictures, in whatever light."""
    first, second = (place.pixels(each)[:, 1].astype(np.float32) for each in (levels, other))
    patterned = len(first) > 1 and min(first.std(), second.std()) > 1
    return float(np.corrcoef(first, second)[0, 1]) if patterned else 0.0


def stirred_since(history: Sequence[Glimpse], place: Footprint) -> Glimpse:
    """The last frame before whatever has now come to a place began to."""
    stirred = False
    for glimpse in reversed(history):
        busy = place.share(glimpse.covered) > _STIRRED or place.share(glimpse.moving) > _STIRRED
        if stirred and not busy:
            if correlation(place, history[-1].levels, glimpse.levels) < SAME_PATTERN:
                return glimpse
            stirred = False  # that was only a hand going by
        stirred |= busy
    return history[0]


def in_place_since(history: Sequence[Glimpse], place: Footprint, before: Image) -> float:
    """Since when a place has looked as it does now, judged on the pixels that differ from `before`."""
    now = place.pixels(history[-1].levels)
    new = ~_alike(now, place.pixels(before))
    if new.sum() < _MIN_NEW * len(new) or not new.any():
        return history[-1].t
    since = history[-1].t
    for glimpse in reversed(history):
        if _alike(now[new], place.pixels(glimpse.levels)[new]).mean() < _IN_PLACE:
            break
        since = glimpse.t
    return since


def left_at(history: Sequence[Glimpse], place: Footprint) -> float:
    """When the last hand left a place from which a card has gone."""
    for glimpse in reversed(history):
        if place.share(glimpse.covered) > _STIRRED or place.share(glimpse.moving) > 2 * _STIRRED:
            return glimpse.t
    return history[-1].t


def arm_between(history: Sequence[Glimpse], outline: Outline, start: float, end: float) -> Point | None:
    """Where the arm that was most often on a card in that time enters the picture."""
    glimpses = [glimpse for glimpse in history if start <= glimpse.t <= end]
    step = max(1, len(glimpses) // _ARM_LOOKS)
    entries = [entry for glimpse in glimpses[::step] if (entry := arm_on(glimpse, outline))]
    if not entries:
        return None
    near = max(history[-1].covered.shape) / 8
    votes = Counter({entry: sum(np.hypot(*np.subtract(entry, other)) < near for other in entries) for entry in entries})
    return votes.most_common(1)[0][0]
