"""Frames in, evidence out."""

from math import dist

from vision.cards import CardReader
from vision.evidence import Evidence, Top
from vision.frame import Frame
from vision.geometry import Outline, Point, upright_card
from vision.lens import Lens
from vision.motion import Motion
from vision.piles import PileTracker
from vision.spot import Spot
from vision.touches import TouchWatcher

# In card widths.
_HAND_NEAR = 1.8  # from the pile to the middle of a hand on it
_PLACE_RADIUS = 3.2  # from a player's pile to their deck


class Watcher:
    """Watches one table. It also answers the few questions that only matter at a ruling, on the newest frame."""

    def __init__(self, first: Frame, reader: CardReader, card_width: float | None = None) -> None:
        self._motion = Motion(first)
        self._lens = Lens(reader, self._motion.size, card_width)
        self._lens.focus(first, self._motion.see(first))
        self._piles = PileTracker(self._motion.history, self._lens)
        self._touches = TouchWatcher(self._motion.history)
        self.now = first.t

    @property
    def size(self) -> tuple[int, int]:
        """Of the plan."""
        return self._motion.size

    @property
    def card_width(self) -> float:
        return self._lens.card_width

    @property
    def card_measured(self) -> bool:
        return self._lens.measured

    @property
    def tops(self) -> list[Top]:
        return [spot.top for spot in self._piles.tops.known]

    @property
    def until(self) -> float:
        """Nothing that happened before this is still to be reported, unless a hand hides it."""
        return min(self._piles.until, self._touches.until)

    @property
    def advice(self) -> tuple[str, ...]:
        return self._lens.advice

    def see(self, frame: Frame, centre: Point | None = None) -> list[Evidence]:
        """Takes the next frame. Hands are watched at the pile nearest to `centre`, if one is given."""
        if frame.t > self.now:
            self._lens.focus(frame, self._motion.see(frame))
            self.now = frame.t
        found: list[Evidence] = list(self._piles.update())
        if centre is not None:
            found += self._touches.update(self._pile_at(centre), self.card_width)
        return found

    def in_doubt(self, top_id: int) -> bool:
        """Whether something has been over a top card since it was last seen, so that another may lie on it."""
        return (spot := self._spot(top_id)) is not None and spot.stirred

    def is_hidden(self, top_id: int) -> bool:
        """Whether something that cannot be read has come to rest on a top card."""
        return (spot := self._spot(top_id)) is not None and spot.hidden

    def last_seen(self, top_id: int) -> float | None:
        """When a top card was last found where it lies; None once it has been covered or taken."""
        return spot.seen if (spot := self._spot(top_id)) else None

    def sees_hand(self, point: Point) -> bool:
        return bool(self._lens.survey(point, _HAND_NEAR, "hand"))

    def sees_unknown_face(self, point: Point) -> bool:
        """Whether a face-up card lies near a point that is not among the tops."""
        faces = self._lens.survey(point, _PLACE_RADIUS / 2, "face")
        return any(all(dist(face, top.at) > self.card_width for top in self.tops) for face in faces)

    def decks_near(self, point: Point) -> list[Point]:
        return self._lens.survey(point, _PLACE_RADIUS, "back")

    def in_picture(self, outline: Outline) -> Outline:
        """From the plan to the newest frame's pixels."""
        return self._lens.in_picture(outline)

    def _spot(self, top_id: int) -> Spot | None:
        return next((spot for spot in self._piles.tops.known if spot.id == top_id), None)

    def _pile_at(self, centre: Point) -> Outline:
        spots = (*self._piles.tops.known, *self._piles.tops.new)
        near = [spot.outline for spot in spots if dist(spot.at, centre) < self.card_width]
        return near[-1] if near else upright_card(centre, self.card_width)
