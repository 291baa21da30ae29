"""Where every card lies, and all else that the rules remember between observations."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from snapref.rules.cards import Card, Pile
from snapref.rules.codes import Message
from snapref.rules.deck_memory import DeckMemory
from snapref.rules.matches import Match
from snapref.rules.observations import Call, Claim, Flip, Id
from snapref.rules.outputs import Notice, NoticeKind, Output, Ruling
from snapref.rules.state import Challenge

if TYPE_CHECKING:
    from snapref.rules.game import Game

LONG_AGO = -(10**15)
"""A time in ms that no window reaches from."""


@dataclass(frozen=True, slots=True)
class Race:
    """A match, and the ids of the claims that were first for it."""

    match: Match
    claims: tuple[Id, ...]
    reaction_ms: int | None


class Position:
    """A game at one moment, starting from the deal. `step` changes it in place, and `describe` shows it to others.

    Its fields are immutable values or flat dicts, so a copy is cheap. Times are in ms.
    """

    def __init__(self, game: "Game") -> None:
        self.game = game
        self.rules = game.rules
        self.variant = game.variant_rules
        self.outputs: tuple[Output, ...] = ()  # of the observation being judged

        # Cards
        self.draw, self.centre = game.deal()
        self.piles: dict[str, Pile] = dict.fromkeys(game.players, ())
        self.pots: tuple[Pile, ...] = ()
        self.under = 0  # penalty cards face down under the centre pile

        # The deck
        self.pictures = game.rules.cards == "pictures"
        self.slap_picture: Card | None = None
        self.size_given = game.rules.deck is not None or game.hands is not None
        self.counted = not game.mid_game  # otherwise `draw` is kept only so that it can be put right later
        self.dealt, self.leftovers = dict(self.draw), len(self.centre)  # as the counts assume
        self.leftovers_lie = True  # the first centre pile has not been taken
        self.found_dealt: dict[str, int] = {}  # what those who have run out were really dealt

        # Turns
        self.leader = game.clockwise_after(game.dealer)[0]  # flips next, if they hold cards
        self.landed: dict[str, int] = {}  # each player's last flip on the game's clock, oldest first
        self.count: int | None = None if game.mid_game else 0  # flips since counting began at ace, if known
        self.flips = 0  # that have counted
        self.dry_flips = 0  # flips in a row that left no match
        self.asked_to_turn: tuple[str, ...] = ()  # already told to turn their pile over

        # Claims
        self.race_until = LONG_AGO  # claims up to this time are the slower ones of the last race
        self.raced_top = False  # the centre's top card has had its race
        self.table_talk = False  # claims that fit nothing are ignored until the next flip
        self.covered_at = LONG_AGO  # when a match last stood just before the table changed
        self.first_miscall_at: int | None = None  # since the last flip
        self.reaction_is_timed = False  # the last card's landing was seen, and no pause has run since
        self.flipped_at = LONG_AGO
        self.miscalled_at: dict[str, int] = {}
        self.early_calls: tuple[Call, ...] = ()  # waiting for a card that is about to land
        self.early_until = LONG_AGO
        self.latest_snaps: dict[str | None, Call] = {}  # each player's last "snap", for a slap that needs it
        self.asking: tuple[str, ...] = ()  # those to choose from, while an `ask` is open
        self.asked_about: Race | None = None

        # Reactions and the robot
        self.race_flip_at: int | None = None  # the flip that set off the last race, on the game's clock
        self.raced: tuple[str, ...] = ()  # those who have claimed in it
        self.reactions: dict[str, tuple[int, ...]] = {}  # each player's latest
        self.points = dict.fromkeys(game.claimants, 0)  # races won, less miscalls
        self.robot_claim: Claim | None = None  # planned, and not yet made
        self.robot_won = False  # the last race

        # Tribute
        self.challenge: Challenge | None = None
        self.earned_by: str | None = None  # gets the centre pile when the wait is over
        self.wait_until: int | None = None  # on the game's clock
        self.latest_flip: Flip | None = None
        self.court_flip: Flip | None = None  # the latest that opened a challenge
        self.deck_memory = DeckMemory()

        # The end
        self.chances: dict[str, int] = {}  # those on a last chance, and how many ties each has sat through
        self.out: dict[str, Ruling] = {}
        self.result: Ruling | None = None
        self.ended_on_count = False  # the most cards won, as at a time limit

        # Time
        self.now = 0
        self.started_at: int | None = None  # the first flip, on the game's clock
        self.pauses: tuple[str, ...] = ()  # the reasons for which the game is paused
        self.stopped_ms = 0  # how long the game's clock has stood still
        self.idle_since: int | None = 0  # None once the referee has said what it is waiting for

        if game.mid_game:
            self.variant.join_midway(self)

    def copy(self) -> "Position":
        """Returns a position that can be changed without changing this one."""
        copied = object.__new__(Position)
        copied.__dict__ = {name: value.copy() if type(value) is dict else value for name, value in vars(self).items()}
        return copied

    # Time

    def move_to(self, ms: int) -> None:
        """Lets time pass up to `ms`."""
        if self.pauses or self.result:
            self.stopped_ms += ms - self.now
        if ms > self.early_until:
            self.early_calls = ()  # their flip did not count after all
        self.now = ms

    @property
    def t(self) -> float:
        """The time now, in seconds."""
        return self.now / 1000

    @property
    def clock(self) -> int:
        """The game's clock, which stands still during a pause and after the end."""
        return self.now - self.stopped_ms

    @property
    def time_left(self) -> int | None:
        """What is left of the time limit, if there is one."""
        if self.rules.minutes is None or self.game.mid_game:
            return None
        return round(self.rules.minutes * 60_000) - (0 if self.started_at is None else self.clock - self.started_at)

    @property
    def ends_at(self) -> int | None:
        """When the time limit falls, while the game's clock runs (E1)."""
        left = self.time_left
        return None if left is None or self.started_at is None or self.pauses or self.result else self.now + left

    @property
    def wait_ends_at(self) -> int | None:
        """The last moment at which an earned pile can be slapped, unless that wait stands still (T5)."""
        halted = self.asking or self.pauses or self.result
        return None if self.wait_until is None or halted else self.wait_until + self.stopped_ms

    @property
    def in_race(self) -> bool:
        """Whether the slower claims of the last race may still be arriving."""
        return self.now <= self.race_until

    # Players

    def held(self, player: str) -> int:
        """Returns the size of a player's draw deck plus their own face-up pile."""
        return self.draw[player] + len(self.piles[player])

    def holds_cards(self, player: str) -> bool:
        """Whether a player has any card. While the counts are unknown, everybody is taken to."""
        return not self.counted or self.held(player) > 0

    @property
    def holders(self) -> list[str]:
        """The players who hold cards, in seat order."""
        return [player for player in self.game.players if self.holds_cards(player)]

    @property
    def players_in(self) -> tuple[str, ...]:
        """The players who have not been ruled out, in seat order."""
        players = self.game.players
        return tuple(player for player in players if player not in self.out) if self.out else players

    @property
    def last_flipper(self) -> str | None:
        """Who played the newest card."""
        return next(reversed(self.landed), None)

    @property
    def turn(self) -> str | None:
        """Who should flip next, or None if nobody should or that is not known."""
        return None if self.result or (self.game.mid_game and not self.landed) else self.variant.turn(self)

    def pass_turn(self, player: str) -> None:
        """Gives the lead to the player on this one's left."""
        self.leader = self.game.clockwise_after(player)[0]

    # Cards

    @property
    def total(self) -> int:
        """The number of cards in the game, wherever they lie."""
        return sum(map(self.held, self.game.players)) + sum(map(len, self.pots)) + len(self.centre) + self.under

    @property
    def has_unread_card(self) -> bool:
        """Whether a card that could be part of a match is unread (R7)."""
        return any(card is None for card in self.variant.looked_at(self))

    def known(self, cards: int) -> int | None:
        """Returns a number of cards as it may be reported, which is None while the counts are unknown."""
        return cards if self.counted else None

    def centre_card(self, depth: int) -> Card | None:
        """Returns a card of the centre pile, counted from 1 at the top, or None if it is unread or not there."""
        return self.centre[-depth] if depth <= len(self.centre) else None

    def cover_matches(self) -> bool:
        """Notes that the table is about to change, for a late claim's sake (R4). Returns whether a match stood."""
        stood = bool(self.variant.matches(self))
        if stood:
            self.covered_at = self.now
        return stood

    def play_from_deck(self, player: str) -> None:
        """Takes the card that a player is flipping off their draw deck."""
        self.draw[player] -= 1
        self.mark_newest(player)
        self.idle_since = self.now

    def mark_newest(self, player: str) -> None:
        """Notes that this player's card is the last to have landed."""
        self.landed.pop(player, None)
        self.landed[player] = self.clock

    def add_to_centre(self, card: Card | None) -> None:
        """Lays a card face up on the centre pile."""
        self.centre += (card,)
        self.raced_top = False
        if self.count is not None:
            self.count += 1

    def lift_pile(self, player: str) -> Pile:
        """Takes a player's face-up pile off the table, and returns it."""
        pile, self.piles[player] = self.piles[player], ()
        return pile

    def lift_pot(self, index: int) -> Pile:
        """Takes a pot off the table, and returns it."""
        pot, self.pots = self.pots[index], self.pots[:index] + self.pots[index + 1 :]
        return pot

    def lift_centre(self) -> int:
        """Takes the centre pile off the table, and returns its size."""
        self.leftovers_lie = False
        cards = len(self.centre) + self.under
        self.centre, self.under, self.count, self.raced_top = (), 0, 0, False
        return cards

    # Rulings and notices

    def rule(self, ruling: Ruling) -> Ruling:
        """Gives a ruling, and returns it."""
        self.outputs += (ruling,)
        self.idle_since = self.now
        return ruling

    def notice(self, kind: NoticeKind, why: Message, player: str | None = None, todo: Message | None = None) -> None:
        """Gives a notice."""
        self.outputs += (Notice(self.t, kind, "", player, why, todo),)

    def close_ask(self) -> None:
        """Stops waiting for an answer."""
        self.asking, self.asked_about = (), None
