"""Where every card lies, and all else that the rules remember between observations."""

from copy import copy
from dataclasses import dataclass

from snapref.rules.cards import Pile
from snapref.rules.game import Game
from snapref.rules.observations import Call, Id
from snapref.rules.outputs import Notice, NoticeKind, Output, Ruling
from snapref.rules.state import Match

LONG_AGO = -(10**15)
"""A time in ms that no window reaches from."""


@dataclass(frozen=True, slots=True)
class Race:
    """A match, and the ids of the claims that were first for it."""

    match: Match
    claims: tuple[Id, ...]
    reaction_ms: int | None


class Position:
    """The rules change a position in place. Its fields are immutable values or flat dicts, so a copy is cheap."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.rules = game.rules
        self.said: tuple[Output, ...] = ()
        """The rulings and notices of the observation being judged."""

        self.draw, self.centre = game.deal()
        self.piles: dict[str, Pile] = dict.fromkeys(game.players, ())
        self.pots: tuple[Pile, ...] = ()
        self.under = 0
        if game.mid_game:
            self._hide_the_table()

        self.leader = game.clockwise_after(game.dealer)[0]
        """The turn is with the first player from here on who holds cards."""
        self.landed: dict[str, int] = {}
        """Each player's last flip, oldest first, on the game's clock."""
        self.count: int | None = None if game.mid_game else 0
        """C1. Flips since the count began at ace, if known."""
        self.dry_flips = 0
        self.asked_to_turn: tuple[str, ...] = ()

        self.race_until = LONG_AGO
        self.raced_top = False
        self.table_talk = False
        self.covered_at = LONG_AGO
        self.first_miscall_at: int | None = None
        self.miscalled_at: dict[str, int] = {}
        self.early_calls: tuple[Call, ...] = ()
        self.early_until = LONG_AGO
        self.last_word: dict[str | None, Call] = {}
        self.asking: tuple[str, ...] = ()
        self.asked_about: Race | None = None

        self.chances: dict[str, int] = {}
        """Those on a last chance, and how many ties each has sat through."""
        self.out: dict[str, Ruling] = {}
        self.result: Ruling | None = None
        self.ended_on_count = False
        """The game ended by E1 or O10, where the most cards win."""

        self.now = 0
        self.started_at: int | None = None
        """The first flip, on the game's clock."""
        self.pauses: tuple[str, ...] = ()
        self.stopped_ms = 0
        self.idle_since: int | None = 0

    def _hide_the_table(self) -> None:
        """A game joined midway has cards on the table that nobody has read."""
        if self.game.own_piles:
            self.piles = dict.fromkeys(self.game.players, (None,))
        else:
            self.centre = self.centre or (None, None)

    def copy(self) -> "Position":
        twin = copy(self)
        twin.__dict__.update({name: value.copy() for name, value in vars(self).items() if type(value) is dict})
        return twin

    # Time

    def move_to(self, ms: int) -> None:
        if self.pauses or self.result:
            self.stopped_ms += ms - self.now
        if ms > self.early_until:
            self.early_calls = ()  # their flip did not count after all
        self.now = ms

    @property
    def clock(self) -> int:
        """The game's clock, in ms, which stands still during a pause and after the end."""
        return self.now - self.stopped_ms

    @property
    def time_left(self) -> int | None:
        if self.rules.minutes is None or self.game.mid_game:
            return None
        return round(self.rules.minutes * 60_000) - (0 if self.started_at is None else self.clock - self.started_at)

    @property
    def ends_at(self) -> int | None:
        """E1. When the time limit falls, while its clock runs."""
        left = self.time_left
        return None if left is None or self.started_at is None or self.pauses or self.result else self.now + left

    @property
    def in_race(self) -> bool:
        return self.now <= self.race_until

    # Players

    def held(self, player: str) -> int:
        return self.draw[player] + len(self.piles[player])

    def holds_cards(self, player: str) -> bool:
        return self.game.mid_game or self.held(player) > 0

    @property
    def holders(self) -> list[str]:
        return [player for player in self.game.players if self.holds_cards(player)]

    @property
    def players_in(self) -> tuple[str, ...]:
        return tuple(player for player in self.game.players if player not in self.out)

    @property
    def last_flipper(self) -> str | None:
        return next(reversed(self.landed), None)

    @property
    def turn(self) -> str | None:
        """D3."""
        if self.result or (self.game.mid_game and not self.landed):
            return None
        return next(filter(self.holds_cards, (self.leader, *self.game.clockwise_after(self.leader))), None)

    # Cards

    @property
    def total(self) -> int:
        return sum(map(self.held, self.game.players)) + sum(map(len, self.pots)) + len(self.centre) + self.under

    def mark_newest(self, player: str) -> None:
        self.landed.pop(player, None)
        self.landed[player] = self.clock

    def lift_pile(self, player: str) -> Pile:
        pile, self.piles[player] = self.piles[player], ()
        return pile

    def lift_pot(self, index: int) -> Pile:
        pot, self.pots = self.pots[index], self.pots[:index] + self.pots[index + 1 :]
        return pot

    def lift_centre(self) -> int:
        cards = len(self.centre) + self.under
        self.centre, self.under, self.count, self.raced_top = (), 0, 0, False
        return cards

    def close_ask(self) -> None:
        self.asking, self.asked_about = (), None

    # Speaking

    @property
    def t(self) -> float:
        return self.now / 1000

    def known(self, cards: int) -> int | None:
        """A number of cards as it may be told: not at all in a game joined midway."""
        return None if self.game.mid_game else cards

    def rule(self, ruling: Ruling) -> Ruling:
        self.said += (ruling,)
        self.idle_since = self.now
        return ruling

    def notice(self, kind: NoticeKind, text: str, player: str | None = None) -> None:
        self.said += (Notice(self.t, kind, text, player),)
