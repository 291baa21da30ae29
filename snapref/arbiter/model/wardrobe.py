"""The colours of each player's wrist and sleeve, learned from their flips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import dist, exp
from statistics import median

# By judgement. Colours are in the levels of `Touch.colours`.
KEPT = 7
SPREAD, FAMILY_SPREAD = 12.0, 30.0
"""How far one wrist or sleeve strays from its usual colour, and how far from it somebody else's lies."""
BRIGHTNESS = 0.4
"""The weight of brightness against hue, as shadows change it."""
MISLEADING = 0.25
"""Of colours: another arm or the table was seen in its place, or the sleeve has been pushed up."""

Colours = tuple[int, ...]


@dataclass(frozen=True)
class Wardrobe:
    """What the latest flips of each player looked like."""

    seen: Mapping[str, tuple[Colours, ...]] = field(default_factory=dict)

    def after_flip(self, player: str, colours: Colours) -> "Wardrobe":
        """With one more look at a player's arm."""
        return Wardrobe({**self.seen, player: (*self.seen.get(player, ()), colours)[-KEPT:]}) if colours else self

    def odds(self, player: str, colours: Colours) -> float:
        """How much likelier these colours are from this player than from anybody. 1 until their arm has been seen."""
        odds = 1.0
        for start in range(0, len(colours), 3):
            if known := [each[start : start + 3] for each in self.seen.get(player, ()) if len(each) > start]:
                usual = [median(channel) for channel in zip(*known, strict=True)]
                gap, spread = (
                    dist(_weighed(usual), _weighed(colours[start : start + 3])),
                    SPREAD * (1 + 0.5 / len(known)),
                )
                fit = (FAMILY_SPREAD / spread) * exp(((gap / FAMILY_SPREAD) ** 2 - (gap / spread) ** 2) / 2)
                odds *= MISLEADING + (1 - MISLEADING) * fit
        return odds


def _weighed(colour: Sequence[float]) -> tuple[float, ...]:
    return BRIGHTNESS * colour[0], *colour[1:]
