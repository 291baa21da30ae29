"""Everything that the arbiter takes in. The same inputs in the same order always give the same log."""

from dataclasses import dataclass
from typing import Literal

from snapref.hearing.reports import HeardCall, Impact
from snapref.rules import Notice, Observation
from vision.evidence import Evidence

Sense = Literal["camera", "calls", "impacts", "buzzers"]


@dataclass(frozen=True, slots=True)
class Watermark:
    """A sense has reported everything that happened before `until`, but for what a hand hid.

    With None, that sense has stopped and is not waited for. Neither is one that has never reported.
    """

    sense: Sense
    until: float | None


@dataclass(frozen=True, slots=True)
class Buzz:
    """A player pressed their buzzer. It makes whichever call fits the table at that moment."""

    t: float
    player: str


@dataclass(frozen=True, slots=True)
class End:
    """Nothing more will be seen or heard. The players can still correct the game."""


Sensed = Evidence | HeardCall | Impact | Buzz
"""What has to be interpreted. Sounds are on the picture's clock."""

Input = Sensed | Watermark | End | Observation | Notice
"""An observation is the players' word or a pause, and is logged as it is. So is a notice about a device."""
