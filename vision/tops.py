"""Keeps account of the top cards: one is reported once it has been seen at rest twice, and outlives a passing hand."""

from collections.abc import Sequence
from itertools import count
from math import inf

from vision import hindsight
from vision.evidence import Clearing, Landing, Rereading, likeliest
from vision.frame import Image
from vision.geometry import Footprint, Outline
from vision.lens import Lens, Sighting
from vision.motion import Glimpse
from vision.spot import SURE, TOP, Spot, rank_is_sure, same_pile, same_rank

PileChange = Landing | Rereading | Clearing

# Shares of a card.
_CLEAR = 0.12  # covered or moving, in a clear view
_MOSTLY_HIDDEN = 0.4
_GONE_BACK = 0.7  # of what a card changed, that looks as before once it has gone

_PLAIN = 0.98  # a card that reads so well is not under a hand, whatever the arm mask says
_MAYBE_TOP = 0.1
_PARTLY_SAME = 0.5  # correlation with the first frame, of a thing that has since had something laid across it
_ON_IT = 1.0  # card widths from a card's middle to that of something on it
_LOST_S = 0.25  # a new card that has not been seen again for so long has been covered, or was passing
_IN_THE_AIR_S = 0.25  # before it lands, a white card over a pile can look like a white table
PATIENCE_S = 1.2  # how long an unsure card may wait for the hand to leave
_LAYING_S, _TAKING_S = 0.1, 0.25  # how long before a landing or a leaving the arm that made it is looked for


