"""Draws findings on a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.reading import Reading
from vision.frame import Image

NAMED, UNREAD, COVERED = (60, 170, 0), (0, 130, 255), (130, 130, 130)


def draw_readings(image: Image, readings: Sequence[Reading]) -> Image:
    """A copy of the picture with each card outlined and labelled."""
    picture = image.copy()
    for reading in sorted(readings, key=lambda each: each.top):
        colour = COVERED if not reading.top else NAMED if reading.card else UNREAD
        label = f"{reading.card} {reading.confidence:.0%}" if reading.card else "unread"
        label = label if reading.top else f"{reading.card or ''} covered".strip()
        size, thickness = max(0.35, reading.width / 190), max(1, round(reading.width / 70))
        cv2.polylines(
            picture, [reading.outline.round().astype(np.int32)], True, colour, thickness + reading.top, cv2.LINE_AA
        )
        (width, height), drop = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, thickness)
        x, y = round(float(reading.centre[0]) - width / 2), round(float(reading.centre[1]) + height / 2)
        cv2.rectangle(picture, (x - 2, y - height - 2), (x + width + 2, y + drop), colour, -1)
        cv2.putText(picture, label, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, (255, 255, 255), thickness, cv2.LINE_AA)
    return picture
