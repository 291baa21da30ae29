"""Paths through space and time."""

import math
from bisect import bisect_right
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    at: complex
    z: float = 0.0
    """Millimetres above the table."""
    angle: float = 0.0
    """Radians, clockwise in the picture."""


@dataclass(frozen=True)
class Move:
    start_t: float
    end_t: float
    start: Place
    end: Place
    lift_mm: float = 0.0
    swerve_mm: float = 0.0
    impact: float | None = None
    """For a move that stops dead: its last speed as a multiple of its mean speed. None: it slows smoothly."""
    drop: float | None = None
    """For a move that comes down from above: from 1, which is highest half way, to 2, which falls late and hard."""

    def at(self, t: float) -> Place:
        if t >= self.end_t:
            return self.end
        u = max(0.0, (t - self.start_t) / (self.end_t - self.start_t))
        done = _least_jerk(u) if self.impact is None else _strike(u, self.impact)
        bow = math.sin(math.pi * done)
        rise = bow if self.drop is None else math.sin(math.pi * u**self.drop)
        way = self.end.at - self.start.at
        return Place(
            self.start.at + way * done + 1j * unit(way) * self.swerve_mm * bow,
            self.start.z + (self.end.z - self.start.z) * done + self.lift_mm * rise,
            self.start.angle + (self.end.angle - self.start.angle) * done,
        )


def _least_jerk(u: float) -> float:
    return u**3 * (10 - 15 * u + 6 * u * u)


def _strike(u: float, impact: float) -> float:
    return (3 - impact) * u**2 + (impact - 2) * u**3


def peak_of_strike(impact: float) -> float:
    """The top speed of a move that stops dead, as a multiple of its mean speed."""
    return (3 - impact) ** 2 / (3 * (2 - impact)) if impact < 1.5 else impact


def unit(way: complex) -> complex:
    return way / abs(way) if way else 1


class Track:
    """Where one thing is at any time. A new move cuts short whatever was planned from its start on."""

    def __init__(self, first: Place) -> None:
        self._first = first
        self._moves: list[Move] = []
        self._starts: list[float] = []

    def at(self, t: float) -> Place:
        index = bisect_right(self._starts, t)
        return self._moves[index - 1].at(t) if index else self._first

    def go(
        self,
        start_t: float,
        end_t: float,
        to: Place,
        lift_mm: float = 0,
        swerve_mm: float = 0,
        impact: float | None = None,
        drop: float | None = None,
    ) -> None:
        move = Move(start_t, end_t, self.at(start_t), to, lift_mm, swerve_mm, impact, drop)
        kept = bisect_right(self._starts, start_t)
        self._moves[kept:], self._starts[kept:] = [move], [start_t]
