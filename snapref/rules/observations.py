"""What happened at the table. `t` is in seconds from the start of the recording."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Literal

from snapref.rules.cards import Card, Pile

Id = int | str
Source = Literal["tapped", "seen"]
"""Whether the players said so, or the camera saw it."""


def to_ms(seconds: float) -> int:
    """Returns a time in whole milliseconds, which is how the rules compare times."""
    return round(seconds * 1000)


@dataclass(frozen=True, slots=True)
class _Timed:
    t: float
    _: KW_ONLY
    id: Id | None = None
    """What a correction names it by."""

    @property
    def ms(self) -> int:
        return to_ms(self.t)


@dataclass(frozen=True, slots=True)
class Flip(_Timed):
    """A card landed face up."""

    player: str
    card: Card | None
    tapped: bool = field(default=False, kw_only=True)
    """The players added it, as the camera had missed it."""


@dataclass(frozen=True, slots=True)
class Call(_Timed):
    """A shout began."""

    player: str | None
    words: str = "snap"
    sigma_ms: float | None = None
    """The uncertainty of `t`."""
    buzzer: bool = False
    """It was a key press, not a sound."""
    tapped: bool = field(default=False, kw_only=True)
    """The players added it or said whose it was, so it measures nobody's reaction."""


@dataclass(frozen=True, slots=True)
class Slap(_Timed):
    """A hand hit the centre pile."""

    player: str | None
    bottom: bool = False
    """This hand is known to have reached the card first, so it wins a race that is otherwise level (C3)."""
    sigma_ms: float | None = None
    """The uncertainty of `t`."""
    tapped: bool = field(default=False, kw_only=True)
    """As for a call."""


@dataclass(frozen=True, slots=True)
class Turnover(_Timed):
    """A player's face-up pile left the table to become their draw deck."""

    player: str


@dataclass(frozen=True, slots=True)
class Answer(_Timed):
    """The players settled an `ask`. None means that nobody was first."""

    player: str | None
    source: Source = "tapped"


@dataclass(frozen=True, slots=True)
class Tick(_Timed):
    """Time passed and nothing happened. It lets a reminder or the time limit fall due."""


@dataclass(frozen=True, slots=True)
class Hover(_Timed):
    """A hand waits over the centre pile."""

    player: str | None = None


@dataclass(frozen=True, slots=True)
class Pause(_Timed):
    """Claims count for nothing and the clock stops, until every reason for a pause has had its `Resume`."""

    reason: str = "players"


@dataclass(frozen=True, slots=True)
class Resume(_Timed):
    """Ends the pause that has this reason, or with None every pause."""

    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Recount(_Timed):
    """Says where the cards really are. Whatever it leaves out stays as it was, or makes up the difference."""

    _: KW_ONLY
    draw: Mapping[str, int] = field(default_factory=dict)
    """Sizes of draw decks."""
    cards: Mapping[str, int] = field(default_factory=dict)
    """Draw deck plus own face-up pile."""
    piles: Mapping[str, Pile] = field(default_factory=dict)
    pots: tuple[Pile, ...] | None = None
    """All of them, oldest first."""
    centre: Pile | None = None
    """The whole centre pile, with None for its face-down cards too."""
    turn: str | None = None
    source: Source = "tapped"
    keeps_total: bool = False
    """No card was lost or found, whatever is later corrected before it. That holds for any that was seen, too."""


@dataclass(frozen=True, slots=True)
class Pack(_Timed):
    """Says something of the deck in play. Whatever it leaves out stays as it was."""

    _: KW_ONLY
    cards: Literal["ranks", "pictures"] | None = None
    """The size of a picture deck is unknown from then on, unless the game or a line gives it."""
    size: int | None = None
    slap: Card | None = None
    """The picture that takes the Jack's place in Slapjack."""
    source: Source = "tapped"


class Keep(Enum):
    """Stands for a field that a correction leaves alone, since None means unread or unknown."""

    KEEP = "keep"


KEEP = Keep.KEEP


@dataclass(frozen=True, slots=True)
class Correction(_Timed):
    """Cancels or changes the observations whose ids are in `of`. Cancelling a correction undoes it."""

    of: tuple[Id, ...]
    _: KW_ONLY
    cancel: bool = False
    card: Card | Keep | None = KEEP
    player: str | Keep | None = KEEP
    words: str | Keep = KEEP
    source: Source = "tapped"


Claim = Call | Slap
Event = Flip | Call | Slap | Turnover | Answer | Tick | Hover | Pause | Resume | Recount | Pack
"""An observation that is judged at its own time."""
Observation = Event | Correction
