"""Keeps account of the top cards: one is reported once it has been seen at rest twice, and outlives a passing hand."""

from collections.abc import Sequence
from math import inf

from vision import rounding
from vision.cards.probs import likeliest
from vision.evidence import Clearing, Found, Landing, Obstruction, Occlusion, Resighting
from vision.frame import Image
from vision.geometry import Footprint, Outline
from vision.piles import backdating
from vision.piles.detector import CardDetection, CropDetector
from vision.piles.track import SURE, TOP, CardTrack, rank_is_sure, same_pile, same_rank
from vision.scene.background import SceneFrame

PileChange = Found | Landing | Occlusion | Obstruction | Resighting | Clearing

# Shares of a card.
_CLEAR = 0.12  # covered or moving, in a clear view
_MOSTLY_HIDDEN = 0.4
_GONE_BACK = 0.7  # of what a card changed, that looks as before once it has gone

_PLAIN = 0.98  # a card that reads so well is not under a hand, whatever the arm mask says
_MAYBE_TOP = 0.1
_FOUND = 0.35  # the object detector's confidence
_PARTLY_SAME = 0.5  # correlation with the first frame, of a thing that has since had something laid across it
_ON_IT = 1.0  # card widths from a card's middle to that of something on it
_LOST_S = 0.25  # a new card that has not been seen again for so long has been covered, or was passing
_IN_THE_AIR_S = 0.25  # before it lands, a white card over a pile can look like a white table
PATIENCE_S = 1.2  # how long an unsure card may wait for the hand to leave
_LAYING_S, _TAKING_S = 0.1, 0.25  # how long before a landing or a leaving the arm that made it is looked for


