"""Every rate by which the arbiter weighs one account of the table against another."""

from dataclasses import dataclass
from math import exp, log
from typing import NamedTuple


class LogNormal(NamedTuple):
    """A distribution of positive values, with tails heavy enough that no one measurement rules an action out."""

    median: float
    sigma: float
    """Of the value's logarithm."""

    def density(self, value: float) -> float:
        """Relative to other distributions of the same value."""
        z = log(max(value, 0.5) / self.median) / self.sigma
        return (0.95 * exp(-z * z / 2) + 0.05 / 2.5 * exp(-z * z / 12.5)) / self.sigma


class TouchModel(NamedTuple):
    """What the camera and the microphone measure of one kind of hand on the centre pile."""

    speed: LogNormal
    """In card widths a second."""
    cover: tuple[float, float, float]
    """The probability that it hides under a fifth of the top card, under two fifths, and more."""
    heard: float
    """The probability that an impact is heard with it."""


_SLAP = TouchModel(LogNormal(30.0, 0.35), (0.01, 0.06, 0.93), 0.9)
_REACH = TouchModel(LogNormal(9.0, 0.45), (0.35, 0.25, 0.4), 0.2)


@dataclass(frozen=True, slots=True)
class Rates:
    """Probabilities, unless a unit is given."""

    # What players do.
    out_of_turn: float = 0.02
    """Of flips."""
    missed_match: float = 0.07
    """Of matches: nobody claims it."""
    miscall: float = 0.05
    """Of flips that leave no match: somebody claims it all the same."""
    joins_race: float = 0.5
    """Of claims on a match: another player's follows."""
    tidying: float = 0.03
    """Of flips: a pile that is in play is handled before the next."""
    unruled_take: float = 0.005
    """Of flips: a pile is taken that nobody has won."""
    ignored_ruling: float = 0.03
    """Of rulings that move a pile: it stays, and play goes on on it."""
    wrong_taker: float = 0.04
    """Of wins: somebody else takes the cards."""
    put_down: float = 0.2
    """Of won piles: it is put down again on its way to the deck."""
    bared: float = 0.3
    """Of piles that are moved: a buried card shows."""
    miscount: float = 0.05
    """Of decks that are counted empty or nearly so: the count is wrong."""

    # How the senses err.
    unseen_flip: float = 0.03
    """Of flips: no landing is reported."""
    unreadable_flip: float = 0.05
    """Of landings of flipped cards: no rank is likelier than all the others together."""
    misread: float = 0.003
    """Of readings: the card is not among those that the reading lists."""
    missed_touch: float = 0.3
    """Of flips onto the centre pile: no touch is reported."""
    missed_clearing: float = 0.04
    """Of piles that are taken: no clearing is reported."""
    phantom_touch: float = 0.05
    """Touches by no hand, for each flip."""
    clutter: float = 0.005
    """Landings of things that are not in the game, for each flip."""
    stray_word: float = 0.01
    """Calls that nobody made, for each flip."""

    slap: TouchModel = _SLAP
    reach: TouchModel = _REACH
    """A hand that flips, tidies or collects."""
    arm_spread: float = 0.18
    """Radians, seen from the middle of the table, by which an arm enters the picture beside its owner's seat."""
    landing_spread: float = 0.6
    """Card widths by which a flipped card lands beside the one before."""


RATES = Rates()

UNLIKELY = 0.03
"""The odds of whatever is too rare to have been counted, such as a report that contradicts an account."""
