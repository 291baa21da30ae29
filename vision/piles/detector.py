"""Runs the networks on crops of the whole picture, and gives what they find in the working frame."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import dist
from statistics import median

import numpy as np

from vision.cards import CardReader, Reading, settled
from vision.cards.probs import ProbGrid
from vision.evidence import TablePoint
from vision.frame import Frame, Image
from vision.geometry import Outline, PicturePixels, Registration, centre_of, width_of, window_round
from vision.object_detector import Kind, ObjectDetector

_USUAL_CARD = 1 / 16  # of the picture's long side: four players under a usual webcam
_WIDTHS_KEPT = 15
_SIZE_STEP = 1.45  # the finder takes cards a quarter bigger or smaller than it expects
_SMALLEST_PX = 28  # card width in the whole picture below which nothing can be read
_LARGEST = 0.7  # card width as a share of the picture's short side; a larger card does not fit
_HALF_A_HAND = 1.3  # card widths
_FAINT = 0.03  # the least confidence of the object detector that is passed on from a crop


@dataclass(frozen=True, eq=False)
class CardDetection:
    """One card in one frame."""

    outline: Outline
    probs: ProbGrid
    reading: Reading
    """As the reader gave it, in pixels of the whole picture."""

    @property
    def top_prob(self) -> float:
        """The probability that it is a card with no other on it."""
        return self.reading.top_prob


@dataclass(frozen=True, eq=False)
class TableObject:
    """A face-up pile, a face-down deck or a hand, as the object detector boxed it."""

    kind: Kind
    box: Outline
    confidence: float

    @property
    def at(self) -> TablePoint:
        """The middle of its box."""
        return centre_of(self.box)


class CropDetector:
    """Reads cards and finds objects in the newest frame, and keeps the running measure of a card's width.

    `size` is that of the working frame, and `card_width` a share of its width to assume until a card is measured.
    """

    def __init__(self, reader: CardReader, size: tuple[int, int], card_width: float | None) -> None:
        self._reader, self._size = reader, size
        self._widths: deque[float] = deque(maxlen=_WIDTHS_KEPT)
        self._assumed_width = card_width * size[0] if card_width else _USUAL_CARD * max(size)

    @property
    def card_width(self) -> float:
        """In the working frame: as measured, or else as the table's file says, or else a usual one."""
        return median(self._widths) if self._widths else self._assumed_width

    @property
    def measured(self) -> bool:
        """Whether any card has been measured."""
        return bool(self._widths)

    def measure(self, outline: Outline) -> None:
        """Counts a card's outline towards `card_width`."""
        self._widths.append(width_of(outline))

    def set_frame(self, frame: Frame, registration: Registration) -> None:
        """Takes the frame that the other methods work on."""
        self._frame, self._registration = frame, registration

    def read_near(
        self, point: TablePoint, wanted: Callable[[Outline], bool], card_width: float | None = None
    ) -> list[CardDetection]:
        """The cards near a point, surest top card first. Only those whose outlines are `wanted` are read."""

        def is_wanted(corners: np.ndarray) -> bool:
            outline = self._registration.to_outline(PicturePixels(corners))
            return self._is_in_frame(outline) and wanted(outline)

        centre, card_px = self._registration.to_picture([point])[0], (card_width or self.card_width) * self._zoom
        return [self._detection(each) for each in self._reader.read_pile(self._frame.image, centre, card_px, is_wanted)]

    def read_again(self, outline: Outline) -> CardDetection:
        """Reads whatever lies within an outline, without the finder."""
        return self._detection(self._reader.name(self._frame.image, self._registration.to_picture(outline)))

    def read_other_sizes(self, point: TablePoint) -> Iterator[CardDetection]:
        """The cards near a point at each other size that a card could have, the likeliest sizes first."""
        for width in (self.card_width * _SIZE_STEP**power for power in (-1, 1, -2, 2, 3, -3, 4, 5, 6)):
            if width * self._zoom >= _SMALLEST_PX and width < _LARGEST * min(self._size):
                yield from self.read_near(point, lambda _: True, width)[:1]

    def read_all(self) -> list[CardDetection]:
        """The top cards of the whole picture, at about the expected size."""
        found = self._reader.find(self._frame.image, self.card_width * self._zoom)
        readings = settled([self._reader.name(self._frame.image, outline) for outline in found])
        detections = (self._detection(reading) for reading in readings if reading.top)
        return [each for each in detections if self._is_in_frame(each.outline)]

    def objects_near(self, point: TablePoint, radius: float) -> list[TableObject]:
        """What has its middle within so many card widths of a point, however faintly it is detected."""
        x, y = self._registration.to_picture([point])[0].tolist()
        reach = (radius + _HALF_A_HAND) * self.card_width * self._zoom
        rows, columns = window_round((x, y), reach, self._frame.image.shape)
        found = self._objects(self._frame.image[rows, columns], (columns.start, rows.start), _FAINT)
        return [each for each in found if dist(each.at, point) <= radius * self.card_width]

    def all_objects(self, least_confidence: float) -> list[TableObject]:
        """What the object detector finds in the whole picture."""
        return self._objects(self._frame.image, (0, 0), least_confidence)

    @property
    def _zoom(self) -> float:
        """The whole picture's pixels to one of the working frame's."""
        return float(np.hypot(*self._registration.matrix[:, 0]))

    @cached_property
    def _object_detector(self) -> ObjectDetector:
        return ObjectDetector()

    def _objects(self, crop: Image, corner: tuple[int, int], least_confidence: float) -> list[TableObject]:
        objects = []
        for each in self._object_detector.detect(
            crop, max(self.card_width * self._zoom, _SMALLEST_PX), least_confidence
        ):
            left, top, right, bottom = each.box
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32) + corner
            objects.append(
                TableObject(each.kind, self._registration.to_outline(PicturePixels(corners)), each.confidence)
            )
        return objects

    def _detection(self, reading: Reading) -> CardDetection:
        probs = np.outer(reading.rank_probs, reading.suit_probs).astype(np.float32)
        return CardDetection(self._registration.to_outline(PicturePixels(reading.outline)), probs, reading)

    def _is_in_frame(self, outline: Outline) -> bool:
        """A camera that has moved shows cards beyond the working frame, where nothing can be tracked."""
        x, y = centre_of(outline)
        return 0 <= x < self._size[0] and 0 <= y < self._size[1]
