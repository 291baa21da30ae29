"""Follows the top card of every pile, wherever it lies. It knows nothing of the game."""

from collections.abc import Sequence
from itertools import count
from math import dist, inf

from vision import hindsight
from vision.attention import Attention
from vision.evidence import Clearing, Landing, Rereading, Top, likeliest
from vision.frame import Image
from vision.geometry import Footprint, Outline, Point, centre_of, overlap
from vision.lens import Lens, Sighting
from vision.motion import Glimpse
from vision.spot import Spot, same_rank

PileChange = Landing | Rereading | Clearing

_TOP = 0.5  # the reader's probability that no card lies on this one
_SURE = 0.9  # of rank and suit together; two such views settle a card at once
_COVERS = 0.15  # share of a card that another must overlap to be on the same pile
_CARD_STILL = 0.35  # share of a resting card that may move, as the hand leaves it
_CLEAR = 0.12  # share of a card that may be covered or moving in a clear view
_STIRRED = 0.15  # share of a card that a passing hand moves in a frame
_GONE_BACK = 0.7  # share of what a card changed that looks as before once it has gone
_ON_IT = 1.0  # card widths from a card's middle to that of something on it
_MAYBE_TOP = 0.1
_SECOND_VIEW_S = 0.06
_LATER_VIEWS_S = 0.15
_SLOW_VIEWS_S = 0.5  # for a card that stays hidden
_LOST_S = 0.25  # a new card that has not been seen again for so long has been covered, or was passing
_PATIENCE_S = 1.2  # how long an unsure card may wait for the hand to leave
_DOUBT_S = 10.0  # with no card found for so long, the camera may have been moved or the light changed
_SEARCH_EVERY_S = 0.15
_NOTICE_S = 0.065  # from a landing to the first look at it