class CardTracker:
    def __init__(self, history: Sequence[SceneFrame], detector: CropDetector, first_track: int = 1) -> None:
        self._history, self._detector = history, detector
        self._first = history[-1].levels
        self.next_track = first_track
        self._changed_places: list[Footprint] = []
        self._revised: set[CardTrack] = set()
        self._changes: list[PileChange] = []
        self.known: list[CardTrack] = []
        self.new: list[CardTrack] = []
        """Seen, but not yet reported."""

    @property
    def _now(self) -> SceneFrame:
        return self._history[-1]

    def take_changes(self) -> list[PileChange]:
        for track in list(self.new):
            self._decide(track)
        for track in self.known:
            self._report_state(track)
        self._revised.clear()
        changes, self._changes = self._changes, []
        return changes

    def take_changed_places(self) -> list[Footprint]:
        """Where cards have come or gone since this was last called."""
        places, self._changed_places = self._changed_places, []
        return places

    def _new_id(self) -> int:
        self.next_track += 1
        return self.next_track - 1

    def _report_state(self, track: CardTrack) -> None:
        t, (occluded, obstructed) = rounding.seconds(self._now.t), track.reported
        if (occluded and not track.maybe_occluded) or track in self._revised:
            self._changes.append(Resighting(t, track.top))
            occluded = False
        if track.maybe_occluded and not occluded:
            self._changes.append(Occlusion(t, track.id))
        if track.hidden and not obstructed:
            self._changes.append(Obstruction(t, track.id))
        track.reported = track.maybe_occluded, track.hidden

    def was_there(self, detection: CardDetection) -> None:
        """Takes a card of the first frame."""
        place = Footprint(detection.outline, self._now.arm_mask.shape)
        track = CardTrack(self._new_id(), detection.outline, place, self._now, self._now.t, None, None)
        track.add(self._now, detection, place, clear=True)
        self._confirm(track)

    def saw(self, detection: CardDetection) -> bool:
        """Adds a view of a resting card to what is known. False if it is no top card."""
        place = Footprint(detection.outline, self._now.arm_mask.shape)
        there = [track for track in (*self.new, *self.known) if same_pile(track.outline, detection.outline)]
        if not self._is_top(detection, place, there):
            return False
        track = next((track for track in there if self._is_same(track, detection)), None)
        self._add_view(track or self._begin(detection.outline, place), detection, place)
        return True

    def missed(self, track: CardTrack) -> None:
        """A card was looked for and not found: it has gone, unless something hides it."""
        track.looked = self._now.t
        track.fruitless += 1
        if (
            track in self.new
            or not track.maybe_occluded
            or any(same_pile(track.outline, new.outline) for new in self.new)
        ):
            return
        bare = self.is_bare(track)
        track.misses += bare or self.is_clear(track.place)
        if track.misses >= 2:
            track.hidden = not bare and self._detector.confidence_near(track.at, _ON_IT, "face", "hand") >= _FOUND
            if not track.hidden:
                self._clear(track, self._history)

    def is_clear(self, place: Footprint) -> bool:
        return place.share(self._now.arm_mask) < _CLEAR and place.share(self._now.moving) < _CLEAR

    def is_bare(self, track: CardTrack) -> bool:
        tables = (track.before_pile.background, self._first) if track.before_pile else ()
        return any(_shows(track, self._now, table) for table in tables)

    def _is_top(self, detection: CardDetection, place: Footprint, there: list[CardTrack]) -> bool:
        """The reader can doubt an odd-looking card. One that is plainly new to a pile is on top all the same."""
        unmoved = next((track for track in there if track.lies_at(detection.outline)), None)
        plain = min(detection.top_prob, detection.probs.max()) >= _PLAIN
        if unmoved and unmoved in self.known and not plain and place.share(self._now.arm_mask) > _MOSTLY_HIDDEN:
            return detection.top_prob >= TOP and unmoved.could_be(detection.probs)
        if detection.top_prob >= TOP:
            return True
        if not self.is_clear(place) or not rank_is_sure(detection.probs):
            return False
        if not there or (unmoved and unmoved.weak):
            return bool(there) or detection.top_prob >= _MAYBE_TOP
        old = [probs for track in there for probs in (track.probs, *(card.probs for card in track.buried))]
        return all(track.maybe_occluded for track in there) and not any(
            same_rank(probs, detection.probs) for probs in old
        )

    def _is_same(self, track: CardTrack, detection: CardDetection) -> bool:
        unmoved = track.lies_at(detection.outline)
        if track in self.new:
            return unmoved
        still_in_hand = not track.clearly_seen and not track.sure and self._now.t - track.landed < PATIENCE_S
        unread = min(track.probs.max(), detection.probs.max()) < SURE / 2
        return track.could_be(detection.probs) or (unmoved and (still_in_hand or unread or not track.maybe_occluded))

    def _begin(self, outline: Outline, place: Footprint) -> CardTrack:
        last_seen = max((old.seen for old in self._under(outline)), default=-inf)
        since = [scene for scene in self._history if scene.t >= last_seen]
        before = backdating.stirred_since(since, place)
        landed = backdating.in_place_since(since, place, before.levels)
        track = CardTrack(self._new_id(), outline, place, self._now, landed, before, before)
        self.new = [*(other for other in self.new if not same_pile(other.outline, outline)), track]
        return track

    def _add_view(self, track: CardTrack, detection: CardDetection, place: Footprint) -> None:
        was = (likeliest(track.probs), track.sure) if track in self.known else None
        clear = self.is_clear(place)
        if clear and track.views:  # a first view may be of a card in the air
            self._detector.advise(detection)
        track.add(self._now, detection, place, clear)
        if was and was != (likeliest(track.probs), track.sure):
            self._revised.add(track)

    def _decide(self, track: CardTrack) -> None:
        now = self._now
        if track.views >= 2 and (track.sure or (track.clearly_seen and track.views >= 3)):
            self.new.remove(track)
            self._confirm(track)
        elif now.t - track.seen > _LOST_S or now.t - track.landed > PATIENCE_S:
            self.new.remove(track)
            passed = track.before is not None and _shows(track, now, track.before.levels)
            if not passed and (track.views >= 4 or (track.sure and track.place.share(now.arm_mask) > _CLEAR)):
                self._confirm(track)

    def _confirm(self, track: CardTrack) -> None:
        for old in self._under(track.outline):
            self._clear_if_it_left(old, track.landed)
        covered = self._under(track.outline)
        if nudged := next((old for old in covered if old.could_be(track.probs)), None):
            nudged.move_to(track)
            self._revised.add(nudged)
            return
        as_at_start = 0.0 if covered else backdating.correlation(track.place, self._now.levels, self._first)
        if as_at_start > _PARTLY_SAME and not rank_is_sure(track.probs):  # a coaster, or the cloth's pattern
            return
        for old in covered:
            track.bury(old)
            self.known.remove(old)
        self.known.append(track)
        arm = backdating.arm_between(
            self._history, track.outline, track.landed - _LAYING_S, track.landed + _LAYING_S / 2
        )
        hidden_since = max((old.seen for old in covered), default=(track.before or self._now).t)
        self._changed_places.append(track.place)
        t = rounding.seconds(track.landed)
        if track.before is None or as_at_start > backdating.SAME_PATTERN:
            self._changes.append(Found(t, track.top))
            return
        covers, since = tuple(old.id for old in covered), rounding.seconds(min(hidden_since, track.landed))
        laid = 0.05 if track.is_bared else 0.5
        self._changes.append(Landing(t, track.top, since, covers, arm and rounding.point(arm), laid))

    def _under(self, outline: Outline) -> list[CardTrack]:
        return [track for track in self.known if same_pile(track.outline, outline)]

    def _clear(self, track: CardTrack, history: Sequence[SceneFrame]) -> None:
        self.known.remove(track)
        left = backdating.left_at(history, track.place)
        taker = backdating.arm_between(history, track.outline, left - _TAKING_S, left)
        self._changes.append(Clearing(rounding.seconds(left), track.id, taker and rounding.point(taker)))
        self._changed_places.append(track.place)

    def _clear_if_it_left(self, old: CardTrack, until: float) -> None:
        """A pile can be taken and a new card laid in its place before the gap has been looked at."""
        history = [scene for scene in self._history if old.seen < scene.t < until - _IN_THE_AIR_S][::2]
        if old.before_pile and old.maybe_occluded:
            bare = (index for index, scene in enumerate(history, 1) if _shows(old, scene, old.before_pile.background))
            if frames := next(bare, 0):
                self._clear(old, history[:frames])


def _shows(track: CardTrack, scene: SceneFrame, earlier: Image) -> bool:
    """Whether a card's place looks again as it did at an earlier time."""
    return backdating.gone_back(track.place, scene, track.look.levels, earlier) > _GONE_BACK
