"""Who sits where on the plan, and where their piles lie: from the table's file, and from play."""

from collections.abc import Sequence
from dataclasses import replace
from math import atan2, cos, dist, radians, sin, tau

import numpy as np

from calibration.table import PicturePoint, Seat, Table
from vision.geometry import Point
from vision.hands.entry_point import to_edge
from vision.hands.polar_profile import turn_between

_CLEARLY_NEARER = radians(6)  # an arm about as near to two seats is nobody's
_SAME_SEAT = radians(28)  # how far one player's arms stray; eight seats are 45 degrees apart
_FAR_FROM_SEAT = radians(42)  # further than an arm strays as it reaches across to a neighbour's pile
_USUAL_PILE = 0.35  # of the way from a seat to the middle of the table
_FOLLOW = 0.5  # how far a pile's place moves towards each card that lands on it


class Seating:
    def __init__(self, players: Sequence[str], size: tuple[int, int], table: Table | None) -> None:
        self._players, self._size, self._table = tuple(players), size, table
        self._middle = size[0] / 2, size[1] / 2
        seats = table.seats if table else ()
        self.seats = {seat.name: self._on_plan(seat.at) for seat in seats}
        self.piles = {seat.name: self._on_plan(seat.pile) for seat in seats if seat.pile}
        """Of the players whose pile has been seen or given."""
        self._arms: dict[str, Point] = {}
        """Where each player's playing arm has been entering, which is to one side of their seat."""
        self.centre = self._on_plan(table.centre) if table and table.centre else None

    @property
    def learning(self) -> bool:
        return len(self.seats) < len(self._players)

    @property
    def middle(self) -> Point:
        return self.centre or self._middle

    def owner_of(self, arm: Point | None) -> str | None:
        """Whose arm enters the picture here."""
        if arm is None:
            return None
        seats = self._guessed_seats() | self.seats
        turns = sorted(
            (min(self._turn(arm, at), self._turn(arm, self._arms.get(name, at))), name) for name, at in seats.items()
        )
        if not turns or (len(turns) > 1 and turns[1][0] - turns[0][0] < _CLEARLY_NEARER):
            return None
        turn, name = turns[0]
        if self.learning and turn > _SAME_SEAT:
            unseated = [player for player in self._players if player not in self.seats]
            return unseated[0] if len(unseated) == 1 else None
        return name

    def could_be(self, arm: Point | None, player: str) -> bool:
        return arm is None or player not in self.seats or self._turn(arm, self.seats[player]) <= _FAR_FROM_SEAT

    def flipper(self, arm: Point | None, turn: str | None) -> str | None:
        """Whose arm made a flip. While seats are being learned, a new arm is that of the next player to have a turn."""
        if arm and self.learning and all(self._turn(arm, at) > _SAME_SEAT for at in self.seats.values()):
            unseated = [player for player in self._players if player not in self.seats]
            player = next(name for name in (turn, self.owner_of(arm), unseated[0]) if name and name in unseated)
            self.seats[player] = arm
            return player
        owner = self.owner_of(arm)
        if (
            arm
            and turn in self.seats
            and turn
            and owner in (turn, None)
            and self._turn(arm, self.seats[turn]) <= _SAME_SEAT
        ):
            self._arms[turn] = _towards(self._arms.get(turn, arm), arm, _FOLLOW)
            return turn
        return owner

    def edge_behind(self, point: Point) -> Point:
        """Where somebody sits whose pile lies at a point."""
        return to_edge(self.middle, np.subtract(point, self.middle) + 1e-6, self._size[::-1])

    def pile_of(self, player: str) -> Point | None:
        """Where a player's face-up pile is, or would be expected."""
        if player in self.piles or player not in self.seats:
            return self.piles.get(player)
        return _towards(self.seats[player], self.middle, _USUAL_PILE)

    def nearest_pile(self, point: Point) -> tuple[float, str | None]:
        """The distance to the nearest player's place, and whose it is."""
        places = [(dist(point, pile), player) for player in self._players if (pile := self.pile_of(player))]
        return min(places, default=(float("inf"), None))

    def card_landed(self, player: str | None, at: Point) -> None:
        """Piles drift, and their places with them. None stands for the centre pile."""
        if player is None:
            self.centre = _towards(self.centre or at, at, _FOLLOW)
        else:
            self.piles[player] = _towards(self.piles.get(player, at), at, _FOLLOW)

    def fraction(self, point: Point) -> PicturePoint:
        x, y = np.clip(np.divide(point, self._size), 0, 1).round(3)
        return PicturePoint(float(x), float(y))

    def table(self) -> Table | None:
        """The table as it has been learned; None until everybody's seat is known."""
        if self.learning:
            return None
        given = {seat.name: seat for seat in self._table.seats} if self._table else {}
        seats = [given.get(name) or Seat(name, self.fraction(self.seats[name])) for name in self._players]
        seats = [replace(s, pile=self.fraction(self.piles[s.name])) if s.name in self.piles else s for s in seats]
        centre = self.fraction(self.centre) if self.centre else None
        return replace(self._table or Table(()), seats=tuple(seats), centre=centre)

    def _guessed_seats(self) -> dict[str, Point]:
        """Those who have not flipped yet are taken to share the rest of the table evenly, in the order of play."""
        known = [name for name in self._players if name in self.seats]
        unseated = [name for name in self._players if name not in self.seats]
        if len(known) < 2 or not unseated:
            return {}
        first, second, last = (self._angle(self.seats[name]) for name in (known[0], known[1], known[-1]))
        way = 1 if (second - first) % tau <= tau / 2 else -1
        step = way * ((way * (first - last)) % tau) / (len(unseated) + 1)
        angles = {name: last + step * place for place, name in enumerate(unseated, 1)}
        return {name: (self.middle[0] + cos(angle), self.middle[1] + sin(angle)) for name, angle in angles.items()}

    def _on_plan(self, point: Point) -> Point:
        return point[0] * self._size[0], point[1] * self._size[1]

    def _angle(self, point: Point) -> float:
        return atan2(point[1] - self.middle[1], point[0] - self.middle[0])

    def _turn(self, first: Point, second: Point) -> float:
        return turn_between(self._angle(first), self._angle(second))


def _towards(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