class PileTracker:
    """A card is reported once it has been seen at rest twice, and outlives any hand that passes over it."""

    def __init__(self, history: Sequence[Glimpse], lens: Lens) -> None:
        self._history, self._lens = history, lens
        self._attention = Attention(history[-1])
        self._first = history[-1].levels
        self._ids = count(1)
        self._spots: list[Spot] = []
        self._new: list[Spot] = []
        self._changes: list[PileChange] = []
        self._awaited: Outline | None = None
        """Where a card was seen still moving."""
        self._found_at = history[-1].t
        self._searched_at = -inf
        self._take_stock()

    @property
    def tops(self) -> list[Top]:
        return [spot.top for spot in self._spots]

    @property
    def outlines(self) -> list[Outline]:
        """Of the top cards, oldest first, with those that have only just been seen."""
        return [spot.outline for spot in [*self._spots, *self._new]]

    @property
    def until(self) -> float:
        """No card that landed before this is still to be reported, unless a hand hides it."""
        return min([self._now.t - _NOTICE_S, *(spot.landed for spot in self._new)])

    def in_doubt(self, top_id: int) -> bool:
        """Whether something has been over this card since it was last seen, so that another may lie on it."""
        return any(spot.id == top_id and spot.stirred for spot in self._spots)

    def is_hidden(self, top_id: int) -> bool:
        return any(spot.id == top_id and spot.hidden for spot in self._spots)

    def last_seen(self, top_id: int) -> float | None:
        return next((spot.seen for spot in self._spots if spot.id == top_id), None)

    def update(self) -> list[PileChange]:
        """Takes in the newest frame of the history."""
        for spot in self._spots:
            if spot.place.share(self._now.moving) > _STIRRED:
                spot.stirred, spot.hidden, spot.fruitless, spot.misses = True, False, 0, 0
        if self._now.t - self._found_at > _DOUBT_S:
            self._attention.paper.forget()
        self._attend()
        for spot in list(self._new):
            self._decide(spot)
        changes, self._changes = self._changes, []
        return changes

    @property
    def _now(self) -> Glimpse:
        return self._history[-1]

    def _take_stock(self) -> None:
        height, width = self._now.covered.shape
        self._lens.advise()
        for sighting in self._lens.all_tops():
            if sighting.chances.sum(axis=1).max() >= _SURE:
                place = Footprint(sighting.outline, (height, width))
                spot = Spot(
                    next(self._ids),
                    sighting.outline,
                    place,
                    self._now.t,
                    self._now.t,
                    None,
                    None,
                    None,
                    self._now.levels,
                )
                spot.add(self._now.t, sighting, clear=True)
                self._confirm(spot)

    def _attend(self) -> None:
        """Takes one look at most: at a card that has just come, at what has changed, or at a card that was hidden."""
        now = self._now
        for spot in self._new:
            if now.t - spot.looked >= (_SECOND_VIEW_S if spot.views < 3 else _LATER_VIEWS_S):
                return self._look_again(spot)
        if self._awaited is not None:
            if Footprint(self._awaited, now.moving.shape).share(now.moving) <= _CARD_STILL:
                point, self._awaited = centre_of(self._awaited), None
                return self._look(point)
            return None
        if point := self._attention.news(now, self._lens.card_width):
            known = [s for s in (*self._new, *self._spots) if dist(centre_of(s.outline), point) < self._lens.card_width]
            just_laid = [spot for spot in known if now.t - spot.landed < _PATIENCE_S / 2]
            return self._look_again(just_laid[0], point) if just_laid else self._look(point)
        for spot in self._spots:
            if (
                spot.stirred
                and not spot.hidden
                and now.t - spot.looked >= _LATER_VIEWS_S
                and spot.place.share(now.moving) < _STIRRED
            ):
                worth_it = not spot.fruitless or now.t - spot.looked >= _SLOW_VIEWS_S
                if worth_it or self._is_clear(spot.place) or self._is_bare(spot):
                    return self._look_again(spot)
        return None

    def _look_again(self, spot: Spot, news: Point | None = None) -> None:
        """A card that is where it was needs no finder."""
        middle = centre_of(spot.outline)
        if spot in self._spots and not spot.misses and self._is_bare(spot):
            self._miss(spot)
        elif spot.place.share(self._now.moving) > _CARD_STILL:
            spot.looked = self._now.t
        else:
            sighting = self._lens.name(spot.outline)
            if not (spot.lies_at(sighting.outline) and spot.could_be(sighting.chances) and self._take(sighting)):
                return self._look(news or middle)
        self._attention.looked_at(self._now, news or middle, self._lens.card_width)
        return None

    def _look(self, point: Point) -> None:
        now, width = self._now, self._lens.card_width
        outlines = self._lens.outlines(point)
        if flying := [o for o in outlines if Footprint(o, now.moving.shape).share(now.moving) > _CARD_STILL]:
            self._awaited = flying[0]
            outlines = [outline for outline in outlines if not any(outline is each for each in flying)]
        changed = [outline for outline in outlines if not self._lies_as_it_did(outline)]
        found = self._take_tops([self._lens.name(outline) for outline in changed]) or len(changed) < len(outlines)
        if not found and not flying and (not self._lens.measured or now.t - self._found_at > _DOUBT_S):
            if now.t - self._searched_at < _SEARCH_EVERY_S:
                return
            self._search(point)
        for spot in [*self._spots, *self._new]:
            if spot.looked < now.t and dist(centre_of(spot.outline), point) < 0.9 * width:
                self._miss(spot)
        self._attention.looked_at(now, point, width)

    def _search(self, point: Point) -> None:
        """Looks for a card of another size."""
        self._searched_at = self._now.t
        for sighting in self._lens.search(point):
            if sighting.chances.sum(axis=1).max() >= _SURE and sighting.top_prob >= _TOP and self._take(sighting):
                self._lens.measure(sighting.outline)
                return

    def _lies_as_it_did(self, outline: Outline) -> bool:
        spot = next((spot for spot in self._spots if spot.lies_at(outline)), None)
        if spot is None or spot.stirred or self._changed(spot):
            return False
        spot.seen = spot.looked = self._now.t
        return True

    def _take_tops(self, sightings: list[Sighting]) -> bool:
        """Of cards that overlap, only the likeliest can be the top."""
        taken: list[Sighting] = []
        for sighting in sorted(sightings, key=lambda sighting: -sighting.top_prob):
            if all(overlap(sighting.outline, other.outline) <= _COVERS for other in taken) and self._take(sighting):
                taken.append(sighting)
        return bool(taken)

    def _take(self, sighting: Sighting) -> bool:
        """Adds a view of a card to what is known. False if it is no top card at rest."""
        place = Footprint(sighting.outline, self._now.covered.shape)
        there = [spot for spot in (*self._new, *self._spots) if overlap(spot.outline, sighting.outline) > _COVERS]
        if place.share(self._now.moving) > _CARD_STILL or not self._is_top(sighting, place, there):
            return False
        self._found_at = self._now.t
        spot = next((spot for spot in there if self._is_same(spot, sighting)), None)
        self._add_view(spot or self._begin(sighting.outline, place), sighting, place)
        return True

    def _is_top(self, sighting: Sighting, place: Footprint, there: list[Spot]) -> bool:
        """The reader can doubt an odd-looking card. One that is plainly new to a pile is on top all the same."""
        if sighting.top_prob >= _TOP:
            return True
        if not self._is_clear(place) or sighting.chances.sum(axis=1).max() < _SURE:
            return False
        if any(spot.weak and spot.lies_at(sighting.outline) for spot in there):
            return True
        if not there:
            return sighting.top_prob >= _MAYBE_TOP
        known = [card for spot in there for card in (spot.top, *spot.buried)]
        return all(spot.stirred for spot in there) and not any(same_rank(c.chances, sighting.chances) for c in known)

    def _changed(self, spot: Spot) -> bool:
        return self._attention.has_changed(self._now, spot.place) > _CLEAR / 3

    def _is_same(self, spot: Spot, sighting: Sighting) -> bool:
        unmoved = spot.lies_at(sighting.outline)
        if spot in self._new:
            return unmoved
        still_in_hand = not spot.clearly_seen and self._now.t - spot.landed < _PATIENCE_S and spot.sureness < _SURE
        unread = min(spot.sureness, sighting.chances.max()) < _SURE / 2
        return spot.could_be(sighting.chances) or (unmoved and (still_in_hand or unread or not spot.stirred))

    def _begin(self, outline: Outline, place: Footprint) -> Spot:
        last_seen = max((old.seen for old in self._spots if overlap(old.outline, outline) > _COVERS), default=-inf)
        since = [glimpse for glimpse in self._history if glimpse.t >= last_seen]
        before = hindsight.stirred_since(since, place)
        landed = hindsight.in_place_since(since, place, before.levels)
        self._new = [spot for spot in self._new if overlap(spot.outline, outline) <= _COVERS]
        spot = Spot(
            next(self._ids),
            outline,
            place,
            landed,
            min(before.t, landed),
            None,
            before.levels,
            before.table,
            self._now.levels,
        )
        self._new.append(spot)
        return spot

    def _add_view(self, spot: Spot, sighting: Sighting, place: Footprint) -> None:
        was = (likeliest(spot.chances), spot.sureness >= _SURE) if spot in self._spots else None
        clear = self._is_clear(place)
        if clear and not spot.clearly_seen:
            self._lens.advise(sighting)
        spot.add(self._now.t, sighting, clear)
        if clear or not spot.clearly_seen or sighting.chances.max() >= _SURE:
            spot.outline, spot.place, spot.look = sighting.outline, place, self._now.levels
        spot.weak = sighting.top_prob < _TOP
        if was and was != (likeliest(spot.chances), spot.sureness >= _SURE):
            self._changes.append(Rereading(self._now.t, spot.top))

    def _is_clear(self, place: Footprint) -> bool:
        return place.share(self._now.covered) < _CLEAR and place.share(self._now.moving) < _CLEAR

    def _is_bare(self, spot: Spot) -> bool:
        return self._shows(spot, spot.table) or (spot.table is not None and self._shows(spot, self._first))

    def _shows(self, spot: Spot, earlier: Image | None) -> bool:
        """Whether a card's place looks again as it did at an earlier time."""
        return earlier is not None and hindsight.gone_back(spot.place, self._now, spot.look, earlier) > _GONE_BACK

    def _miss(self, spot: Spot) -> None:
        """A card was looked for and not found: it has gone, unless something hides it."""
        spot.looked = self._now.t
        spot.fruitless += 1
        if spot in self._new or not spot.stirred or any(overlap(spot.outline, o.outline) > _COVERS for o in self._new):
            return
        bare = self._is_bare(spot)
        spot.misses += bare or self._is_clear(spot.place)
        if spot.misses >= 2:
            spot.hidden = not bare and bool(self._lens.survey(centre_of(spot.outline), _ON_IT, "face", "hand"))
            if not spot.hidden:
                self._clear(spot, self._history)

    def _clear(self, spot: Spot, history: Sequence[Glimpse]) -> None:
        self._spots.remove(spot)
        left = hindsight.left_at(history, spot.place)
        self._changes.append(Clearing(left, spot.top, hindsight.arm_between(history, spot.outline, left - 0.25, left)))

    def _clear_if_it_left(self, old: Spot, until: float) -> None:
        """A pile can be taken and a new card laid in its place before the gap has been looked at."""
        history = [glimpse for glimpse in self._history if old.seen < glimpse.t < until]
        if old.table is not None and old.stirred:
            for index in range(0, len(history), 3):
                if hindsight.gone_back(old.place, history[index], old.look, old.table) > _GONE_BACK:
                    return self._clear(old, history[: index + 1])
        return None

    def _decide(self, spot: Spot) -> None:
        now = self._now
        sure = spot.sureness >= _SURE
        if spot.views >= 2 and (sure or (spot.clearly_seen and spot.views >= 3)):
            self._confirm(spot)
        elif now.t - spot.seen > _LOST_S or now.t - spot.landed > _PATIENCE_S:
            gone = self._shows(spot, spot.before)
            under_a_hand = spot.place.share(now.covered) > _CLEAR
            if not gone and ((sure and under_a_hand) or spot.views >= 4):
                self._confirm(spot)
            else:
                self._new.remove(spot)

    def _confirm(self, spot: Spot) -> None:
        if spot in self._new:
            self._new.remove(spot)
        for old in [old for old in self._spots if overlap(old.outline, spot.outline) > _COVERS]:
            self._clear_if_it_left(old, spot.landed)
        covered = [old for old in self._spots if overlap(old.outline, spot.outline) > _COVERS]
        if nudged := next((old for old in covered if old.could_be(spot.chances)), None):
            nudged.outline, nudged.place, nudged.seen, nudged.stirred = spot.outline, spot.place, spot.seen, False
            return
        named = spot.chances.sum(axis=1).max() >= _SURE
        at_start = spot.before is None or hindsight.same_pattern(spot.place, self._now.levels, self._first)
        if at_start and not named:  # a coaster, or the cloth's pattern
            return
        for old in covered:
            spot.bury(old)
            self._spots.remove(old)
        self._spots.append(spot)
        if named:
            self._lens.measure(spot.outline)
            self._attention.paper.learn(self._now.levels, spot.place)
        arm = hindsight.arm_between(self._history, spot.outline, spot.landed - 0.1, spot.landed + 0.05)
        covers = tuple(old.id for old in covered)
        hidden_since = max((old.seen for old in covered), default=spot.hidden_since)
        self._changes.append(
            Landing(spot.landed, spot.top, min(hidden_since, spot.landed), covers, arm, spot.is_bared, at_start)
        )
