"""The entry point of vision: frames in, evidence out."""

from collections.abc import Iterable
from math import dist, inf

import numpy as np

from vision import rounding
from vision.cards import CardReader
from vision.evidence import Evidence, Scale
from vision.frame import Frame
from vision.geometry import Outline, Point, upright_card
from vision.hands.centre_pile import CentrePile
from vision.hands.touch_detector import TouchDetector
from vision.piles.detector import CropDetector
from vision.piles.scheduler import DetectionScheduler
from vision.piles.survey import SurveySchedule
from vision.scene.background import BackgroundModel

_NEW_SCALE = 0.03  # share by which the card width must change to be reported again
_HAND_NEAR = 1.8  # card widths from the pile to the middle of a hand on it


class TablePerception:
    """Watches one table, and reports what happens on it as the values of `vision.evidence`.

    `card_width` is a share of the picture's width, and `centre` the centre pile's place in shares of its width and
    height. Touches and hovering are reported only with `watch_hands`. Tracks are numbered from `first_track`.
    """

    def __init__(
        self,
        reader: CardReader,
        *,
        card_width: float | None = None,
        centre: tuple[float, float] | None = None,
        watch_hands: bool,
        first_track: int = 1,
    ) -> None:
        self._reader, self._card_width, self._given_centre = reader, card_width, centre or (0.5, 0.5)
        self._watch_hands, self._first_track = watch_hands, first_track
        self._scale: Scale | None = None
        self._now = -inf

    @property
    def until(self) -> float:
        """The watermark: nothing that happened before this is still to be reported, unless a hand hides it."""
        return rounding.seconds(min(self._piles.until, self._touches.until)) if self._scale else -inf

    @property
    def advice(self) -> tuple[str, ...]:
        """What the players could do to make the cards easier to read."""
        return self._detector.advice if self._scale else ()

    @property
    def next_track(self) -> int:
        """The lowest track number that has not been used."""
        return self._piles.tops.next_track if self._scale else self._first_track

    def see(self, frame: Frame) -> list[Evidence]:
        """Takes the next frame, and returns what has become known with it. One that is no later is ignored."""
        if frame.t <= self._now:
            return []
        self._now = frame.t
        if self._scale:
            self._detector.focus(frame, self._background.see(frame))
        else:
            self._begin(frame)
        changes = self._piles.update()
        found: list[Evidence] = [*self._new_scale(), *changes]
        if self._watch_hands:
            self._centre.follow(changes, self._detector.card_width)
            found += self._touches.update(self._centre_outline(), self._detector.card_width)
        if places := self._piles.tops.take_changed_places():
            self._surveys.request(frame.t, places)
        tracks = (*self._piles.tops.known, *self._piles.tops.new)
        return found + list(self._surveys.update(self._background.history[-1], [track.at for track in tracks]))

    def to_fractions(self, points: Iterable[Point]) -> tuple[tuple[float, float], ...]:
        """Where points of the working frame lie in the newest picture, in shares of its width and height."""
        corners = np.array(list(points), np.float32).reshape(-1, 2)
        if not self._scale:
            return ()
        return tuple((x, y) for x, y in (self._detector.in_picture(corners) / self._detector.picture_size).tolist())

    def _begin(self, first: Frame) -> None:
        self._background = BackgroundModel(first)
        width, height = self._background.size
        self._detector = CropDetector(self._reader, (width, height), self._card_width)
        self._detector.focus(first, self._background.see(first))
        self._piles = DetectionScheduler(self._background.history, self._detector, self._first_track)
        self._touches = TouchDetector(self._background.history, self._hand_prob)
        self._centre = CentrePile((self._given_centre[0] * width, self._given_centre[1] * height))
        self._surveys = SurveySchedule(self._detector)
        self._surveys.request(first.t)

    def _new_scale(self) -> list[Scale]:
        width, measured = round(float(self._detector.card_width), 1), self._detector.measured
        last = self._scale
        if last and last.measured == measured and abs(width / last.card_width - 1) < _NEW_SCALE:
            return []
        self._scale = Scale(rounding.seconds(self._now), self._background.size, width, measured)
        return [self._scale]

    def _hand_prob(self, at: Point) -> float:
        confidence = self._detector.confidence_near(at, _HAND_NEAR, "hand")
        return float(np.interp(confidence, (0, 0.1, 0.35, 0.6), (0.25, 0.6, 0.92, 0.98)))

    def _centre_outline(self) -> Outline:
        centre, width = self._centre.at, self._detector.card_width
        tracks = (*self._piles.tops.known, *self._piles.tops.new)
        near = [track.outline for track in tracks if dist(track.at, centre) < width]
        return near[-1] if near else upright_card(centre, width)
