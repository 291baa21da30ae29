"""Everything that the camera reports: plain values with no picture in them, so that they can be logged and replayed.

`t` is when a thing happened, in seconds of media time, however late it was recognised. Points are in the working
frame: the small, stabilised picture in which the table is watched. A track is the number that a top card keeps for as
long as it lies uncovered in one place.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class TablePoint(NamedTuple):
    """A place on the table, in pixels of the working frame from its top left."""

    x: float
    y: float


CardProbs = Mapping[str, float]
"""The probability of the likeliest cards, by names such as "10H". The other cards share what is left equally.

A picture deck's cards are named "P1", "P2" and so on, in the order first seen.
"""

Gesture = Literal["slap", "flip", "reach"]
"""What a hand comes to a pile for. A reach collects, tidies or pays."""

ViewFault = Literal["dark", "moving", "blurred", "flicker", "lost"]
"""Why the table cannot be seen. It is "lost" when perception has failed and is starting again."""


@dataclass(frozen=True, slots=True)
class TopCard:
    """A face-up card that no other card lies on."""

    track: int
    outline: tuple[TablePoint, ...]
    """Its corners, in order round the card."""
    probs: CardProbs

    @property
    def at(self) -> TablePoint:
        """The card's middle."""
        corners = len(self.outline)
        return TablePoint(sum(x for x, _ in self.outline) / corners, sum(y for _, y in self.outline) / corners)


@dataclass(frozen=True, slots=True)
class Scale:
    """The working frame's size and a card's width in it. It comes first, and again when a measure has changed."""

    t: float
    size: tuple[int, int]
    card_width: float
    measured: bool
    """False while the width is only assumed."""
    foreshortening: float = 1.0
    """How long a distance up the picture looks, as a share of the same one across it. A low camera gives about 0.4."""


@dataclass(frozen=True, slots=True)
class Visibility:
    """The table cannot be seen from now on, or with no `fault` can be seen again.

    Nothing is reported in between, but for another `Visibility` if the cause changes.
    """

    t: float
    fault: ViewFault | None


@dataclass(frozen=True, slots=True)
class Found:
    """A top card that was already lying there when the camera began to see, or came to see again."""

    t: float
    top: TopCard


@dataclass(frozen=True, slots=True)
class Landing:
    """A new top card has come to rest: flipped, moved with its pile, or bared by taking others off it."""

    t: float
    top: TopCard
    hidden_since: float
    """When its place was last seen without it. A hand may have hidden it from then on."""
    covers: tuple[int, ...] = ()
    """The tracks that ended here, under this card or lifted off it."""
    arm: TablePoint | None = None
    """Where the arm that was on it enters the picture."""
    laid: float = 0.5
    """From the picture alone, the probability that it was put down there rather than bared where it already lay."""
    on_table: float = 1.0
    """The probability that it is a card lying on the table, and not one held in a hand or no card at all."""
    arm_sigma: float = 0.0
    """As in a `Touch`, if `arm` is the hand model's."""


@dataclass(frozen=True, slots=True)
class Occlusion:
    """Something has come over a top card. Until its next `Resighting`, another card may have been laid on it."""

    t: float
    track: int


@dataclass(frozen=True, slots=True)
class Obstruction:
    """The arm has left an occluded card, but something that cannot be read still lies in its place."""

    t: float
    track: int


@dataclass(frozen=True, slots=True)
class Resighting:
    """A top card has been seen again after an `Occlusion`, or a better view has changed its probabilities."""

    t: float
    top: TopCard


@dataclass(frozen=True, slots=True)
class Clearing:
    """A top card has gone, and no other has taken its place."""

    t: float
    track: int
    arm: TablePoint | None = None
    """Where the arm that took it enters the picture."""
    arm_sigma: float = 0.0
    """As in a `Touch`, if `arm` is the hand model's."""


@dataclass(frozen=True, slots=True)
class Touch:
    """Something that may be a hand has arrived on the centre pile."""

    t: float
    sigma_s: float
    """The uncertainty of `t`."""
    at: TablePoint
    """The pile that it came to."""
    arm: TablePoint
    """The place on the picture's edge that lies towards its player."""
    speed: float
    """As it arrived, in card widths a second, of which 16 are 1 m/s."""
    cover: float
    """How much of the top card was hidden just afterwards, from 0 to 1."""
    on_hands: bool
    """Another hand was on the pile just afterwards too."""
    hand: float
    """The probability that it is a hand, and not a shadow, a band of flicker or the edge of a moving picture."""
    slap: float | None = None
    """The probability, from the hand's shape and motion alone, that it slapped. This and the rest may be unknown."""
    flip: float | None = None
    """The same, that it laid a card. Otherwise it came to collect, tidy or pay."""
    on_top: float | None = None
    """The probability that it lies on another hand, from the look of them."""
    arm_sigma: float = 0.0
    """The uncertainty of the direction from `at` to `arm`, in radians."""
    colours: tuple[int, ...] = ()
    """Three numbers for the colour of its wrist, and three for its sleeve, in levels."""


@dataclass(frozen=True, slots=True)
class Hovering:
    """Something that may be an empty hand has stayed over the centre pile."""

    t: float
    arm: TablePoint
    hand: float
    """The probability that it is a hand which waits there, and not one that holds cards or no hand at all."""


@dataclass(frozen=True, slots=True)
class Detection:
    """One thing that the object detector found."""

    at: TablePoint
    confidence: float


@dataclass(frozen=True, slots=True)
class Survey:
    """What the object detector saw on the whole table. One follows each landing or clearing, once the arm has left."""

    t: float
    decks: tuple[Detection, ...]
    """Face-down decks."""
    faces: tuple[Detection, ...] = ()
    """Face-up cards that belong to no track."""


Evidence = (
    Scale | Visibility | Found | Landing | Occlusion | Obstruction | Resighting | Clearing | Touch | Hovering | Survey
)
