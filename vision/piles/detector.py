"""Runs the networks on crops of the whole frame, and gives what they find on the plan."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import dist
from statistics import median

import cv2
import numpy as np

from vision import cards
from vision.cards import CardReader
from vision.cards.occlusion import settled
from vision.cards.probs import ProbGrid
from vision.frame import Frame, Image
from vision.geometry import Outline, Point, centre_of, width_of, window_round
from vision.object_detector import Kind, ObjectDetector
from vision.scene.background import SceneFrame

LOOK_RADIUS = 1.9  # card widths: a whole card, wherever in it the change was seen
_USUAL_CARD = 1 / 16  # of the picture's long side: four players under a usual webcam
_SIZES_KEPT = 15
_MOST_OUTLINES = 3
_SIZE_STEP = 1.45  # the finder takes cards a quarter bigger or smaller than it expects
_SMALLEST_PX = 28
_HALF_A_HAND = 1.3  # card widths
_FAINT = 0.03  # the least confidence of the object detector that is passed on


@dataclass(frozen=True, eq=False)
class CardDetection:
    """One card in one frame."""

    outline: Outline
    probs: ProbGrid
    top_prob: float
    reading: cards.Reading
    """As the reader gave it."""


class CropDetector:
    def __init__(self, reader: CardReader, plan_size: tuple[int, int], card_width: float | None) -> None:
        self._reader = reader
        self._widths: deque[float] = deque(maxlen=_SIZES_KEPT)
        self._assumed_width = card_width * plan_size[0] if card_width else _USUAL_CARD * max(plan_size)
        self._plan_size = plan_size
        self.advice: tuple[str, ...] = ()
        """What would make the last card easier to read."""

    @property
    def card_width(self) -> float:
        """On the plan: as measured, or else as the table's file says, or else a usual one."""
        return median(self._widths) if self._widths else self._assumed_width

    @property
    def measured(self) -> bool:
        return bool(self._widths)

    def measure(self, outline: Outline) -> None:
        self._widths.append(width_of(outline))

    def advise(self, *detections: CardDetection) -> None:
        """Takes cards that are in clear view."""
        self.advice = cards.advice(self._frame.image, [detection.reading for detection in detections])

    def focus(self, frame: Frame, scene: SceneFrame) -> None:
        self._frame, self._to_picture = frame, scene.to_picture

    @property
    def zoom(self) -> float:
        """The frame's pixels to one of the plan's."""
        return self._frame.width / self._plan_size[0]

    def outlines(self, point: Point, card_width: float | None = None) -> list[Outline]:
        """The uncovered cards near a point."""
        width = card_width or self.card_width
        crop, corner = self._crop(point, LOOK_RADIUS * width)
        outlines = [self._on_plan(found.corners + corner) for found in self._reader.find(crop, width * self.zoom)]
        return [each for each in outlines if dist(centre_of(each), point) < (LOOK_RADIUS - 0.6) * width][
            :_MOST_OUTLINES
        ]

    def name(self, outline: Outline) -> CardDetection:
        return self._sighting(self._reader.name(self._frame.image, self.in_picture(outline)))

    def search(self, point: Point) -> Iterator[CardDetection]:
        """The cards near a point at each other size that a card could have, the likeliest sizes first."""
        widths = (self.card_width * _SIZE_STEP**power for power in (-1, 1, -2, 2, 3, -3, 4, 5, 6))
        for width in widths:
            if width * self.zoom >= _SMALLEST_PX and width < 0.7 * min(self._plan_size):
                yield from map(self.name, self.outlines(point, width)[:1])

    def all_tops(self) -> list[CardDetection]:
        """The top cards of the whole picture, at about the usual size."""
        found = self._reader.find(self._frame.image, self.card_width * self.zoom)
        readings = settled([self._reader.name(self._frame.image, outline) for outline in found])
        return [self._sighting(reading) for reading in readings if reading.top]

    def confidence_near(self, point: Point, radius: float, *kinds: Kind) -> float:
        """The object detector's confidence that one of these lies within so many card widths of a point."""
        crop, corner = self._crop(point, (radius + _HALF_A_HAND) * self.card_width)
        near = (
            confidence
            for kind, at, confidence in self._objects(crop, corner, _FAINT)
            if kind in kinds and dist(at, point) <= radius * self.card_width
        )
        return max(near, default=0.0)

    def all_objects(self, least: float) -> list[tuple[Kind, Point, float]]:
        """The kind, middle and confidence of what the object detector finds in the whole picture."""
        return self._objects(self._frame.image, np.zeros(2, np.float32), least)

    @property
    def picture_size(self) -> tuple[int, int]:
        """The width and height of the newest frame."""
        return self._frame.width, self._frame.height

    def _objects(self, crop: Image, corner: np.ndarray, least: float) -> list[tuple[Kind, Point, float]]:
        found = self._object_detector.survey(crop, max(self.card_width * self.zoom, _SMALLEST_PX), least)
        return [
            (each.kind, centre_of(self._on_plan(np.array([each.centre]) + corner)), each.confidence) for each in found
        ]

    @cached_property
    def _object_detector(self) -> ObjectDetector:
        return ObjectDetector()

    def _sighting(self, reading: cards.Reading) -> CardDetection:
        probs = np.outer(reading.rank_probs, reading.suit_probs).astype(np.float32)
        return CardDetection(self._on_plan(reading.outline), probs, reading.top_prob, reading)

    def _crop(self, point: Point, radius: float) -> tuple[Image, np.ndarray]:
        image = self._frame.image
        rows, columns = window_round(centre_of(self.in_picture(np.array([point]))), radius * self.zoom, image.shape)
        return image[rows, columns], np.array([columns.start, rows.start], np.float32)

    def in_picture(self, points: np.ndarray) -> Outline:
        return np.asarray(points @ self._to_picture[:, :2].T + self._to_picture[:, 2], np.float32)

    def _on_plan(self, points: np.ndarray) -> Outline:
        back = cv2.invertAffineTransform(self._to_picture)
        return np.asarray(points @ back[:, :2].T + back[:, 2], np.float32)
