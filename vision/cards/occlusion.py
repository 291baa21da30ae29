"""Decides between rival readings which cards are on top."""

from dataclasses import replace

import cv2

from vision.cards.reading import Reading
from vision.geometry import overlap

# Shares of an outline: neighbours' outlines may overlap by the first, and two of one card overlap by the second.
TOUCHING, SAME_CARD = 0.08, 0.8
CLEAR_TOP = 0.95
"""A card that abuts a likelier one must be this likely to be on top as well."""
# A covered card's outline may shrink to the part that shows: to under this share of its cover's area.
SHRUNK = 0.85


def settled(readings: list[Reading]) -> list[Reading]:
    """Keeps one reading of each card, and of cards that overlap calls at most one the top. Surest top card first."""
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda each: -each.top_prob):
        tops = [other for other in kept if other.top]
        if all(overlap(reading.outline, other.outline) < SAME_CARD for other in tops):
            cover = next((other for other in tops if _yields_to(reading, other)), None)
            kept.append(_covered(reading, cover) if cover else reading)
    clear = [reading for reading in kept if reading.top_prob > CLEAR_TOP]
    covers = [next((other for other in clear if _is_shrunk_by(reading, other)), None) for reading in kept]
    kept = [_covered(reading, cover) if cover else reading for reading, cover in zip(kept, covers, strict=True)]
    return sorted(kept, key=lambda each: -each.top_prob)


def _covered(reading: Reading, cover: Reading) -> Reading:
    return replace(reading, top=False, top_prob=reading.top_prob * (1 - cover.top_prob))


def _yields_to(reading: Reading, likelier: Reading) -> bool:
    overlaps = overlap(reading.outline, likelier.outline) > TOUCHING
    return overlaps or (reading.top_prob <= CLEAR_TOP and _abuts(reading, likelier))


def _is_shrunk_by(reading: Reading, other: Reading) -> bool:
    return cv2.contourArea(reading.outline) < SHRUNK * cv2.contourArea(other.outline) and _abuts(reading, other)


def _abuts(reading: Reading, other: Reading) -> bool:
    grown = reading.centre + (reading.outline - reading.centre) * 1.12
    return overlap(grown, other.outline) > 0.015
