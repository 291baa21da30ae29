"""What physically happened in a game, as the senses need to know it. Points are complex pixels of the working frame."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from snapref.arbiter.inputs import Input
from vision.evidence import TablePoint

ActKind = Literal[
    "deal",  # cards that lay there before the game
    "flip",
    "slap",
    "call",
    "take",  # a pile goes into a deck: won, or dragged away
    "turn_over",  # a player's own pile becomes their deck
    "redeal",
    "move",  # a pile is put on another, made a pot, or shifted
    "gather",  # a pile that is being taken rests face up in front of its taker
    "bare",  # taking part of a pile shows an old card
    "tidy",
    "pay",
    "hover",
    "miss",  # a slap beside the pile
    "lift",  # a hand that slapped leaves the pile
    "pass",  # an arm or a head comes over a pile on its way to something else
    "phantom",  # nothing happened at all
    "knock",
    "talk",
]
Manner = Literal["lay", "slap", "grasp", "pass", "miss", "hover"]


class Act(NamedTuple):
    """Something that was done, which is the true cause of some evidence."""

    kind: ActKind
    t: float
    player: str | None = None
    card: str | None = None
    """The card that it left uppermost, if any."""


class Report(NamedTuple):
    """One input of the arbiter, with the time at which it was recognised and the act that really caused it."""

    at: float
    input: Input
    cause: Act | None = None
    awaited: bool = False
    """Its sense knew that it was coming, and held its watermark back for it."""


class Change(NamedTuple):
    """From `t` on, a place shows this card, or with None the bare table."""

    t: float
    card: str | None
    at: complex
    angle: float
    act: Act
    arm: complex | None


class Cover(NamedTuple):
    """Something is over a place. If it `hides` it, no card there can be read."""

    start: float
    end: float
    hides: bool
    act: Act


@dataclass(eq=False)
class Place:
    """A spot on the table where a face-up pile lies for a while."""

    at: complex
    in_hand: bool = False
    """The cards are being held there, just above the table."""
    changes: list[Change] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)


class Reach(NamedTuple):
    """A hand on or over the centre pile, from `t` to `end`."""

    t: float
    end: float
    manner: Manner
    place: Place
    arm: complex
    act: Act


class Shout(NamedTuple):
    """Words that a player called."""

    act: Act
    words: str


@dataclass
class Record:
    """Filled in as the game is played, and then read by the simulated senses."""

    acts: list[Act] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    centres: list[tuple[float, Place]] = field(default_factory=list)
    """Where the centre pile lies, from each time on."""
    reaches: list[Reach] = field(default_factory=list)
    shouts: list[Shout] = field(default_factory=list)
    decks: dict[str, list[tuple[float, int]]] = field(default_factory=dict)
    """The size of each player's deck, from each time on."""
    tally: Counter[str] = field(default_factory=Counter)
    duration: float = 0.0

    def act(self, kind: ActKind, t: float, player: str | None = None, card: str | None = None) -> Act:
        """Notes and counts an act."""
        self.acts.append(act := Act(kind, round(t, 3), player, card))
        self.tally[kind] += 1
        return act

    def count(self, name: str, happened: bool) -> bool:
        """Counts an opportunity under "NAME chances" and, if it was taken, under "NAME". Returns whether it was."""
        self.tally[f"{name} chances"] += 1
        self.tally[name] += happened
        return happened


def point(at: complex) -> TablePoint:
    """As the evidence gives it."""
    return TablePoint(round(at.real, 1), round(at.imag, 1))
