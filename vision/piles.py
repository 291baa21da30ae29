"""Follows the top card of every pile, wherever it lies, with one look a frame at most. It knows nothing of the game."""

from collections.abc import Sequence
from math import dist, inf

from vision.attention import Attention
from vision.evidence import Landing
from vision.geometry import Footprint, Outline, Point, centre_of
from vision.lens import Lens, Sighting
from vision.motion import Glimpse
from vision.spot import TOP, Spot, rank_is_sure, same_pile
from vision.tops import PATIENCE_S, PileChange, Tops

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


class PileTracker:
    def __init__(self, history: Sequence[Glimpse], lens: Lens) -> None:
        self._history, self._lens = history, lens
        self._attention = Attention(self._now)
        self._in_flight: Outline | None = None
        self._found_at, self._searched_at = self._now.t, -inf
        self.tops = Tops(history, lens)
        lens.advise()
        for sighting in lens.all_tops():
            if rank_is_sure(sighting.chances):
                self.tops.was_there(sighting)

    @property
    def until(self) -> float:
        """No card that landed before this is still to be reported, unless a hand hides it."""
        return min([self._now.t - _NOTICE_S, *(spot.landed for spot in self.tops.new)])

    def update(self) -> list[PileChange]:
        """Takes in the newest frame of the history."""
        for spot in self.tops.known:
            if spot.place.share(self._now.moving) > _STIRRED:
                spot.stir()
        if self._now.t - self._found_at > _DOUBT_S:
            self._attention.paper.forget()
        self._attend()
        changes = self.tops.take_changes()
        for change in changes:
            if isinstance(change, Landing) and rank_is_sure(change.top.chances):
                self._lens.measure(change.top.outline)
                self._attention.paper.learn(self._now.levels, self._footprint(change.top.outline))
        return changes

    @property
    def _now(self) -> Glimpse:
        return self._history[-1]

    def _attend(self) -> None:
        """First a card that has just come, then whatever has changed, then a card that something has passed over."""
        now, width = self._now, self._lens.card_width
        due = (s for s in self.tops.new if now.t - s.looked >= (_SECOND_VIEW_S if s.views < 3 else _LATER_VIEWS_S))
        if spot := next(due, None):
            self._look_again(spot, spot.at)
        elif self._in_flight is not None:
            if not self._is_in_flight(self._in_flight):
                landed, self._in_flight = self._in_flight, None
                self._look(centre_of(landed))
        elif point := self._attention.news(now, width * (1 if self._lens.measured else _SMALLER)):
            just_laid = (s for s in self._spots_near(point, width) if now.t - s.landed < PATIENCE_S / 2)
            if spot := next(just_laid, None):
                self._look_again(spot, point)
            else:
                self._look(point)
        elif spot := next(filter(self._needs_checking, self.tops.known), None):
            self._look_again(spot, spot.at)

    def _needs_checking(self, spot: Spot) -> bool:
        waited = self._now.t - spot.looked
        if not spot.stirred or spot.hidden or waited < _LATER_VIEWS_S or spot.place.share(self._now.moving) > _STIRRED:
            return False
        return not spot.fruitless or waited >= _SLOW_VIEWS_S or self.tops.is_clear(spot.place)

    def _look_again(self, spot: Spot, point: Point) -> None:
        """A card that is where it was needs no finder."""
        gone = spot in self.tops.known and not spot.misses and self.tops.is_bare(spot)
        if gone or (spot.place.share(self._now.covered) > _OUT_OF_SIGHT and point == spot.at):
            self.tops.missed(spot)
        elif self._is_in_flight(spot.outline) or (spot in self.tops.known and spot.sure and not spot.stirred):
            spot.looked = self._now.t
        else:
            sighting = self._lens.name(spot.outline)
            if not (spot.lies_at(sighting.outline) and spot.could_be(sighting.chances) and self._take([sighting])):
                self._look(point)
                return
        self._attention.looked_at(self._now, point, self._lens.card_width)

    def _look(self, point: Point) -> None:
        now, width = self._now, self._lens.card_width
        outlines = list(filter(self._could_be_card, self._lens.outlines(point)))
        self._in_flight = next(filter(self._is_in_flight, outlines), None)
        changed = [each for each in outlines if not self._is_in_flight(each) and not self._lies_as_it_did(each)]
        found = self._take([self._lens.name(outline) for outline in changed]) or len(changed) < len(outlines)
        if not found and (not self._lens.measured or now.t - self._found_at > _DOUBT_S):
            if now.t - self._searched_at < _SEARCH_EVERY_S:
                return
            self._search(point)
        for spot in self._spots_near(point, _IN_SIGHT * width):
            if spot.looked < now.t:
                self.tops.missed(spot)
        self._attention.looked_at(now, point, width)

    def _search(self, point: Point) -> None:
        """Looks for a card of another size."""
        self._searched_at = self._now.t
        for sighting in self._lens.search(point):
            if rank_is_sure(sighting.chances) and sighting.top_prob >= TOP and self._take([sighting]):
                self._lens.measure(sighting.outline)
                return

    def _take(self, sightings: list[Sighting]) -> bool:
        """Of cards that overlap, only the likeliest can be the top."""
        taken: list[Sighting] = []
        for sighting in sorted(sightings, key=lambda sighting: -sighting.top_prob):
            if self._is_in_flight(sighting.outline):
                self._in_flight = sighting.outline
            elif not any(same_pile(sighting.outline, other.outline) for other in taken) and self.tops.saw(sighting):
                taken.append(sighting)
                self._found_at = self._now.t
        return bool(taken)

    def _could_be_card(self, outline: Outline) -> bool:
        known = any(same_pile(spot.outline, outline) for spot in self.tops.known)
        return known or not self._attention.is_bare_table(self._now, self._footprint(outline))

    def _lies_as_it_did(self, outline: Outline) -> bool:
        spot = next((spot for spot in self.tops.known if spot.lies_at(outline)), None)
        if spot is None or spot.stirred or self._attention.has_changed(self._now, spot.place) > _REPRINTED:
            return False
        spot.found(self._now.t)
        return True

    def _spots_near(self, point: Point, radius: float) -> list[Spot]:
        return [spot for spot in (*self.tops.new, *self.tops.known) if dist(spot.at, point) < radius]

    def _is_in_flight(self, outline: Outline) -> bool:
        return self._footprint(outline).share(self._now.moving) > _IN_FLIGHT

    def _footprint(self, outline: Outline) -> Footprint:
        return Footprint(outline, self._now.moving.shape)
