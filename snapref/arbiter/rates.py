"""The rates by which the arbiter weighs one account of the table against another.

Their values are in rates.json, which `python -m training.evidence.fit` writes by counting in simulated games.
"""

import json
from bisect import bisect_right
from dataclasses import dataclass
from importlib.resources import files
from math import exp, log, pi, sqrt
from typing import NamedTuple

from vision.evidence import Touch

UNLIKELY = 0.03
"""The odds of whatever is too rare to have been counted, such as a report that contradicts an account."""

SPEED_STEPS = (3.0, 8.0, 13.0, 18.0, 23.0, 30.0)
"""Card widths a second, of which 16 are 1 m/s. They divide `TouchModel.speed`."""
COVER_STEPS = (0.2, 0.4, 0.7)
"""Shares of the top card. They divide `TouchModel.cover`."""
HAND_STEPS = (0.2, 0.5, 0.85)
"""Probabilities of being a hand. They divide `TouchModel.hand`."""
ANY_SPEED = 0.25
"""Stands for `TouchModel.speed` where the hand model has judged the gesture, as that allows for the speed already."""
PART_COVER = 0.07
"""The least probability of each lesser cover for such a touch. From a low camera, a fifth of slaps have one."""
SLOWEST_CLAIMS = 0.05
"""The least density of a reaction time, for each second. Small children take their time."""


class TouchModel(NamedTuple):
    """What the camera and the microphone measure of one kind of touch on the centre pile."""

    speed: tuple[float, ...]
    cover: tuple[float, ...]
    hand: tuple[float, ...]
    """For each of these, the probability of a value below the first step, between each two, and above the last."""
    heard: float
    """The probability that an impact is heard with it."""

    def likelihood(self, touch: Touch, heard: bool, hearing: float) -> float:
        """`hearing` is the probability that the microphone hears this table, without which silence says nothing."""
        speed, cover = bisect_right(SPEED_STEPS, touch.speed), bisect_right(COVER_STEPS, touch.cover)
        sound = self.heard if heard else 1 - hearing * self.heard
        if touch.slap is None:
            shape = self.speed[speed] * self.cover[cover]
        else:
            shape = ANY_SPEED * max(self.cover[cover], PART_COVER if cover < len(COVER_STEPS) else 0)
        return shape * self.hand[bisect_right(HAND_STEPS, touch.hand)] * sound


@dataclass(frozen=True, slots=True)
class Rates:
    """Probabilities, unless a unit is given."""

    # What players do.
    out_of_turn: float
    """Of flips."""
    missed_match: float
    """Of matches: nobody claims it."""
    miscall: float
    """Of flips that leave no match: somebody claims it all the same."""
    joins_race: float
    """Of claims on a match: another player's follows."""
    reaction_s: float
    """The median time from a flip to the first claim."""
    reaction_spread: float
    """The standard deviation of its logarithm."""
    tidying: float
    """Of flips: a pile that is in play is handled before the next."""
    unruled_take: float
    """Of flips: a pile is taken that nobody has won."""
    ignored_ruling: float
    """Of wins and ties: the cards stay, and play goes on on them."""
    unpaid_penalty: float
    """Of miscalls: the same."""
    wrong_taker: float
    """Of wins: somebody else takes the cards."""
    put_down: float
    """Of won piles: it is put down again on its way to the deck."""
    bared: float
    """Of cards that show when a pile is moved: it is a buried one."""

    # How the senses err.
    unseen_flip: float
    """Of flips: no landing is reported."""
    misread: float
    """Of readings: the card's rank is not among those that the reading lists."""
    missed_touch: float
    """Of flips onto the centre pile: no touch is reported."""
    missed_clearing: float
    """Of piles that are taken: no clearing is reported."""
    phantom_touch: float
    """Touches by no hand, each second."""
    stray_word: float
    """Calls that nobody made, each second."""
    arm_spread: float
    """Radians, seen from the middle of the table, by which one arm's place of entry varies."""

    slap: TouchModel
    """The first of a race."""
    later_slap: TouchModel
    """One onto other hands, which hide its last stretch."""
    near_miss: TouchModel
    """A slap beside the pile."""
    flip: TouchModel
    reach: TouchModel
    """A hand that tidies, collects, lifts or passes."""
    phantom: TouchModel

    @staticmethod
    def from_json(text: str) -> "Rates":
        """Reads the file that fitting writes."""
        values = json.loads(text)
        for name, value in values.items():
            if isinstance(value, dict):
                values[name] = TouchModel(
                    tuple(value["speed"]), tuple(value["cover"]), tuple(value["hand"]), value["heard"]
                )
        return Rates(**values)

    def reaction(self, seconds: float) -> float:
        """The density, for each second, of a first claim that comes so long after a flip."""
        seconds = max(seconds, 0.01)
        z = log(seconds / self.reaction_s) / self.reaction_spread
        return exp(-z * z / 2) / (seconds * self.reaction_spread * sqrt(2 * pi)) + SLOWEST_CLAIMS


RATES = Rates.from_json(files("snapref.arbiter").joinpath("rates.json").read_text("utf-8"))