class Tops:
    def __init__(self, history: Sequence[Glimpse], lens: Lens) -> None:
        self._history, self._lens = history, lens
        self._first = history[-1].levels
        self._ids = count(1)
        self._changes: list[PileChange] = []
        self.known: list[Spot] = []
        self.new: list[Spot] = []
        """Seen, but not yet reported."""

    @property
    def _now(self) -> Glimpse:
        return self._history[-1]

    def take_changes(self) -> list[PileChange]:
        for spot in list(self.new):
            self._decide(spot)
        changes, self._changes = self._changes, []
        return changes

    def was_there(self, sighting: Sighting) -> None:
        """Takes a card of the first frame."""
        place = Footprint(sighting.outline, self._now.covered.shape)
        spot = Spot(next(self._ids), sighting.outline, place, self._now, self._now.t, None, None)
        spot.add(self._now, sighting, place, clear=True)
        self._confirm(spot)

    def saw(self, sighting: Sighting) -> bool:
        """Adds a view of a resting card to what is known. False if it is no top card."""
        place = Footprint(sighting.outline, self._now.covered.shape)
        there = [spot for spot in (*self.new, *self.known) if same_pile(spot.outline, sighting.outline)]
        if not self._is_top(sighting, place, there):
            return False
        spot = next((spot for spot in there if self._is_same(spot, sighting)), None)
        self._add_view(spot or self._begin(sighting.outline, place), sighting, place)
        return True

    def missed(self, spot: Spot) -> None:
        """A card was looked for and not found: it has gone, unless something hides it."""
        spot.looked = self._now.t
        spot.fruitless += 1
        if spot in self.new or not spot.stirred or any(same_pile(spot.outline, new.outline) for new in self.new):
            return
        bare = self.is_bare(spot)
        spot.misses += bare or self.is_clear(spot.place)
        if spot.misses >= 2:
            spot.hidden = not bare and bool(self._lens.survey(spot.at, _ON_IT, "face", "hand"))
            if not spot.hidden:
                self._clear(spot, self._history)

    def is_clear(self, place: Footprint) -> bool:
        return place.share(self._now.covered) < _CLEAR and place.share(self._now.moving) < _CLEAR

    def is_bare(self, spot: Spot) -> bool:
        tables = (spot.before_pile.table, self._first) if spot.before_pile else ()
        return any(_shows(spot, self._now, table) for table in tables)

    def _is_top(self, sighting: Sighting, place: Footprint, there: list[Spot]) -> bool:
        """The reader can doubt an odd-looking card. One that is plainly new to a pile is on top all the same."""
        unmoved = next((spot for spot in there if spot.lies_at(sighting.outline)), None)
        plain = min(sighting.top_prob, sighting.chances.max()) >= _PLAIN
        if unmoved and unmoved in self.known and not plain and place.share(self._now.covered) > _MOSTLY_HIDDEN:
            return sighting.top_prob >= TOP and unmoved.could_be(sighting.chances)  # not pips between a slap's fingers
        if sighting.top_prob >= TOP:
            return True
        if not self.is_clear(place) or not rank_is_sure(sighting.chances):
            return False
        if not there or (unmoved and unmoved.weak):
            return bool(there) or sighting.top_prob >= _MAYBE_TOP
        old = [card for spot in there for card in (spot.top, *spot.buried)]
        return all(spot.stirred for spot in there) and not any(same_rank(c.chances, sighting.chances) for c in old)

    def _is_same(self, spot: Spot, sighting: Sighting) -> bool:
        unmoved = spot.lies_at(sighting.outline)
        if spot in self.new:
            return unmoved
        still_in_hand = not spot.clearly_seen and not spot.sure and self._now.t - spot.landed < PATIENCE_S
        unread = min(spot.chances.max(), sighting.chances.max()) < SURE / 2
        return spot.could_be(sighting.chances) or (unmoved and (still_in_hand or unread or not spot.stirred))

    def _begin(self, outline: Outline, place: Footprint) -> Spot:
        last_seen = max((old.seen for old in self._under(outline)), default=-inf)
        since = [glimpse for glimpse in self._history if glimpse.t >= last_seen]
        before = hindsight.stirred_since(since, place)
        landed = hindsight.in_place_since(since, place, before.levels)
        spot = Spot(next(self._ids), outline, place, self._now, landed, before, before)
        self.new = [*(other for other in self.new if not same_pile(other.outline, outline)), spot]
        return spot

    def _add_view(self, spot: Spot, sighting: Sighting, place: Footprint) -> None:
        was = (likeliest(spot.chances), spot.sure) if spot in self.known else None
        clear = self.is_clear(place)
        if clear and spot.views:  # a first view may be of a card in the air
            self._lens.advise(sighting)
        spot.add(self._now, sighting, place, clear)
        if was and was != (likeliest(spot.chances), spot.sure):
            self._changes.append(Rereading(self._now.t, spot.top))

    def _decide(self, spot: Spot) -> None:
        now = self._now
        if spot.views >= 2 and (spot.sure or (spot.clearly_seen and spot.views >= 3)):
            self.new.remove(spot)
            self._confirm(spot)
        elif now.t - spot.seen > _LOST_S or now.t - spot.landed > PATIENCE_S:
            self.new.remove(spot)
            passed = spot.before is not None and _shows(spot, now, spot.before.levels)
            if not passed and (spot.views >= 4 or (spot.sure and spot.place.share(now.covered) > _CLEAR)):
                self._confirm(spot)

    def _confirm(self, spot: Spot) -> None:
        for old in self._under(spot.outline):
            self._clear_if_it_left(old, spot.landed)
        covered = self._under(spot.outline)
        if nudged := next((old for old in covered if old.could_be(spot.chances)), None):
            nudged.move_to(spot)
            return
        as_at_start = 0.0 if covered else hindsight.correlation(spot.place, self._now.levels, self._first)
        if as_at_start > _PARTLY_SAME and not rank_is_sure(spot.chances):  # a coaster, or the cloth's pattern
            return
        for old in covered:
            spot.bury(old)
            self.known.remove(old)
        self.known.append(spot)
        arm = hindsight.arm_between(self._history, spot.outline, spot.landed - _LAYING_S, spot.landed + _LAYING_S / 2)
        hidden_since = max((old.seen for old in covered), default=(spot.before or self._now).t)
        at_start = spot.before is None or as_at_start > hindsight.SAME_PATTERN
        covers = tuple(old.id for old in covered)
        landing = Landing(spot.landed, spot.top, min(hidden_since, spot.landed), covers, arm, spot.is_bared, at_start)
        self._changes.append(landing)

    def _under(self, outline: Outline) -> list[Spot]:
        return [spot for spot in self.known if same_pile(spot.outline, outline)]

    def _clear(self, spot: Spot, history: Sequence[Glimpse]) -> None:
        self.known.remove(spot)
        left = hindsight.left_at(history, spot.place)
        taker = hindsight.arm_between(history, spot.outline, left - _TAKING_S, left)
        self._changes.append(Clearing(left, spot.top, taker))

    def _clear_if_it_left(self, old: Spot, until: float) -> None:
        """A pile can be taken and a new card laid in its place before the gap has been looked at."""
        history = [glimpse for glimpse in self._history if old.seen < glimpse.t < until - _IN_THE_AIR_S][::2]
        if old.before_pile and old.stirred:
            bare = (index for index, glimpse in enumerate(history, 1) if _shows(old, glimpse, old.before_pile.table))
            if frames := next(bare, 0):
                self._clear(old, history[:frames])


def _shows(spot: Spot, glimpse: Glimpse, earlier: Image) -> bool:
    """Whether a card's place looks again as it did at an earlier time."""
    return hindsight.gone_back(spot.place, glimpse, spot.look.levels, earlier) > _GONE_BACK
