"""Runs the networks on crops of the whole picture, and gives what they find in the working frame."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import dist

import cv2
import numpy as np

from vision.cards import CardReader, PictureReader, Reading
from vision.cards.picture_outlines import SQUARE, lengthened
from vision.cards.probs import PictureProbs, Probs
from vision.cards.reader import PILE_CROP
from vision.evidence import TablePoint
from vision.frame import Frame, Image
from vision.geometry import Outline, PicturePixels, Registration, centre_of, width_of, window_round
from vision.object_detector import Kind, ObjectDetector
from vision.piles.facing_crop import GUESSED_STRETCH, FacingCrop, read_stretched
from vision.plane import CARD_WIDTH_MM, TablePlane

_USUAL_CARD = 1 / 16  # of the picture's long side: four players under a usual webcam
_CARDS_KEPT = 15
_SIZE_STEP = 1.45  # the finder takes cards a quarter bigger or smaller than it expects
# Each as a power of that, and whether the camera is low. One that stands on the table is near the cards.
_OTHER_VIEWS = (
    (1, True),
    (-1, False),
    (1, False),
    (0, True),
    (2, True),
    *((n, False) for n in (-2, 2, 3, -3, 4, 5, 6)),
)
_SMALLEST_PX = 28  # card width in the whole picture below which nothing can be read
_LARGEST = 0.7  # card width as a share of the picture's short side; a larger card does not fit
_OTHER_SIZE = 1.8  # times by which a picture card's width may differ from the one expected: children's decks run large
_HALF_A_HAND = 1.3  # card widths
_PART, _PART_ON_TOP = 0.72, 0.05  # an outline with less of a picture card's usual area is most likely of a panel on it
_FAINT = 0.03  # the least confidence of the object detector that is passed on from a crop


@dataclass(frozen=True, eq=False)
class CardDetection:
    """One card in one frame."""

    outline: Outline
    probs: Probs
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
    """Reads cards and finds objects in the newest frame, and keeps the running measure of the table's plane.

    `size` is that of the working frame, and `card_width` a share of its width to assume until a card is measured.
    """

    def __init__(
        self, reader: CardReader, size: tuple[int, int], card_width: float | None, pictures: PictureReader | None = None
    ) -> None:
        self._reader, self._size = reader, size
        self._outlines: deque[Outline] = deque(maxlen=_CARDS_KEPT)
        self._areas: deque[float] = deque(maxlen=_CARDS_KEPT)
        self.plane = TablePlane(size, card_width * size[0] if card_width else _USUAL_CARD * max(size))
        """In the working frame: as measured, or else overhead with cards of the given or a usual size."""
        self._width_given = card_width is not None
        self.pictures = pictures
        """What reads a picture deck; None in a game that needs ranks."""

    @property
    def card_width(self) -> float:
        """In the working frame, amid the cards."""
        return self.plane.card_width

    @property
    def measured(self) -> bool:
        """Whether any card has been measured."""
        return bool(self._outlines)

    def measure(self, outline: Outline, reading: Reading) -> None:
        """Counts a card's outline towards the `plane`, which would take a square or round card for a slanted one."""
        squat = reading.is_round or (reading.picture_prob > 0.5 and reading.length < SQUARE)
        self._areas.append(self._area(outline))
        self._outlines.append(Outline(lengthened(outline)[0]) if squat else outline)
        self.plane = TablePlane.of(self._outlines, self._size)

    def is_of_a_likely_size(self, detection: CardDetection) -> bool:
        """A rank proves a card of any size, but any print on a cloth or a card can pass for a picture."""
        if not isinstance(detection.probs, PictureProbs) or not (self._width_given or self.measured):
            return True
        size = width_of(detection.outline) / self.plane.width_at(centre_of(detection.outline))
        return 1 / _OTHER_SIZE < size < _OTHER_SIZE

    def widths_between(self, first: TablePoint, second: TablePoint) -> float:
        """The distance on the table, in card widths."""
        return self.plane.millimetres(first, second) / CARD_WIDTH_MM

    def set_frame(self, frame: Frame, registration: Registration) -> None:
        """Takes the frame that the other methods work on."""
        self._frame, self._registration = frame, registration

    def read_near(
        self, point: TablePoint, wanted: Callable[[Outline], bool], adds_table: Callable[[Outline, Outline], bool]
    ) -> list[CardDetection]:
        """The cards near a point, surest top card first. Only those whose outlines are `wanted` are read."""
        stretch = self.plane.facing(point) if self.plane.tilt else None
        return self._read_pile(point, wanted, adds_table, self.plane.width_at(point), stretch)

    def _read_pile(
        self,
        point: TablePoint,
        wanted: Callable[[Outline], bool],
        adds_table: Callable[[Outline, Outline], bool],
        card_width: float,
        stretch: np.ndarray | None,
    ) -> list[CardDetection]:
        image, centre, card_px = self._frame.image, self._registration.to_picture([point])[0], card_width * self._zoom
        crop = None if stretch is None else FacingCrop(image, centre, card_px, stretch, PILE_CROP)

        def in_frame(corners: np.ndarray) -> Outline:
            return self._registration.to_outline(PicturePixels(crop.to_picture(corners) if crop else corners))

        readings = self._reader.read_pile(
            crop.image if crop else image,
            crop.centre if crop else centre,
            crop.card_px if crop else card_px,
            lambda corners: self._is_in_frame(outline := in_frame(corners)) and wanted(outline),
            lambda grown, was: adds_table(in_frame(grown), in_frame(was)),
        )
        return [self._detection(crop.in_picture(each) if crop else each) for each in readings]

    def read_again(self, outline: Outline) -> CardDetection:
        """Reads whatever lies within an outline, without the finder."""
        return self._detection(self._reader.name(self._frame.image, self._registration.to_picture(outline)))

    def read_other_sizes(
        self, point: TablePoint, adds_table: Callable[[Outline, Outline], bool]
    ) -> Iterator[CardDetection]:
        """The cards near a point at each other size and slant that a card could have, the likeliest first."""
        for power, low in _OTHER_VIEWS:
            width = self.card_width * _SIZE_STEP**power
            if width * self._zoom >= _SMALLEST_PX and width < _LARGEST * min(self._size):
                found = self._read_pile(point, lambda _: True, adds_table, width, GUESSED_STRETCH if low else None)
                yield from found[:1]

    def read_all(self) -> list[CardDetection]:
        """The top cards of the whole picture, at about the expected size."""
        read = partial(self._reader.read_table, card_px=self.card_width * self._zoom)
        tops = [each for each in read_stretched(self._frame.image, 1 / self.plane.foreshortening, read) if each.top]
        if self.pictures:
            self.pictures.note_backs(self._frame.image, tops)
            if not self.pictures.in_use:  # only a card that is played shows the deck to have pictures
                tops = [each for each in tops if each.card]
        detections = (self._detection(reading) for reading in tops)
        return [each for each in detections if each.reading.top and self._is_in_frame(each.outline)]

    def objects_near(self, point: TablePoint, radius: float) -> list[TableObject]:
        """What has its middle within so many card widths of a point, however faintly it is detected."""
        (x, y), width = self._registration.to_picture([point])[0].tolist(), self.plane.width_at(point)
        reach = (radius + _HALF_A_HAND) * width * self._zoom
        rows, columns = window_round((x, y), reach, self._frame.image.shape)
        found = self._objects(self._frame.image[rows, columns], (columns.start, rows.start), _FAINT)
        return [each for each in found if dist(each.at, point) <= radius * width]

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
        outline = self._registration.to_outline(PicturePixels(reading.outline))
        if reading.edge_support and self._areas and self._area(outline) < _PART * np.quantile(self._areas, 0.7):
            reading = replace(reading, top=False, top_prob=reading.top_prob * _PART_ON_TOP)
        reading, picture = self.pictures.match(self._frame.image, reading) if self.pictures else (reading, None)
        probs = picture or np.outer(reading.rank_probs, reading.suit_probs).astype(np.float32)
        return CardDetection(outline, probs, reading)

    def _area(self, outline: Outline) -> float:
        """As the card would look from above, amid the others."""
        at = centre_of(outline)
        nearness = self.plane.width_at(at) / self.card_width
        return float(cv2.contourArea(outline) * np.linalg.det(self.plane.facing(at)) / nearness**2)

    def _is_in_frame(self, outline: Outline) -> bool:
        """A camera that has moved shows cards beyond the working frame, where nothing can be tracked."""
        x, y = centre_of(outline)
        return 0 <= x < self._size[0] and 0 <= y < self._size[1]
