"""Tracks the top cards. One is confirmed once it has been seen at rest twice, and is kept while a hand hides it."""

from collections.abc import Sequence
from math import dist, inf

from vision.cards.probs import PictureProbs, rank_is_sure, same_rank
from vision.frame import Image
from vision.geometry import Footprint, Outline, overlap
from vision.piles import backdating
from vision.piles.bare_table import BareTable
from vision.piles.detector import CardDetection, CropDetector
from vision.piles.landing_probs import laid_prob, on_table_prob
from vision.piles.reporter import PileEvidence, PileReporter
from vision.piles.track import MOSTLY_HIDDEN, TOP, CardTrack, same_pile
from vision.scene.first_hands import FirstHands
from vision.scene.log_image import correlation
from vision.scene.scene_frame import SceneFrame

PATIENCE_S = 1.2
"""How long an unsure card may wait for the hand to leave."""

# These were set on simulated games and real clips. First, shares of a card:
_CLEAR = 0.12  # under an arm or moving, in a clear view
_WITHIN = 0.9  # that lies within another outline
_WHOLE, _WITH_ITS_EDGE = 0.96, 1.1
_GONE_BACK = 0.7  # of what a card changed, that looks as before once it has gone
# Probabilities:
_PLAIN = 0.98  # a card that reads so well is not under a hand, whatever the arm mask says
_SURELY_TOP, _MAYBE_TOP = 0.9, 0.1
_UNREAD = 0.45  # a reading whose likeliest card has less cannot tell two cards apart
_OBJECT = 0.35  # the object detector's confidence in a card or a hand
_LAID_ON_ITS_COPY = 0.4  # from which the arbiter is left to weigh a flip against a move

_PARTLY_SAME = 0.5  # correlation with the bare table, of a thing that has since had something laid across it
_ON_IT = 1.0  # card widths from a card's middle to that of something on it
_LOST_S = 0.25  # a tentative card that has not been seen again for so long has been covered, or was passing
_IN_THE_AIR_S = 0.25  # before it lands, a white card over a pile can look like a white table


