"""Who sits where, and where their piles lie: from the table's file, and learned from play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import atan2, pi, radians, tau
from statistics import median

from calibration.table import PicturePoint, Seat, Table
from vision.evidence import TablePoint

USUAL_PILE = 0.35
"""How far a player's pile usually lies along the way from their seat to the middle of the table."""
FOLLOW = 0.4
"""How far a learned place moves towards each new observation of it."""
ARMS_KEPT = 9
FURTHEST_ARM = radians(80)
"""A forearm that swings in from the elbow enters the picture up to this far from its seat."""
SEAT_SPREAD = radians(25)
"""How far from its seat an arm usually enters, until it has been seen. It is less where seats are close."""
FLIPPING_ARM = 0.75
"""The share of a player's reaches that are made with the arm that flips."""
OTHER_ARM_SPREAD = radians(12)
"""How far the other arm enters from the mirror image of that one."""
UNLEARNED = 2.0
"""The spread of an arm's place is greater by this many times, over the number of flips that it is known from."""
GUESSED_SPREAD = radians(30)
"""How far from an even spacing a player may sit who has not flipped yet."""
SEAT_WIDTH = radians(28)
"""No two players' arms enter the picture closer than this; eight seats are 45 degrees apart."""
CROWDED = 0.1
"""The odds of a new player's arm entering within that width of a known seat."""


