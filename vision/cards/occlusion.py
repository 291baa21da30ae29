"""Decides between rival readings which cards are on top."""

from dataclasses import replace
from statistics import median

import cv2

from vision.cards.classifier import logit
from vision.cards.reading import GOOD_EDGE, LONGEST, Reading
from vision.geometry import overlap

# Shares of an outline: neighbours' outlines may overlap by the first, and two of one card overlap by the second.
TOUCHING, SAME_CARD = 0.08, 0.8
CLEAR_TOP = 0.95
"""A card that abuts a likelier one must be this likely to be on top as well."""
# A covered card's outline may shrink to the part that shows: to under this share of its cover's area.
SHRUNK = 0.85
# Perspective shrinks a card as far as this, so one that is named and plainly on top must be smaller still.
_FAR_CARD, _PLAIN_TOP, _PLAIN_RANK = 0.65, 0.98, 0.995
_EDGE_MERIT = 12.0  # logits for a picture card's edge support, between rival outlines; set on real decks
_MANY = 6
_MAYBE_TOP, _NO_PICTURE = 0.15, 0.1  # probabilities
_WHOLE_EDGE, _PANEL = 0.85, 0.68  # an edge support, and a share of the card's area


def settled(readings: list[Reading]) -> list[Reading]:
    """Keeps one reading of each card, and of cards that overlap calls at most one the top. Surest top card first."""
    kept: list[Reading] = []
    named = [each for each in readings if each.top_prob > _MAYBE_TOP and each.card and each.picture_prob < _NO_PICTURE]
    readings = _of_one_size([each for each in readings if not any(_is_round_about(each, other) for other in named)])
    whole = [each for each in readings if not any(_is_panel_of(each, other) for other in readings)]
    for reading in sorted(whole, key=_merit, reverse=True):
        tops = [other for other in kept if other.top]
        if all(overlap(reading.outline, other.outline) < SAME_CARD for other in tops):
            cover = next((other for other in tops if _yields_to(reading, other)), None)
            kept.append(_covered(reading, cover) if cover else reading)
    clear = [reading for reading in kept if reading.top_prob > CLEAR_TOP]
    covers = [next((other for other in clear if _is_shrunk_by(reading, other)), None) for reading in kept]
    kept = [_covered(reading, cover) if cover else reading for reading, cover in zip(kept, covers, strict=True)]
    return sorted(kept, key=lambda each: -each.top_prob)


def _is_round_about(reading: Reading, named: Reading) -> bool:
    """Whether a seeming picture card is only an ordinary card with what lies round it."""
    larger = cv2.contourArea(reading.outline) * _PANEL > cv2.contourArea(named.outline)
    if reading.picture_prob < 0.5 and not (larger and reading.card is None):
        return False
    plain = (reading.edge_support or 0) > _WHOLE_EDGE and not named.top
    return not plain and overlap(reading.outline, named.outline) > 0.5


def _of_one_size(readings: list[Reading]) -> list[Reading]:
    """Where many picture cards lie in plain view, an outline of another size is of a panel, or of two cards."""
    plain = [cv2.contourArea(each.outline) for each in readings if each.top and (each.edge_support or 0) > _WHOLE_EDGE]
    if len(plain) < _MANY:
        return readings
    usual = median(plain)
    sizes = (cv2.contourArea(each.outline) / usual for each in readings)
    return [
        each
        for each, size in zip(readings, sizes, strict=True)
        if each.edge_support is None or _PANEL < size < 1 / _PANEL or not _has_rival(each, readings, usual)
    ]


def _has_rival(reading: Reading, readings: list[Reading], usual_area: float) -> bool:
    """Whether a card of the usual size lies there too. Perspective alone makes some cards larger than others."""
    usual = (each for each in readings if _PANEL < cv2.contourArea(each.outline) / usual_area < 1 / _PANEL)
    return any(overlap(reading.outline, each.outline) > SAME_CARD for each in usual)


def _merit(reading: Reading) -> float:
    return logit(reading.top_prob) + _EDGE_MERIT * ((reading.edge_support or GOOD_EDGE) - GOOD_EDGE)


def _is_panel_of(reading: Reading, other: Reading) -> bool:
    """Whether an outline lies within a far larger one that is plainly a picture card's."""
    plain = other.top and (other.edge_support or 0) > _WHOLE_EDGE
    smaller = cv2.contourArea(reading.outline) < _PANEL * cv2.contourArea(other.outline)
    return plain and smaller and reading.card is None and overlap(reading.outline, other.outline) > SAME_CARD


def _covered(reading: Reading, cover: Reading) -> Reading:
    return replace(reading, top=False, top_prob=reading.top_prob * (1 - cover.top_prob))


def _yields_to(reading: Reading, likelier: Reading) -> bool:
    if reading.card and likelier.picture_prob > 0.5:
        return False
    overlaps = overlap(reading.outline, likelier.outline) > TOUCHING
    clear = reading.top_prob > CLEAR_TOP or (reading.edge_support or 0) > _WHOLE_EDGE
    return overlaps or (not clear and _abuts(reading, likelier))


def _is_shrunk_by(reading: Reading, other: Reading) -> bool:
    if reading.card and other.picture_prob > 0.5:
        return False
    plain = reading.top_prob > _PLAIN_TOP and reading.confidence > _PLAIN_RANK and reading.length < LONGEST
    least = _FAR_CARD if plain else SHRUNK
    smaller = cv2.contourArea(reading.outline) < least * cv2.contourArea(other.outline)
    return smaller and (reading.edge_support or 0) < _WHOLE_EDGE and _abuts(reading, other)


def _abuts(reading: Reading, other: Reading) -> bool:
    grown = reading.centre + (reading.outline - reading.centre) * 1.12
    return overlap(grown, other.outline) > 0.015
