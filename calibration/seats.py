"""Where people sit, from where their cards lie."""

import math
from collections.abc import Sequence
from statistics import fmean

from calibration.table import PicturePoint, Seat

MIDDLE = PicturePoint(0.5, 0.5)


def edge_beyond(point: PicturePoint, centre: PicturePoint = MIDDLE) -> PicturePoint:
    """Where a line from the centre through the point leaves the picture."""
    dx, dy = point[0] - centre[0], point[1] - centre[1]
    reaches = [((step > 0) - start) / step for start, step in zip(centre, (dx, dy), strict=True) if abs(step) > 1e-6]
    if not reaches:
        return PicturePoint(centre[0], 1.0)
    x, y = centre[0] + dx * min(reaches), centre[1] + dy * min(reaches)
    return PicturePoint(min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0))


def clockwise(seats: Sequence[Seat], mirrored: bool = False) -> tuple[Seat, ...]:
    """Puts seats in clockwise order round the real table, starting from the first of them."""
    x, y = fmean(seat.at[0] for seat in seats), fmean(seat.at[1] for seat in seats)
    angles = {seat.name: math.atan2(seat.at[1] - y, seat.at[0] - x) * (-1 if mirrored else 1) for seat in seats}
    return tuple(sorted(seats, key=lambda seat: (angles[seat.name] - angles[seats[0].name]) % math.tau))


def spread(count: int) -> list[PicturePoint]:
    """Places spaced evenly round the picture's edge, from the top, for seats that are not yet known."""
    turns = (math.tau * seat / count for seat in range(count))
    return [edge_beyond(PicturePoint(0.5 + 0.1 * math.sin(turn), 0.5 - 0.1 * math.cos(turn))) for turn in turns]