@dataclass(frozen=True)
class Seating:
    """Places in the working frame. A player is missing from a mapping until that place has been given or seen."""

    players: tuple[str, ...]
    size: tuple[int, int]
    seats: Mapping[str, TablePoint] = field(default_factory=dict)
    arms: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """How far to the side of their seat each player's arm entered the picture at their latest flips, in radians."""
    piles: Mapping[str | None, TablePoint] = field(default_factory=dict)
    """Where flipped cards land: on each player's own pile, or with None on the centre pile."""

    @staticmethod
    def of(players: Sequence[str], size: tuple[int, int], table: Table | None) -> "Seating":
        """What a table's file says, in a working frame of this size."""
        seats = table.seats if table else ()
        piles: dict[str | None, PicturePoint | None] = {None: table.centre if table else None}
        piles |= {seat.name: seat.pile for seat in seats}

        def placed(point: PicturePoint) -> TablePoint:
            return TablePoint(point[0] * size[0], point[1] * size[1])

        seated = {seat.name: placed(seat.at) for seat in seats}
        return Seating(tuple(players), size, seated, {}, {name: placed(at) for name, at in piles.items() if at})

    @property
    def middle(self) -> TablePoint:
        """The centre pile's place, or else the middle of the picture."""
        return self.piles.get(None) or TablePoint(self.size[0] / 2, self.size[1] / 2)

    def pile_of(self, owner: str | None) -> TablePoint | None:
        """Where a player's face-up pile, or with None the centre pile, lies or would be expected."""
        if owner is None or owner in self.piles:
            return self.piles.get(owner, self.middle)
        return _towards(self.seats[owner], self.middle, USUAL_PILE) if owner in self.seats else None

    def arm_odds(self, arm: TablePoint | None, spread: float) -> dict[str, float]:
        """For each player, how much likelier their arm is to enter the picture here than an arm from anywhere."""
        if arm is None:
            return dict.fromkeys(self.players, 1.0)
        angle, odds = self._angle(arm), {}
        for player, (seat, side, known) in self._angles.items():
            aside = _turn(seat, angle)
            arms = FLIPPING_ARM * _peak(aside - side, spread * (1 + UNLEARNED / (known + 0.5)))
            arms += (1 - FLIPPING_ARM) * _peak(aside + side, OTHER_ARM_SPREAD)
            trust = 0.95 * known / (known + 0.5)
            odds[player] = trust * arms + (1 - trust) * _peak(aside, self._seat_spread)
        if len(odds) < len(self.players):
            taken = any(abs(_turn(seat, angle)) < SEAT_WIDTH for seat, _, _ in self._angles.values())
            for player in self.players:
                guess = self._guesses.get(player)
                unseated = 1.0 if guess is None else _peak(_turn(guess, angle), GUESSED_SPREAD)
                odds.setdefault(player, unseated * (CROWDED if taken else 1))
        return odds

    def after_flip(self, player: str, owner: str | None, at: TablePoint, arm: TablePoint | None) -> "Seating":
        """With what a flip shows: where that player sits, and where the pile lies now."""
        seats, arms = self.seats, self.arms
        if player not in seats and (seat := arm or (self._edge_behind(at) if owner else None)):
            seats = {**seats, player: seat}
        if arm and abs(side := _turn(self._angle(seats[player]), self._angle(arm))) < FURTHEST_ARM:
            arms = {**arms, player: (*arms.get(player, ()), side)[-ARMS_KEPT:]}
        piles = {**self.piles, owner: _towards(self.piles.get(owner, at), at, FOLLOW)}
        return Seating(self.players, self.size, seats, arms, piles)

    def fraction(self, point: TablePoint) -> PicturePoint:
        """A place as fractions of the picture, kept inside it."""
        x, y = (round(min(max(value / side, 0.0), 1.0), 3) for value, side in zip(point, self.size, strict=True))
        return PicturePoint(x, y)

    def learned(self, given: Table | None) -> Table | None:
        """The given table with all that has been learned; None until everybody's seat is known."""
        if len(self.seats) < len(self.players):
            return None
        known = {seat.name: seat for seat in given.seats} if given else {}
        seats = [known.get(name) or Seat(name, self.fraction(self.seats[name])) for name in self.players]
        piles = {owner: self.fraction(at) for owner, at in self.piles.items()}
        placed = tuple(replace(seat, pile=piles.get(seat.name)) for seat in seats)
        return replace(given or Table(()), seats=placed, centre=piles.get(None))

    @cached_property
    def _angles(self) -> dict[str, tuple[float, float, int]]:
        """For each known seat: its direction, how far aside its flipping arm is, and from how many flips."""
        sides = {player: self.arms.get(player, ()) for player in self.seats}
        return {
            name: (self._angle(at), median(sides[name] or [0]), len(sides[name])) for name, at in self.seats.items()
        }

    @property
    def _seat_spread(self) -> float:
        return SEAT_SPREAD * min(1.0, 4 / len(self.players))

    @cached_property
    def _guesses(self) -> dict[str, float]:
        """Those who have not flipped yet are taken to share the rest of the table evenly, in the order of play."""
        known = [angles[0] for angles in self._angles.values()]
        unseated = [player for player in self.players if player not in self.seats]
        if len(known) < 2:
            return {}
        way = 1 if (known[1] - known[0]) % tau <= pi else -1
        gap = way * ((way * (known[0] - known[-1])) % tau) / (len(unseated) + 1)
        return {player: known[-1] + gap * place for place, player in enumerate(unseated, 1)}

    def _angle(self, point: TablePoint) -> float:
        return atan2(point[1] - self.middle[1], point[0] - self.middle[0])

    def _edge_behind(self, point: TablePoint) -> TablePoint:
        """Where somebody sits whose pile lies at a point: on the picture's edge, straight out from the middle."""
        middle = self.middle
        reaches = (
            ((side if value > start else 0) - start) / (value - start)
            for value, start, side in zip(point, middle, self.size, strict=True)
            if value != start
        )
        return _towards(middle, point, min(reaches, default=0.0))


def _turn(start: float, end: float) -> float:
    return (end - start + pi) % tau - pi


def _peak(angle: float, spread: float) -> float:
    """Student's t with four degrees of freedom, over the uniform density on a circle."""
    return float(tau * 0.375 / spread * (1 + (angle / spread) ** 2 / 4) ** -2.5)


def _towards(start: TablePoint, end: TablePoint, share: float) -> TablePoint:
    return TablePoint(start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
