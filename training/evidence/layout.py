"""Who sits where, where they keep their cards, and where their arms enter the picture."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

from calibration.table import PicturePoint, Seat, Table
from training.evidence.dice import Dice
from training.evidence.options import Options

WIDTH, HEIGHT = 320, 180
"""Of the working frame."""
MIDDLE = complex(WIDTH / 2, HEIGHT / 2)
CARD_MM = (63.5, 88.9)
VIEW_MM = {2: 520, 3: 600, 4: 680, 5: 800, 6: 880, 7: 980, 8: 1080}
"""How much table the picture's height takes in, by the number of players."""
SEATS: dict[str, tuple[float, float]] = {
    "north": (0.5, 0.0),
    "northeast": (0.8, 0.0),
    "east": (1.0, 0.5),
    "southeast": (0.8, 1.0),
    "south": (0.5, 1.0),
    "southwest": (0.2, 1.0),
    "west": (0.0, 0.5),
    "northwest": (0.2, 0.0),
}

# In card widths.
_SHOULDER_BEYOND_EDGE = 5.2
_ARM_WANDERS = 0.6  # sideways at the shoulder, from one reach to the next
_PILE_CLEARANCE = 2.0

_LEFT_HANDED = 0.15
_SLAPS_WITH_OTHER_HAND = 0.3
_HOLDS_DECK = 0.15
_ELBOWS_OUT = 0.35  # of games
_MIRRORED = 0.1


@dataclass(frozen=True)
class Player:
    """One player's place and habits."""

    name: str
    seat: complex
    """On the picture's edge."""
    forward: complex
    pile: complex
    deck: complex
    holds_deck: bool
    """The deck is mostly in the hand, where a survey does not find it."""
    shoulders: tuple[complex, complex]
    """Of the hand that flips, and of the one that slaps."""
    skill: float
    """Their weight in the draw for who is first in a race."""


class Layout:
    """The table as the camera sees it."""

    def __init__(self, options: Options) -> None:
        dice = options.dice("layout")
        self.card_width = CARD_MM[0] * HEIGHT / VIEW_MM[options.players] * dice.uniform(0.92, 1.08)
        self.centre = MIDDLE + dice.offset(0.25 * self.card_width)
        self._mirrored = dice.chance(_MIRRORED)
        self.elbows_out = dice.chance(_ELBOWS_OUT)
        """Forearms swing in from well to the side of the seat, as with real bodies, and are timed less well."""
        self._elbows = self.elbows_out * dice.uniform(3.0, 8.0) * (1 if options.players <= 4 else 0.35)
        names = list(SEATS)[:: 2 if options.players <= 4 else 1]
        facing = options.players == 2 and dice.chance(0.75)
        chosen = [side := dice.randrange(2), side + 2] if facing else dice.sample(range(len(names)), options.players)
        self.players = {names[n]: self._player(names[n], options.players, dice) for n in sorted(chosen)}

    def _player(self, name: str, players: int, dice: Dice) -> Player:
        x, y = SEATS[name]
        x, shift = 1 - x if self._mirrored else x, dice.uniform(-1, 1) * (0.06 if players <= 4 else 0.02)
        at_an_end = y == 0.5
        seat = complex(x * WIDTH, (y + shift) * HEIGHT) if at_an_end else complex((x + shift) * WIDTH, y * HEIGHT)
        across = complex(MIDDLE.real - seat.real, 0) if at_an_end else complex(0, MIDDLE.imag - seat.imag)
        forward = unit(unit(across) + 0.25 * unit(MIDDLE - seat))
        side = forward * (-1j if dice.chance(_LEFT_HANDED) else 1j) * self.card_width
        pile = seat + forward * abs(across) * dice.uniform(0.38, 0.46) - side * dice.uniform(0, 0.45)
        deck = pile - forward * self.card_width * dice.uniform(0.25, 0.6) + side * dice.uniform(1.6, 2.0)
        back, out = seat - forward * _SHOULDER_BEYOND_EDGE * self.card_width, side * (1.5 + self._elbows)
        shoulders = back + out, back + (-out if dice.chance(_SLAPS_WITH_OTHER_HAND) else out)
        return Player(name, seat, forward, pile, deck, dice.chance(_HOLDS_DECK), shoulders, dice.about(1, 0.7))

    def arm(self, player: Player, to: complex, dice: Dice, slapping: bool = False) -> complex:
        """Where an arm that reaches for a point enters the picture."""
        shoulder = player.shoulders[slapping] + player.forward * 1j * dice.gauss(0, _ARM_WANDERS * self.card_width)
        return edge_towards(to, shoulder - to)

    def free_spot(self, taken: Sequence[complex], dice: Dice, near: complex | None = None) -> complex:
        """Clear of decks, players' piles and `taken`: close to `near`, or anywhere. On a full table, the roomiest."""
        taken = [*taken, *(at for player in self.players.values() for at in (player.pile, player.deck))]
        spots = [complex(dice.uniform(0.1, 0.9) * WIDTH, dice.uniform(0.16, 0.84) * HEIGHT) for _ in range(60)]
        if near is not None:
            spots.sort(key=lambda spot: abs(spot - near))
        enough = _PILE_CLEARANCE * self.card_width
        return max(spots, key=lambda spot: min(enough, *(abs(spot - other) for other in taken)))

    def table(self, own_piles: bool, dice: Dice) -> Table:
        """The table file, as roughly as a parent's taps in set-up would make it."""
        with_piles = own_piles and dice.chance(0.7)

        def tapped(at: complex) -> PicturePoint:
            at += dice.offset(0.2 * self.card_width)
            return PicturePoint(*(round(min(1, max(0, share)), 3) for share in (at.real / WIDTH, at.imag / HEIGHT)))

        seats = (Seat(p.name, tapped(p.seat), tapped(p.pile) if with_piles else None) for p in self.players.values())
        return Table(tuple(seats), None if own_piles else tapped(self.centre), round(self.card_width / WIDTH, 4))

    def outline(self, at: complex, angle: float) -> tuple[complex, ...]:
        """The corners of a card."""
        half, turn = complex(1, CARD_MM[1] / CARD_MM[0]) * self.card_width / 2, cmath.rect(1, angle)
        return tuple(at + corner * turn for corner in (-half, half.conjugate(), half, -half.conjugate()))


def unit(way: complex) -> complex:
    """The same direction, one pixel long."""
    return way / abs(way)


def edge_towards(start: complex, way: complex) -> complex:
    """Where a ray from a point in the picture leaves it."""
    to_walls = (
        ((size - 1 if step > 0 else 0) - origin) / step
        for origin, step, size in ((start.real, way.real, WIDTH), (start.imag, way.imag, HEIGHT))
        if step
    )
    return start + way * min(to_walls)
