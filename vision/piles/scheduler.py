"""Chooses the one place in each frame, if any, where the card networks are run. It knows nothing of the game."""

from collections.abc import Iterator, Sequence
from math import dist, inf

from vision.cards.probs import PictureProbs, is_sure, rank_is_sure
from vision.evidence import Found, Landing, TablePoint
from vision.geometry import Footprint, Outline, centre_of
from vision.piles.change_map import ChangeMap
from vision.piles.detector import CardDetection, CropDetector
from vision.piles.reporter import PileEvidence
from vision.piles.track import TOP, CardTrack, same_pile
from vision.piles.tracker import PATIENCE_S, CardTracker
from vision.scene.scene_frame import SceneFrame

# These were set on simulated games. First, shares of a card:
_OCCLUDED = 0.15  # that a passing hand moves in a frame
_IN_FLIGHT = 0.35  # that moves, beyond what a leaving hand accounts for
_OUT_OF_SIGHT = 0.8  # under a hand
_REPRINTED = 0.04  # by which one card differs from another in its place

_IN_SIGHT = 0.9  # card widths from the middle of a crop within which the finder does not overlook a card
_NEAR_EDGE = 0.6  # card widths
_SMALLER = 0.6  # times the assumed width that the first card may have

_NOTICE_S = 0.065  # from a landing to its first detection
_SECOND_VIEW_S = 0.06
_LATER_VIEWS_S = 0.15
_SLOW_VIEWS_S = 0.5  # for a card that stays under a hand
_DOUBT_S = 10.0  # with no card found for so long, the camera may have been moved or the light changed
_SEARCH_EVERY_S = 0.15  # for cards of other sizes