class CardTracker:
    """Matches detections to tracks, and decides when a track begins and ends. The newest of `history` is now."""

    def __init__(
        self, history: Sequence[SceneFrame], detector: CropDetector, first_hands: FirstHands, first_track: int
    ) -> None:
        self._history, self._detector = history, detector
        self._first_hands = first_hands
        self.bare_table = BareTable(self._now)
        self.reporter = PileReporter(history, detector.pictures)
        self.next_track = first_track
        self.confirmed: list[CardTrack] = []
        self.tentative: list[CardTrack] = []
        """Seen, but not yet reported."""
        self.clear_view: CardDetection | None = None
        """The last view of a card at rest with no hand on it."""
        self.taken_for_arms: list[Footprint] = []
        """Cards in full view that the arm mask holds, as it often does a coloured or a black one."""

    @property
    def tracks(self) -> list[CardTrack]:
        """The tentative tracks, then the confirmed ones."""
        return [*self.tentative, *self.confirmed]

    def finish_frame(self) -> list[PileEvidence]:
        """Confirms or drops the tentative tracks that are due, and returns what has changed in this frame."""
        for track in list(self.tentative):
            self._decide(track)
        self.bare_table.update(self._now, (track.outline for track in self.tracks))
        return self.reporter.take_evidence(self.confirmed)

    def add_initial(self, detection: CardDetection) -> None:
        """Takes a card of the first frame."""
        place = Footprint(detection.outline, self._now.arm_mask.shape)
        track = CardTrack(self._new_id(), detection.outline, place, self._now, self._now.t, None, None)
        track.add(self._now, detection, place, clear=True)
        self._confirm(track)

    def add_detection(self, detection: CardDetection) -> bool:
        """Adds a view of a resting card to its track, which may be a new one. False if it is no top card."""
        place = Footprint(detection.outline, self._now.arm_mask.shape)
        there = [track for track in self.tracks if same_pile(track.outline, detection.outline)]
        if not self._is_top(detection, place, there):
            return False
        track = next((track for track in there if self._is_same(track, detection)), None)
        track, clear = track or self._begin(detection.outline, place), self.is_clear(place)
        if not clear and self._shows_whole(detection, place):
            clear = True
            self.taken_for_arms.append(Footprint(detection.outline, self._now.arm_mask.shape, _WITH_ITS_EDGE))
        if clear and track.views:  # a first view may be of a card in the air
            self.clear_view = detection
        track.add(self._now, detection, place, clear)
        return True

    def add_miss(self, track: CardTrack) -> None:
        """A card was sought and not found: it has gone, unless something hides it."""
        track.checked = self._now.t
        track.failed_checks += 1
        if not track.maybe_occluded or any(same_pile(track.outline, new.outline) for new in self.tentative):
            return
        bare = self.is_bare(track)
        track.misses += bare or self.is_clear(track.place)
        if track.misses >= 2:
            track.obstructed = not bare and self._is_obstructed(track)
            if not track.obstructed:
                self._clear(track, self._history)

    def is_clear(self, place: Footprint) -> bool:
        """Whether a place is still, with no arm on it."""
        return place.share(self._now.arm_mask) < _CLEAR and place.share(self._now.moving) < _CLEAR

    def is_bare(self, track: CardTrack) -> bool:
        """Whether the table shows where a card lay."""
        tables = (track.before_pile.background, self.bare_table.levels) if track.before_pile else ()
        return any(_shows(track, self._now, table) for table in tables)

    @property
    def _now(self) -> SceneFrame:
        return self._history[-1]

    def _new_id(self) -> int:
        self.next_track += 1
        return self.next_track - 1

    def _shows_whole(self, detection: CardDetection, place: Footprint) -> bool:
        """Whether a card lies still, and the reader finds nothing on it."""
        still = place.share(self._now.moving) < _CLEAR
        return still and detection.top_prob > _SURELY_TOP and detection.reading.share_shown > _WHOLE

    def _is_obstructed(self, track: CardTrack) -> bool:
        if track.place.share(self._now.resting_arms) > _CLEAR:
            return True
        objects = self._detector.objects_near(track.at, _ON_IT)
        # A face that is nearer to another track is that card, lying close by.
        own = (each for each in objects if min(self.confirmed, key=lambda other: dist(other.at, each.at)) is track)
        kinds = [each.kind for each in own if each.confidence >= _OBJECT]
        return "face" in kinds or any(each.kind == "hand" and each.confidence >= _OBJECT for each in objects)

    def _is_top(self, detection: CardDetection, place: Footprint, there: list[CardTrack]) -> bool:
        """The reader can doubt an odd-looking card. One that is plainly new to a pile is on top all the same."""
        unmoved = next((track for track in there if track.lies_at(detection.outline)), None)
        plain = min(detection.top_prob, detection.probs.max()) >= _PLAIN
        hidden = max(place.share(self._now.arm_mask), place.share(self._now.resting_arms)) > MOSTLY_HIDDEN
        if unmoved and unmoved in self.confirmed and hidden and not plain:
            return detection.top_prob >= TOP and unmoved.could_be(detection.probs)
        if detection.top_prob >= TOP:
            return True
        if not self.is_clear(place) or not rank_is_sure(detection.probs):
            return False
        if not there or (unmoved and unmoved.weak):
            return bool(there) or detection.top_prob >= _MAYBE_TOP
        return all(_has_new_rank(track, detection) for track in there)

    def _is_same(self, track: CardTrack, detection: CardDetection) -> bool:
        unmoved = track.lies_at(detection.outline)
        if track in self.tentative:
            return unmoved
        may_be_covered = isinstance(detection.probs, PictureProbs) and track.maybe_occluded and track.clearly_seen
        if may_be_covered and (not unmoved or track.is_turned_from(detection.probs)):
            return False  # it may be another copy of the picture
        still_in_hand = not track.clearly_seen and not track.sure and self._now.t - track.landed < PATIENCE_S
        unread = min(track.probs.max(), detection.probs.max()) < _UNREAD
        return track.could_be(detection.probs) or (unmoved and (still_in_hand or unread or not track.maybe_occluded))

    def _begin(self, outline: Outline, place: Footprint) -> CardTrack:
        last_seen = max((old.seen for old in self._under(outline)), default=-inf)
        since = [scene for scene in self._history if scene.t >= last_seen]
        before = backdating.last_undisturbed(since, place)
        landed = backdating.in_place_since(since, place, before.levels)
        track = CardTrack(self._new_id(), outline, place, self._now, landed, before, before)
        self.tentative = [*(other for other in self.tentative if not same_pile(other.outline, outline)), track]
        return track

    def _decide(self, track: CardTrack) -> None:
        now = self._now
        if track.views >= 2 and (
            (track.sure and not self._needs_clear_view(track)) or (track.clearly_seen and track.views >= 3)
        ):
            self.tentative.remove(track)
            self._confirm(track)
        elif now.t - track.seen > _LOST_S or now.t - track.landed > PATIENCE_S:
            self.tentative.remove(track)
            passed = track.before is not None and _shows(track, now, track.before.levels)
            passed |= not track.clearly_seen and any(
                self._only_hidden(old, track) for old in self._under(track.outline)
            )
            if not passed and (track.views >= 4 or (track.sure and track.place.share(now.arm_mask) > _CLEAR)):
                self._confirm(track)

    def _confirm(self, track: CardTrack) -> None:
        for old in self._under(track.outline):
            self._clear_if_it_left(old, track.landed)
        covered = self._under(track.outline)
        if nudged := next((old for old in covered if self._is_seen_again(old, track)), None):
            nudged.move_to(track)
            self.reporter.nudged(nudged)
            return
        as_before = 0.0 if covered else correlation(track.place, self._now.levels, self.bare_table.levels)
        plainly_a_card = self._has_rank(track) or (track.sure and self._is_picture_deck)
        if as_before > _PARTLY_SAME and not plainly_a_card:  # a coaster, or the cloth's pattern
            return
        for old in covered:
            track.bury(old)
            self.confirmed.remove(old)
        self.confirmed.append(track)
        if (
            track.before is None
            or as_before > backdating.SAME_PATTERN
            or (not covered and self._first_hands.still_hide(track.outline, track.before.levels))
        ):
            self.reporter.found(track)
        else:
            laid = laid_prob(track, covered, self._history)
            self.reporter.landed(track, covered, laid, on_table_prob(track, self._now, self._detector))

    def _needs_clear_view(self, track: CardTrack) -> bool:
        """A hand can make a picture seem a new one, or the card that it lies on seem another copy."""
        if track.clearly_seen or not isinstance(probs := track.probs, PictureProbs):
            return False
        is_new = probs.likeliest is not None and probs.likeliest.passing
        return is_new or any(self._only_hidden(old, track) for old in self._under(track.outline))

    @staticmethod
    def _only_hidden(old: CardTrack, new: CardTrack) -> bool:
        """Whether a new track may be of an old picture card, whose outline an arm has cut short."""
        same = isinstance(new.probs, PictureProbs) and old.could_be(new.probs) and not old.is_turned_from(new.probs)
        return same and overlap(old.outline, new.outline) > _WITHIN

    def _is_seen_again(self, old: CardTrack, new: CardTrack) -> bool:
        """Whether a new track is of the old card: nudged, or unread until now because its outline was wrong."""
        if self._was_nudged(old, new):
            return True
        unchanged = correlation(new.place, self._now.levels, old.seen_in.levels) > backdating.SAME_PATTERN
        return unchanged and self._has_rank(new) and not rank_is_sure(old.probs)

    def _was_nudged(self, old: CardTrack, new: CardTrack) -> bool:
        """An ordinary deck has each card once. Of two copies of a picture, the old one still shows under the new."""
        if not old.could_be(new.probs):
            return False
        if not isinstance(new.probs, PictureProbs):
            return True
        if old.is_turned_from(new.probs):
            return False
        return old.lies_at(new.outline) or laid_prob(new, [old], self._history) < _LAID_ON_ITS_COPY

    @staticmethod
    def _has_rank(track: CardTrack) -> bool:
        return rank_is_sure(track.probs) and not isinstance(track.probs, PictureProbs)

    @property
    def _is_picture_deck(self) -> bool:
        return self._detector.pictures is not None and self._detector.pictures.in_use

    def _under(self, outline: Outline) -> list[CardTrack]:
        return [track for track in self.confirmed if same_pile(track.outline, outline)]

    def _clear(self, track: CardTrack, history: Sequence[SceneFrame]) -> None:
        self.confirmed.remove(track)
        self.reporter.cleared(track, history)

    def _clear_if_it_left(self, old: CardTrack, until: float) -> None:
        """A pile can be taken and a new card laid in its place before the gap has been checked."""
        history = [scene for scene in self._history if old.seen < scene.t < until - _IN_THE_AIR_S][::2]
        if old.before_pile and old.maybe_occluded:
            bare = (index for index, scene in enumerate(history, 1) if _shows(old, scene, old.before_pile.background))
            if frames := next(bare, 0):
                self._clear(old, history[:frames])


def _has_new_rank(track: CardTrack, detection: CardDetection) -> bool:
    """Whether something has come over a pile, and it now shows a rank that it did not hold."""
    held = (track.probs, *(card.probs for card in track.buried))
    return track.maybe_occluded and not any(same_rank(probs, detection.probs) for probs in held)


def _shows(track: CardTrack, scene: SceneFrame, earlier: Image) -> bool:
    """Whether a card's place looks again as it did at an earlier time."""
    return backdating.gone_back(track.place, scene, track.outlined_in.levels, earlier) > _GONE_BACK
