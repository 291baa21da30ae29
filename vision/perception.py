"""The entry point of vision: frames in, evidence out."""

from collections.abc import Iterable
from math import inf

from vision import rounding
from vision.advisor import Advisor
from vision.cards import CardReader, PictureReader
from vision.cards.advice import NEAR_TWINS
from vision.evidence import Evidence, Found, Landing, Scale, TablePoint, ViewFault, Visibility
from vision.frame import Frame
from vision.hands.centre_pile import CentrePile
from vision.piles.detector import CropDetector
from vision.scene.background import BackgroundModel
from vision.scene.stabiliser import Stabiliser
from vision.scene.visibility import VisibilityMonitor, scene_fault
from vision.tracking import TableTracking

_NEW_SCALE = 0.03  # share by which the card width must change to be reported again
_NEW_SLANT = 0.05  # and the same for the foreshortening
_MAYBE_LARGER = 2.0  # times the usual width that cards may have, when nobody has said and none has been measured


class TablePerception:
    """Watches one table, and reports what happens on it as the values of `vision.evidence`.

    `card_width` is a share of the picture's width, and `centre` the centre pile's place in shares of its width and
    height. Touches and hovering are reported only with `watch_hands`. Tracks are numbered from `first_track`.
    With `pictures` a picture deck is read too.

    While the picture is faulty, evidence is held back. It is released if the fault passes within half a second.
    Otherwise it is dropped with every track, and tracking starts afresh when the picture is good again.
    """

    def __init__(
        self,
        reader: CardReader,
        *,
        card_width: float | None = None,
        centre: tuple[float, float] | None = None,
        watch_hands: bool,
        first_track: int = 1,
        pictures: PictureReader | None = None,
    ) -> None:
        self._pictures = pictures
        self._reader, self._given_width, self._given_centre = reader, card_width, centre or (0.5, 0.5)
        self._watch_hands, self._next_track = watch_hands, first_track
        self._stabiliser, self._monitor, self._advisor = Stabiliser(), VisibilityMonitor(), Advisor()
        self._tracking: TableTracking | None = None
        self._centre: CentrePile | None = None
        self._scale: Scale | None = None
        self._held: list[Evidence] = []
        self._has_reported_cards = False
        self._has_cards = True
        self._now = self._until = -inf

    @property
    def until(self) -> float:
        """The watermark: nothing that happened before this is still to be reported, unless a hand hides it."""
        return rounding.seconds(self._until)

    @property
    def advice(self) -> tuple[str, ...]:
        """What the players could do to make the cards easier to read."""
        twins = self._pictures is not None and self._pictures.gallery.has_near_twins
        return (*self._advisor.advice, *[NEAR_TWINS] * twins)

    @property
    def centre(self) -> TablePoint | None:
        """Where hands are being watched for: the centre pile, or the place where one is expected."""
        return self._centre.at if self._centre else None

    @property
    def next_track(self) -> int:
        """The lowest track number that has not been used."""
        return self._tracking.tracker.next_track if self._tracking else self._next_track

    def see(self, frame: Frame) -> list[Evidence]:
        """Takes the next frame, and returns what has become known with it. One that is no later is ignored."""
        if frame.t <= self._now:
            return []
        if self._scale is None:
            self._size = frame.thumbnail.shape[1], frame.thumbnail.shape[0]
            self._detector = CropDetector(self._reader, self._size, self._given_width, self._pictures)
        self._now, self._picture_size = frame.t, (frame.width, frame.height)
        known_width = self._given_width or self._detector.measured
        width = self._detector.card_width * (1 if known_width else _MAYBE_LARGER)
        if self._tracking and not self._monitor.fault:
            self._has_cards = bool(self._tracking.tracker.confirmed) or not self._has_reported_cards
        fault = self._monitor.picture_fault(frame.t, frame.at_size(self._size), width, self._has_cards)
        evidence = self._track(self._tracking, frame, fault) if self._tracking else self._wait(frame, fault)
        if not self._monitor.fault or not self._scale:
            place = int(bool(evidence) and isinstance(evidence[0], Visibility))  # sight comes back before all else
            evidence[place:place] = self._new_scale()
        self._has_reported_cards |= any(isinstance(each, Found | Landing) for each in evidence)
        return evidence

    def to_fractions(self, points: Iterable[TablePoint]) -> tuple[tuple[float, float], ...]:
        """Where points of the working frame lie in the newest picture, in shares of its width and height."""
        if self._scale is None:
            return ()
        pixels = self._stabiliser.registration(self._picture_size, self._size).to_picture(list(points))
        return tuple((x, y) for x, y in (pixels / self._picture_size).tolist())

    def _track(self, tracking: TableTracking, frame: Frame, fault: ViewFault | None) -> list[Evidence]:
        if fault != "dark":  # such a frame would only spoil the history
            scene = tracking.background.see(frame, learn=fault is None)
            self._detector.set_frame(frame, scene.registration)
            fault = scene_fault(self._stabiliser.lost, tracking.background.normaliser.flicker.depth) or fault
            self._held += tracking.update(readable=fault is None)
        self._monitor.note(frame.t, fault)
        if self._monitor.is_lasting(frame.t):
            self._next_track, self._tracking, self._held = self.next_track, None, []
            return self._announce(tracks_lost=self._has_reported_cards)
        if self._monitor.fault:
            return []
        self._advisor.update(frame, tracking.take_clear_view(), bool(self._pictures and self._pictures.in_use))
        evidence, self._held, self._until = self._held, [], tracking.until
        return evidence

    def _wait(self, frame: Frame, fault: ViewFault | None) -> list[Evidence]:
        """Takes a frame while nothing is tracked: the first, or one since the table could last be seen."""
        monitor = self._monitor
        if not monitor.fault:
            monitor.note(frame.t, fault)
        if not monitor.fault or monitor.has_recovered(frame.t, frame.at_size(self._size), fault):
            return self._start_tracking(frame)
        return self._announce()

    def _announce(self, tracks_lost: bool = False) -> list[Evidence]:
        said: list[Evidence] = [*self._monitor.announcement(self._now, tracks_lost)]
        if self._monitor.announced:
            self._until = self._now
        return said

    def _start_tracking(self, frame: Frame) -> list[Evidence]:
        same_coordinates = self._stabiliser.resume(frame.at_size(self._size))
        if self._centre and same_coordinates:
            self._centre.forget_top()
        elif self._watch_hands:
            self._centre = CentrePile(
                TablePoint(*(share * side for share, side in zip(self._given_centre, self._size, strict=True)))
            )
        background = BackgroundModel(frame, self._stabiliser, self._size)
        self._detector.set_frame(frame, background.see(frame).registration)
        self._tracking = TableTracking(background, self._detector, self._centre, self._next_track)
        evidence = [*self._announce(), *self._tracking.update(readable=True)]
        self._until = self._tracking.until
        return evidence

    def _new_scale(self) -> list[Scale]:
        width, measured = round(float(self._detector.card_width), 1), self._detector.measured
        foreshortening = round(self._detector.plane.foreshortening, 2)
        scale = Scale(rounding.seconds(self._now), self._size, width, measured, foreshortening)
        if (last := self._scale) and last.measured == measured:
            resized, tilted = abs(width / last.card_width - 1), abs(scale.foreshortening - last.foreshortening)
            if resized < _NEW_SCALE and tilted < _NEW_SLANT:
                return []
        self._scale = scale
        return [self._scale]
