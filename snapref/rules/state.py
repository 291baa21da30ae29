"""The table at one moment, as the referee shows it to others."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from snapref.rules.cards import Card, Pile
from snapref.rules.codes import Message
from snapref.rules.matches import Match
from snapref.rules.observations import Claim


@dataclass(frozen=True, slots=True)
class Challenge:
    """A court card's demand for tribute (T2)."""

    challenger: str
    card: Card
    owed: int
    """The cards that are still to be paid."""


@dataclass(frozen=True, slots=True)
class State:
    """Where the cards are, whose turn it is and what can be claimed, at one moment of a game."""

    players: tuple[str, ...]
    draw: Mapping[str, int | None]
    """The size of each draw deck; None in a game joined midway, or while the deck's size is unknown."""
    piles: Mapping[str, Pile]
    """Each player's own face-up pile; empty in centre games."""
    pots: tuple[Pile, ...]
    """Oldest first."""
    centre: Pile
    """The face-up cards of the centre pile."""
    under: int
    """Penalty cards face down under the centre pile."""
    turn: str | None
    players_in: tuple[str, ...]
    last_chance: tuple[str, ...]
    ask: tuple[str, ...]
    """Those to choose from while an `ask` is open, else empty."""
    matches: tuple[Match, ...]
    """What stands to be claimed: at most a pair and a pot match."""
    counted: str | None
    """With `counting`, the rank counted on the last flip; None when the next flip starts at ace."""
    turn_over: tuple[str, ...]
    """Those who should now turn their pile over."""
    paused: tuple[str, ...]
    """The reasons for a pause, else empty."""
    started: bool
    ends_at: float | None
    """When the time limit falls, while its clock runs."""
    seconds_left: float | None
    """With a time limit, what was left of it at the last observation."""
    over: bool
    winner: str | None
    waiting_for: Message
    """What should happen next. It never gives a match away."""
    challenge: Challenge | None = None
    earned_by: str | None = None
    """Who gets the centre pile unless it is slapped in time (T5)."""
    pictures: bool = False
    """Whether the deck is a picture deck."""
    deck_size: int | None = None
    """The number of cards in such a deck, once it is known."""
    slap_picture: Card | None = None
    """In Slapjack with such a deck, the picture that is slapped, once it has been shown."""
    points: Mapping[str, int] = field(default_factory=dict)
    """The races that each player and the robot have won, less one for each miscall (B5)."""
    handicap_ms: Mapping[str, int] = field(default_factory=dict)
    """Each player's handicap in the next race; empty if nobody has one."""
    robot_claim: Claim | None = None
    """What the robot is going to do about the last card, for the log's keeper to write in when the time comes."""

    @property
    def cards(self) -> dict[str, int | None]:
        """Each player's draw deck plus own face-up pile."""
        return {name: None if draw is None else draw + len(self.piles[name]) for name, draw in self.draw.items()}

    @property
    def centre_size(self) -> int:
        """The number of cards in the centre pile, face up or not."""
        return len(self.centre) + self.under

    @property
    def match_stands(self) -> bool:
        """Whether there is anything to claim."""
        return bool(self.matches)
