"""Who sits where, and where their piles lie: from the table's file, and learned from play.

An arm is judged by its direction from the pile that it reaches for. One that was traced in the arm mask points back at
a shoulder, or an elbow, that lies outside the picture and to one side of its owner's seat. The hand model allows for
the elbow, and points at the player's body.
"""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import hypot, pi, radians, tau
from statistics import median

from calibration.table import PicturePoint, Seat, Table
from snapref.arbiter.model.wardrobe import Colours, Wardrobe
from vision.evidence import TablePoint

USUAL_PILE = 0.35
"""How far a player's pile usually lies along the way from their seat to the middle of the table."""
FOLLOW = 0.4
"""How far a pile's place moves towards each card that lands on it."""
BEHIND_SEAT = 0.5
"""How far behind the picture's edge an arm is hinged, as a share of the picture's shorter side."""
FURTHEST_ARM = radians(75)
"""A forearm that swings in from the elbow points up to this far from its seat."""
ARMS_KEPT = 9
SEAT_SPREAD = radians(22)
"""How far from its seat an arm points until it has been seen, at a table of four. Less where seats are closer."""
FLIPPING_ARM = 0.75
"""The share of a player's reaches that are made with the arm that flips."""
OTHER_ARM_SPREAD = radians(9)
"""How far the other arm points from the mirror image of that one."""
UNLEARNED = 2.0
"""An arm's spread is greater by this many times, over the number of flips that it is known from."""
SEAT_ERROR, SWAY = radians(6), radians(3)
"""How far a body is from its seat before any flip has shown it, and how far it moves from one reach to the next.
Both were fitted to the slaps of simulated videos."""
STRAYED = 0.02
"""Of arms: the camera traces it into a neighbour's or a shadow, so that it may point anywhere."""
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
    """How far to the side of their seat each player's arm was hinged at their latest flips, in pixels."""
    bodies: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """How far round from their seat the hand model put each player's body at their latest flips, in radians."""
    piles: Mapping[str | None, TablePoint] = field(default_factory=dict)
    """Where flipped cards land: on each player's own pile, or with None on the centre pile."""
    wardrobe: Wardrobe = field(default_factory=Wardrobe)

    @staticmethod
    def of(players: Sequence[str], size: tuple[int, int], table: Table | None) -> "Seating":
        """What a table's file says, in a working frame of this size."""
        seats = table.seats if table else ()
        piles: dict[str | None, PicturePoint | None] = {None: table.centre if table else None}
        piles |= {seat.name: seat.pile for seat in seats}

        def placed(point: PicturePoint) -> TablePoint:
            return TablePoint(point[0] * size[0], point[1] * size[1])

        seated = {seat.name: placed(seat.at) for seat in seats}
        return Seating(tuple(players), size, seated, piles={name: placed(at) for name, at in piles.items() if at})

    @property
    def middle(self) -> TablePoint:
        """The centre pile's place, or else the middle of the picture."""
        return self.piles.get(None) or TablePoint(self.size[0] / 2, self.size[1] / 2)

    def pile_of(self, owner: str | None) -> TablePoint | None:
        """Where a player's face-up pile, or with None the centre pile, lies or would be expected."""
        if owner is None or owner in self.piles:
            return self.piles.get(owner, self.middle)
        return _towards(self.seats[owner], self.middle, USUAL_PILE) if owner in self.seats else None

    def arm_odds(self, arm: TablePoint | None, at: TablePoint, spread: float, sigma: float = 0) -> dict[str, float]:
        """For each player, how much likelier their arm is to reach `at` from here than an arm from anywhere.

        `spread` is how far a known arm strays when it is traced. A direction with a `sigma` is the hand model's
        instead. Both are in radians.
        """
        if arm is None:
            return dict.fromkeys(self.players, 1.0)
        hand = complex(*at)
        way, fit = complex(*arm) - hand, self._body_fit if sigma else self._arm_fit
        odds = {player: STRAYED + fit(player, hand, way, sigma or spread) for player in self.seats}
        if len(odds) < len(self.players):
            way = complex(*arm) - complex(*self.middle)
            crowded = any(
                _between(way, complex(*at) - complex(*self.middle)) < SEAT_WIDTH for at in self.seats.values()
            )
            for player in self.players:
                guess = self._guesses.get(player)
                unseated = 1.0 if guess is None else _peak(way, guess, GUESSED_SPREAD)
                odds.setdefault(player, unseated * (CROWDED if crowded else 1))
        return odds

    def after_flip(
        self, player: str, owner: str | None, at: TablePoint, arm: TablePoint | None, sigma: float = 0
    ) -> "Seating":
        """With what a flip shows: where that player sits, which way their arm comes, and where the pile lies now."""
        seats, arms, bodies = self.seats, self.arms, self.bodies
        if player not in seats and (seat := arm or (self._edge_behind(at) if owner else None)):
            seats = {**seats, player: seat}
        if arm and sigma:
            turn = _turn(complex(*seats[player]) - complex(*at), complex(*arm) - complex(*at))
            bodies = {**bodies, player: (*bodies.get(player, ()), turn)[-ARMS_KEPT:]}
        elif arm:
            behind, outward = self._behind(seats[player])
            way, hinge = (complex(*arm) - complex(*at)) / outward, (behind - complex(*at)) / outward
            if way.real > 0 and abs(cmath.phase(way)) < FURTHEST_ARM:
                aside = way.imag * hinge.real / way.real - hinge.imag
                arms = {**arms, player: (*arms.get(player, ()), aside)[-ARMS_KEPT:]}
        piles = {**self.piles, owner: _towards(self.piles.get(owner, at), at, FOLLOW)}
        return replace(self, seats=seats, arms=arms, bodies=bodies, piles=piles)

    def after_look(self, player: str, colours: Colours) -> "Seating":
        """With the colours of a player's arm."""
        return replace(self, wardrobe=self.wardrobe.after_look(player, colours))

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

    def _arm_fit(self, player: str, hand: complex, way: complex, spread: float) -> float:
        behind, aside, known = self._hinges[player]
        seen = FLIPPING_ARM * _peak(way, behind + aside - hand, spread * (1 + UNLEARNED / (known + 0.5)))
        seen += (1 - FLIPPING_ARM) * _peak(way, behind - aside - hand, OTHER_ARM_SPREAD)
        unseen = _peak(way, behind - hand, SEAT_SPREAD * min(1.0, 4 / len(self.players)))
        return unseen + 0.97 * known / (known + 0.3) * (seen - unseen)

    def _body_fit(self, player: str, hand: complex, way: complex, sigma: float) -> float:
        turns = (0.0, *self.bodies.get(player, ()))  # the seat counts as one sighting
        body = (complex(*self.seats[player]) - hand) * cmath.rect(1, median(turns))
        return _peak(way, body, hypot(min(sigma, SEAT_SPREAD), SEAT_ERROR / len(turns) ** 0.5, SWAY))

    @cached_property
    def _hinges(self) -> dict[str, tuple[complex, complex, int]]:
        """For each known seat: the point behind it, the way from there to its flipping arm, and from how many flips."""
        hinges = {}
        for player, seat in self.seats.items():
            (behind, outward), sides = self._behind(seat), self.arms.get(player, ())
            hinges[player] = behind, outward * 1j * median(sides or [0.0]), len(sides)
        return hinges

    @cached_property
    def _guesses(self) -> dict[str, complex]:
        """Those who have not flipped yet are taken to share the rest of the table evenly, in the order of play."""
        known = [cmath.phase(complex(*seat) - complex(*self.middle)) for seat in self.seats.values()]
        unseated = [player for player in self.players if player not in self.seats]
        if len(known) < 2:
            return {}
        way = 1 if (known[1] - known[0]) % tau <= pi else -1
        gap = way * ((way * (known[0] - known[-1])) % tau) / (len(unseated) + 1)
        return {player: cmath.rect(1, known[-1] + gap * place) for place, player in enumerate(unseated, 1)}

    def _behind(self, seat: TablePoint) -> tuple[complex, complex]:
        """The point behind a seat, and the direction in which it lies: mostly straight out of the nearest edge."""
        across, down = seat[0] / self.size[0] - 0.5, seat[1] / self.size[1] - 0.5
        normal = complex(across, 0) if abs(across) > abs(down) else complex(0, down)
        outward = _unit(_unit(normal) + 0.3 * _unit(complex(across * self.size[0], down * self.size[1])))
        return complex(*seat) + outward * BEHIND_SEAT * min(self.size), outward

    def _edge_behind(self, point: TablePoint) -> TablePoint:
        """Where somebody sits whose pile lies at a point: on the picture's edge, straight out from the middle."""
        middle = self.middle
        reaches = (
            ((side if value > start else 0) - start) / (value - start)
            for value, start, side in zip(point, middle, self.size, strict=True)
            if value != start
        )
        return _towards(middle, point, min(reaches, default=0.0))


def _unit(way: complex) -> complex:
    return way / abs(way) if way else 1


def _turn(start: complex, end: complex) -> float:
    return cmath.phase(end * start.conjugate())


def _between(first: complex, second: complex) -> float:
    return abs(_turn(first, second))


def _peak(way: complex, expected: complex, spread: float) -> float:
    """The density of a direction, by Student's t with four degrees of freedom, over that of a uniform one."""
    return float(tau * 0.375 / spread * (1 + (_between(way, expected) / spread) ** 2 / 4) ** -2.5)


def _towards(start: TablePoint, end: TablePoint, share: float) -> TablePoint:
    return TablePoint(start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
