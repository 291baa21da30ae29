"""The colours of each player's wrist and sleeve, learned from their flips and slaps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import hypot
from statistics import fmean
from typing import NamedTuple

Colours = tuple[int, ...]
"""As in `Touch.colours`."""


class Part(NamedTuple):
    """A part of the arm."""

    start: int
    """The place of its three numbers in `Colours`."""
    spread: float
    """In levels: how far two looks at it lie apart."""
    misleading: float
    """Of looks: another arm or the table was seen in its place."""


# These were fitted to the slaps of simulated videos.
PARTS = (Part(0, 18.0, 0.25), Part(3, 6.0, 0.1))
"""The wrist and the sleeve."""
BRIGHTNESS = 0.5
"""The weight of brightness against hue, as shadows change it."""
NEW_LOOK = 0.03
"""How well a colour fits a player who has not shown it, against 1 for one that they have."""
KEPT = 12


@dataclass(frozen=True)
class Wardrobe:
    """What each player's arm has lately looked like. It may look several ways, as a sleeve is not always in view."""

    seen: Mapping[str, tuple[Colours, ...]] = field(default_factory=dict)

    def after_look(self, player: str, colours: Colours) -> "Wardrobe":
        """With one more look at a player's arm."""
        return Wardrobe({**self.seen, player: (*self.seen.get(player, ()), colours)[-KEPT:]}) if colours else self

    def odds(self, players: Iterable[str], colours: Colours) -> dict[str, float]:
        """How much likelier these colours are from each player than from any. 1 until their arm has been seen."""
        odds = dict.fromkeys(players, 1.0)
        for start, spread, misleading in PARTS[: len(colours) // 3]:
            fits = {}
            for player, looks in self.seen.items():
                if known := [_likeness(colours[start:], each[start:], spread) for each in looks if len(each) > start]:
                    fits[player] = (sum(known) + NEW_LOOK) / (len(known) + 0.5)
            usual = fmean(fits.values() or [1.0])
            for player, fit in fits.items():
                odds[player] *= misleading + (1 - misleading) * fit / usual
        return odds


def _likeness(first: Sequence[int], second: Sequence[int], spread: float) -> float:
    """From 1 for the same colour down to 0, by Student's t with three degrees of freedom."""
    gap = hypot(BRIGHTNESS * (first[0] - second[0]), first[1] - second[1], first[2] - second[2])
    return float((1 + (gap / spread) ** 2 / 3) ** -2.5)
