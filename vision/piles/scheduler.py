"""Follows the top card of every pile, wherever it lies, with one look a frame at most. It knows nothing of the game."""

from collections.abc import Sequence
from math import dist, inf

from vision.evidence import Found, Landing
from vision.geometry import Footprint, Outline, Point, centre_of
from vision.piles.change_map import ChangeMap
from vision.piles.detector import CardDetection, CropDetector
from vision.piles.track import TOP, CardTrack, rank_is_sure, same_pile
from vision.piles.tracker import PATIENCE_S, CardTracker, PileChange
from vision.scene.background import SceneFrame

_STIRRED = 0.15  # share of a card that a passing hand moves in a frame
_IN_FLIGHT = 0.35  # share of a card that moves, beyond what a leaving hand accounts for
_OUT_OF_SIGHT = 0.8  # share of a card under a hand
_REPRINTED = 0.04  # share of a card by which one differs from another in its place
_IN_SIGHT = 0.9  # card widths from the middle of a look within which a card cannot be overlooked
_SMALLER = 0.6  # than a usual card, which the first may be

_NOTICE_S = 0.065  # from a landing to the first look at it
_SECOND_VIEW_S = 0.06
_LATER_VIEWS_S = 0.15
_SLOW_VIEWS_S = 0.5  # for a card that stays under a hand
_DOUBT_S = 10.0  # with no card found for so long, the camera may have been moved or the light changed
_SEARCH_EVERY_S = 0.15


class DetectionScheduler:
    def __init__(self, history: Sequence[SceneFrame], detector: CropDetector, first_track: int = 1) -> None:
        self._history, self._detector = history, detector
        self._change_map = ChangeMap(self._now)
        self._in_flight: Outline | None = None
        self._found_at, self._searched_at = self._now.t, -inf
        self.tops = CardTracker(history, detector, first_track)
        detector.advise()
        for detection in detector.all_tops():
            if rank_is_sure(detection.probs):
                self.tops.was_there(detection)

    @property
    def until(self) -> float:
        """No card that landed before this is still to be reported, unless a hand hides it."""
        return min([self._now.t - _NOTICE_S, *(track.landed for track in self.tops.new)])

    def update(self) -> list[PileChange]:
        """Takes in the newest frame of the history."""
        for track in self.tops.known:
            if track.place.share(self._now.moving) > _STIRRED:
                track.stir()
        if self._now.t - self._found_at > _DOUBT_S:
            self._change_map.paper.forget()
        self._attend()
        changes = self.tops.take_changes()
        reported = {change.top.track for change in changes if isinstance(change, Landing | Found)}
        for track in self.tops.known:
            if track.id in reported and rank_is_sure(track.probs):
                self._detector.measure(track.outline)
                self._change_map.paper.learn(self._now.levels, track.place)
        return changes

    @property
    def _now(self) -> SceneFrame:
        return self._history[-1]

    def _attend(self) -> None:
        """First a card that has just come, then whatever has changed, then a card that something has passed over."""
        now, width = self._now, self._detector.card_width
        due = (s for s in self.tops.new if now.t - s.looked >= (_SECOND_VIEW_S if s.views < 3 else _LATER_VIEWS_S))
        if track := next(due, None):
            self._look_again(track, track.at)
        elif self._in_flight is not None:
            if not self._is_in_flight(self._in_flight):
                landed, self._in_flight = self._in_flight, None
                self._look(centre_of(landed))
        elif point := self._change_map.news(now, width * (1 if self._detector.measured else _SMALLER)):
            just_laid = (s for s in self._tracks_near(point, width) if now.t - s.landed < PATIENCE_S / 2)
            if track := next(just_laid, None):
                self._look_again(track, point)
            else:
                self._look(point)
        elif track := next(filter(self._needs_checking, self.tops.known), None):
            self._look_again(track, track.at)

    def _needs_checking(self, track: CardTrack) -> bool:
        waited = self._now.t - track.looked
        if (
            not track.maybe_occluded
            or track.hidden
            or waited < _LATER_VIEWS_S
            or track.place.share(self._now.moving) > _STIRRED
        ):
            return False
        return not track.fruitless or waited >= _SLOW_VIEWS_S or self.tops.is_clear(track.place)

    def _look_again(self, track: CardTrack, point: Point) -> None:
        """A card that is where it was needs no finder."""
        gone = track in self.tops.known and not track.misses and self.tops.is_bare(track)
        if gone or (track.place.share(self._now.arm_mask) > _OUT_OF_SIGHT and point == track.at):
            self.tops.missed(track)
        elif self._is_in_flight(track.outline) or (
            track in self.tops.known and track.sure and not track.maybe_occluded
        ):
            track.looked = self._now.t
        else:
            detection = self._detector.name(track.outline)
            if not (track.lies_at(detection.outline) and track.could_be(detection.probs) and self._take([detection])):
                self._look(point)
                return
        self._change_map.looked_at(self._now, point, self._detector.card_width)

    def _look(self, point: Point) -> None:
        now, width = self._now, self._detector.card_width
        outlines = list(filter(self._could_be_card, self._detector.outlines(point)))
        self._in_flight = next(filter(self._is_in_flight, outlines), None)
        changed = [each for each in outlines if not self._is_in_flight(each) and not self._lies_as_it_did(each)]
        found = self._take([self._detector.name(outline) for outline in changed]) or len(changed) < len(outlines)
        if not found and (not self._detector.measured or now.t - self._found_at > _DOUBT_S):
            if now.t - self._searched_at < _SEARCH_EVERY_S:
                return
            self._search(point)
        for track in self._tracks_near(point, _IN_SIGHT * width):
            if track.looked < now.t:
                self.tops.missed(track)
        self._change_map.looked_at(now, point, width)

    def _search(self, point: Point) -> None:
        """Looks for a card of another size."""
        self._searched_at = self._now.t
        for detection in self._detector.search(point):
            if rank_is_sure(detection.probs) and detection.top_prob >= TOP and self._take([detection]):
                self._detector.measure(detection.outline)
                return

    def _take(self, detections: list[CardDetection]) -> bool:
        """Of cards that overlap, only the likeliest can be the top."""
        taken: list[CardDetection] = []
        for detection in sorted(detections, key=lambda detection: -detection.top_prob):
            if self._is_in_flight(detection.outline):
                self._in_flight = detection.outline
            elif not any(same_pile(detection.outline, other.outline) for other in taken) and self.tops.saw(detection):
                taken.append(detection)
                self._found_at = self._now.t
        return bool(taken)

    def _could_be_card(self, outline: Outline) -> bool:
        known = any(same_pile(track.outline, outline) for track in self.tops.known)
        return known or not self._change_map.is_bare_table(self._now, self._footprint(outline))

    def _lies_as_it_did(self, outline: Outline) -> bool:
        track = next((track for track in self.tops.known if track.lies_at(outline)), None)
        if track is None or track.maybe_occluded or self._change_map.has_changed(self._now, track.place) > _REPRINTED:
            return False
        track.found(self._now.t)
        return True

    def _tracks_near(self, point: Point, radius: float) -> list[CardTrack]:
        return [track for track in (*self.tops.new, *self.tops.known) if dist(track.at, point) < radius]

    def _is_in_flight(self, outline: Outline) -> bool:
        return self._footprint(outline).share(self._now.moving) > _IN_FLIGHT

    def _footprint(self, outline: Outline) -> Footprint:
        return Footprint(outline, self._now.moving.shape)
