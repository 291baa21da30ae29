"""Turns measurements into the plain, rounded values of evidence, which are the same after a trip through a log."""

from collections.abc import Mapping

import numpy as np

from vision.cards.probs import ProbGrid, card_name
from vision.evidence import CardProbs, TablePoint

_LEAST_LISTED = 1e-3
_MOST_LISTED = 8


def seconds(t: float) -> float:
    """A time, to 0.1 ms."""
    return round(float(t), 4)


def probability(value: float) -> float:
    """A probability or a share, to four significant digits."""
    return float(f"{value:.4g}")


def point(at: TablePoint | np.ndarray) -> TablePoint:
    """A place, to 0.1 px."""
    return TablePoint(round(float(at[0]), 1), round(float(at[1]), 1))


def picture_probs(named: Mapping[str, float]) -> CardProbs:
    """The likeliest pictures. Their sum stays below 1 too."""
    return {name: probability(p * (1 - _LEAST_LISTED / 2)) for name, p in named.items() if p >= _LEAST_LISTED}


def card_probs(probs: ProbGrid) -> CardProbs:
    """The likeliest cards, surest first. Their sum stays below 1, so that no other card is ruled out."""
    flat = probs.ravel().astype(np.float64) * (1 - _LEAST_LISTED / 2)
    order = np.argsort(-flat, kind="stable")[:_MOST_LISTED]
    return {card_name(int(index)): probability(flat[index]) for index in order if flat[index] >= _LEAST_LISTED}