class DetectionScheduler:
    """Feeds the tracker: first with the cards of the whole first frame, then with a crop wherever one is needed.

    `centre` is where a centre pile would lie, if the game has one.
    """

    def __init__(
        self, history: Sequence[SceneFrame], detector: CropDetector, tracker: CardTracker, centre: TablePoint | None
    ) -> None:
        self._history, self._detector, self._tracker = history, detector, tracker
        self._change_map = ChangeMap(self._now, tracker.bare_table)
        self._in_flight: Outline | None = None
        self._found_at, self._searched_at = self._now.t, -inf
        for detection in detector.read_all():
            if rank_is_sure(detection.probs):
                tracker.add_initial(detection)
        if centre and not (tracker.confirmed or detector.measured):  # the camera may be low, or nearer than assumed
            ranked = (each for each in self._cards_of_other_sizes(centre) if not isinstance(each.probs, PictureProbs))
            if first := next(ranked, None):
                tracker.add_initial(first)

    def until(self, slapped_at: float) -> float:
        """No card that landed before this is still to be reported, unless a hand hides it or has just slapped it."""
        due = [self._now.t - _NOTICE_S, *(track.landed for track in self._tracker.tentative)]
        return min((t for t in due if t < slapped_at), default=self._now.t)

    def update(self, readable: bool = True) -> list[PileEvidence]:
        """Takes in the newest frame of the history. Unless it is `readable`, only its motion is noted."""
        for track in self._tracker.confirmed:
            if track.place.share(self._now.moving) > _OCCLUDED:
                track.mark_occluded()
        if not readable:
            return []
        if self._now.t - self._found_at > _DOUBT_S:
            self._change_map.paper.forget()
        self._detect_once()
        evidence = self._tracker.finish_frame()
        reported = {
            each.top.track
            for each in evidence
            if isinstance(each, Found) or (isinstance(each, Landing) and each.on_table >= 0.5)
        }
        for track in self._tracker.confirmed:
            if track.id in reported and rank_is_sure(track.probs):
                self._detector.measure(track.outline, track.reading)
                if isinstance(track.probs, PictureProbs):  # the next may be of any colour
                    self._change_map.paper.forget()
                else:
                    self._change_map.paper.learn(self._now.levels, track.place)
        return evidence

    @property
    def _now(self) -> SceneFrame:
        return self._history[-1]

    def _detect_once(self) -> None:
        """First a card that has just come, then whatever has changed, then a card that something has passed over."""
        now, tracker = self._now, self._tracker
        for gone in [each for each in tracker.confirmed if self._needs_checking(each) and not each.misses]:
            if tracker.is_bare(gone):  # this needs no network, so it waits for nothing
                self._check(gone, gone.at)
        if track := next(filter(self._needs_another_view, tracker.tentative), None):
            self._check(track, track.at)
        elif self._in_flight is not None and not self._is_in_flight(self._in_flight):
            landed, self._in_flight = self._in_flight, None
            self._detect(centre_of(landed))
        elif point := self._changed_place():
            just_laid = (each for each in self._tracks_near(point, 1) if now.t - each.landed < PATIENCE_S / 2)
            if track := next(just_laid, None):
                self._check(track, point)
            else:
                self._detect(point)
        elif track := next(filter(self._needs_checking, tracker.confirmed), None):
            self._check(track, track.at)

    def _changed_place(self) -> TablePoint | None:
        """A card in flight is not followed through the air: it is read once it has landed."""
        width = self._detector.card_width * self._detector.plane.foreshortening**0.5  # of a square of the same area
        point = self._change_map.most_changed(self._now, width * (1 if self._detector.measured else _SMALLER))
        flying = point and self._in_flight is not None and dist(point, centre_of(self._in_flight)) < width
        return None if flying else point

    def _needs_another_view(self, track: CardTrack) -> bool:
        return self._now.t - track.checked >= (_SECOND_VIEW_S if track.views < 3 else _LATER_VIEWS_S)

    def _needs_checking(self, track: CardTrack) -> bool:
        waited = self._now.t - track.checked
        if not track.maybe_occluded or track.obstructed or waited < _LATER_VIEWS_S:
            return False
        if track.place.share(self._now.moving) > _OCCLUDED:
            return False
        return not track.failed_checks or waited >= _SLOW_VIEWS_S or self._tracker.is_clear(track.place)

    def _check(self, track: CardTrack, point: TablePoint) -> None:
        """Finds out whether a track's card is still there. One that has not moved needs no finder."""
        confirmed = track in self._tracker.confirmed
        gone = confirmed and not track.misses and self._tracker.is_bare(track)
        if gone or (track.place.share(self._now.arm_mask) > _OUT_OF_SIGHT and point == track.at):
            self._tracker.add_miss(track)
        elif self._is_in_flight(track.outline) or (confirmed and track.sure and not track.maybe_occluded):
            track.checked = self._now.t
        else:
            detection = self._detector.read_again(track.outline)
            same = track.lies_at(detection.outline) and track.could_be(detection.probs)
            if not (same and (confirmed or is_sure(detection.probs)) and self._add([detection])):
                self._detect(point, [detection] if same or is_sure(detection.probs) else [])
                return
        self._change_map.mark_read(self._now, point, self._detector.card_width)

    def _detect(self, point: TablePoint, known: Sequence[CardDetection] = ()) -> None:
        """Runs the finder round a point. `known` cards were read without it, which can miss washed-out edges."""
        now, width = self._now, self._detector.card_width
        found = self._add([*self._detector.read_near(point, self._needs_reading, self._adds_table), *known])
        found = found or any(track.seen == now.t for track in self._tracker.confirmed)
        in_doubt = not self._detector.measured or now.t - self._found_at > _DOUBT_S
        if not found and in_doubt and not self._is_at_the_edge(point):
            if now.t - self._searched_at < _SEARCH_EVERY_S:
                return
            self._search_other_sizes(point)
        for track in self._tracks_near(point, _IN_SIGHT):
            if track.checked < now.t:
                self._tracker.add_miss(track)
        self._change_map.mark_read(now, point, width)

    def _needs_reading(self, outline: Outline) -> bool:
        """Sorts out an outline that is the cloth's pattern, a card in the air, or a known card that is unchanged."""
        on_a_pile = any(same_pile(track.outline, outline) for track in self._tracker.confirmed)
        if not on_a_pile and self._change_map.is_bare_table(self._now, self._footprint(outline)):
            return False
        if self._is_in_flight(outline):
            self._in_flight = outline
            return False
        track = next((track for track in self._tracker.confirmed if track.lies_at(outline)), None)
        if track is None or track.maybe_occluded or self._change_map.changed_share(self._now, track.place) > _REPRINTED:
            return True
        track.mark_found(self._now)
        return False

    def _adds_table(self, grown: Outline, was: Outline) -> bool:
        return self._tracker.bare_table.lies_between(self._now, grown, was)

    def _search_other_sizes(self, point: TablePoint) -> None:
        self._searched_at = self._now.t
        for detection in self._cards_of_other_sizes(point):
            if self._add([detection]):
                if not isinstance(detection.probs, PictureProbs):  # anything can pass for a picture once
                    self._detector.measure(detection.outline, detection.reading)
                return

    def _is_at_the_edge(self, point: TablePoint) -> bool:
        """Whether no whole card could lie there. What stirs there is most often a player's body."""
        height, width = self._now.moving.shape
        return min(*point, width - point.x, height - point.y) < _NEAR_EDGE * self._detector.card_width

    def _cards_of_other_sizes(self, point: TablePoint) -> Iterator[CardDetection]:
        for each in self._detector.read_other_sizes(point, self._adds_table):
            if rank_is_sure(each.probs) and each.top_prob >= TOP and self._detector.is_of_a_likely_size(each):
                yield each

    def _add(self, detections: list[CardDetection]) -> bool:
        """Gives the tracker those at rest. Of cards that overlap, only the likeliest can be the top."""
        added: list[CardDetection] = []
        for detection in sorted(detections, key=lambda each: -each.top_prob * (1 + is_sure(each.probs))):
            if self._is_in_flight(detection.outline):
                self._in_flight = detection.outline
            elif any(same_pile(detection.outline, other.outline) for other in added):
                continue
            elif self._tracker.add_detection(detection):
                added.append(detection)
                self._found_at = self._now.t
        return bool(added)

    def _tracks_near(self, point: TablePoint, widths: float) -> list[CardTrack]:
        return [track for track in self._tracker.tracks if self._detector.widths_between(track.at, point) < widths]

    def _is_in_flight(self, outline: Outline) -> bool:
        return self._footprint(outline).share(self._now.moving) > _IN_FLIGHT

    def _footprint(self, outline: Outline) -> Footprint:
        return Footprint(outline, self._now.moving.shape)
