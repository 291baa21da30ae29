"""Where people sit, from where their cards lie."""

import math
from collections.abc import Sequence
from statistics import fmean

from calibration.table import PicturePoint, Seat

MIDDLE = PicturePoint(0.5, 0.5)
MOST_ASIDE = math.radians(35)
"""How far round the table from their pile a player's arm may come in: less than the gap between eight seats."""


def edge_beyond(point: PicturePoint, centre: PicturePoint = MIDDLE) -> PicturePoint:
    """Where a line from the centre through the point leaves the picture."""
    dx, dy = point[0] - centre[0], point[1] - centre[1]
    reaches = [((step > 0) - start) / step for start, step in zip(centre, (dx, dy), strict=True) if abs(step) > 1e-6]
    if not reaches:
        return PicturePoint(centre[0], 1.0)
    x, y = centre[0] + dx * min(reaches), centre[1] + dy * min(reaches)
    return PicturePoint(min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0))


def seat_behind(pile: PicturePoint, arm: PicturePoint | None, centre: PicturePoint, aspect: float) -> PicturePoint:
    """Where the owner of a pile sits, given where the arm that laid it came in. `aspect` is width over height.

    An arm from another side was somebody helping. Then, or with no arm, the seat is put straight behind the pile.
    """
    if arm is not None:
        to_pile, to_arm = (math.atan2(y - centre[1], (x - centre[0]) * aspect) for x, y in (pile, arm))
        if abs(math.remainder(to_arm - to_pile, math.tau)) <= MOST_ASIDE:
            return edge_beyond(arm, centre)
    return edge_beyond(pile, centre)


def clockwise(seats: Sequence[Seat], mirrored: bool = False) -> tuple[Seat, ...]:
    """Puts seats in clockwise order round the real table, starting from the first of them."""
    x, y = fmean(seat.at[0] for seat in seats), fmean(seat.at[1] for seat in seats)
    angles = {seat.name: math.atan2(seat.at[1] - y, seat.at[0] - x) * (-1 if mirrored else 1) for seat in seats}
    return tuple(sorted(seats, key=lambda seat: (angles[seat.name] - angles[seats[0].name]) % math.tau))


def spread(count: int) -> list[PicturePoint]:
    """Places spaced evenly round the picture's edge, from the top, for seats that are not yet known."""
    turns = (math.tau * seat / count for seat in range(count))
    return [edge_beyond(PicturePoint(0.5 + 0.1 * math.sin(turn), 0.5 - 0.1 * math.cos(turn))) for turn in turns]
