"""Frames in, evidence out."""

from math import dist

from vision.cards import CardReader
from vision.changes import Evidence, Top
from vision.frame import Frame
from vision.geometry import Outline, Point, upright_card
from vision.hands.touch_detector import TouchDetector
from vision.piles.detector import CropDetector
from vision.piles.scheduler import DetectionScheduler
from vision.piles.track import CardTrack
from vision.scene.background import BackgroundModel

# In card widths.
_HAND_NEAR = 1.8  # from the pile to the middle of a hand on it
_PLACE_RADIUS = 3.2  # from a player's pile to their deck


class TablePerception:
    """Watches one table. It also answers the few questions that only matter at a ruling, on the newest frame."""

    def __init__(self, first: Frame, reader: CardReader, card_width: float | None = None) -> None:
        self._background = BackgroundModel(first)
        self._detector = CropDetector(reader, self._background.size, card_width)
        self._detector.focus(first, self._background.see(first))
        self._piles = DetectionScheduler(self._background.history, self._detector)
        self._touches = TouchDetector(self._background.history)
        self.now = first.t

    @property
    def size(self) -> tuple[int, int]:
        """Of the plan."""
        return self._background.size

    @property
    def card_width(self) -> float:
        return self._detector.card_width

    @property
    def card_measured(self) -> bool:
        return self._detector.measured

    @property
    def tops(self) -> list[Top]:
        return [track.top for track in self._piles.tops.known]

    @property
    def until(self) -> float:
        """Nothing that happened before this is still to be reported, unless a hand hides it."""
        return min(self._piles.until, self._touches.until)

    @property
    def advice(self) -> tuple[str, ...]:
        return self._detector.advice

    def see(self, frame: Frame, centre: Point | None = None) -> list[Evidence]:
        """Takes the next frame. Hands are watched at the pile nearest to `centre`, if one is given."""
        if frame.t > self.now:
            self._detector.focus(frame, self._background.see(frame))
            self.now = frame.t
        found: list[Evidence] = list(self._piles.update())
        if centre is not None:
            found += self._touches.update(self._pile_at(centre), self.card_width)
        return found

    def in_doubt(self, top_id: int) -> bool:
        """Whether something has been over a top card since it was last seen, so that another may lie on it."""
        return (track := self._track(top_id)) is not None and track.maybe_occluded

    def is_hidden(self, top_id: int) -> bool:
        """Whether something that cannot be read has come to rest on a top card."""
        return (track := self._track(top_id)) is not None and track.hidden

    def last_seen(self, top_id: int) -> float | None:
        """When a top card was last found where it lies; None once it has been covered or taken."""
        return track.seen if (track := self._track(top_id)) else None

    def sees_hand(self, point: Point) -> bool:
        return bool(self._detector.survey(point, _HAND_NEAR, "hand"))

    def sees_unknown_face(self, point: Point) -> bool:
        """Whether a face-up card lies near a point that is not among the tops."""
        faces = self._detector.survey(point, _PLACE_RADIUS / 2, "face")
        return any(all(dist(face, top.at) > self.card_width for top in self.tops) for face in faces)

    def decks_near(self, point: Point) -> list[Point]:
        return self._detector.survey(point, _PLACE_RADIUS, "back")

    def in_picture(self, outline: Outline) -> Outline:
        """From the plan to the newest frame's pixels."""
        return self._detector.in_picture(outline)

    def _track(self, top_id: int) -> CardTrack | None:
        return next((track for track in self._piles.tops.known if track.id == top_id), None)

    def _pile_at(self, centre: Point) -> Outline:
        tracks = (*self._piles.tops.known, *self._piles.tops.new)
        near = [track.outline for track in tracks if dist(track.at, centre) < self.card_width]
        return near[-1] if near else upright_card(centre, self.card_width)
