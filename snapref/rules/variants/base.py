"""All that one way to play may do differently from another."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from snapref.rules import ending
from snapref.rules.awards import Move
from snapref.rules.cards import Card, Pile
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.observations import Call, Claim, Flip, Hover, Recount, Slap, Turnover
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position, Race

if TYPE_CHECKING:
    from snapref.rules.game import Game


class Variant(ABC):
    """The rules that differ between games. The shared rules ask it, and never test which game is being played.

    A variant keeps nothing about the play: all of that is in the `Position` that its methods read and change.
    """

    own_piles: ClassVar[bool]
    """Each player flips onto a pile of their own, not onto one in the centre."""
    claim_types: tuple[type[Call] | type[Slap], ...]
    """The observations that claim a match. A game with no claims has none."""
    forgives_late_claims: ClassVar[bool] = False
    """A claim just after a match was covered costs nothing (R4)."""
    counts_flips_in_a_race: ClassVar[bool]
    """Otherwise such a card lands on hands, and is ignored (R9)."""
    winner_leads: ClassVar[bool]
    """Whoever wins cards flips next (D3)."""
    can_win_with_no_cards: ClassVar[bool]
    """A player on a last chance wins by being the last one in (C8). Otherwise the end puts them out (O9)."""
    settle_an_ask: ClassVar[Code]
    """What the players are told to do when the referee cannot tell who was first."""
    on_running_out: ClassVar[Code | None] = Code.LAST_CHANCE
    """What a player is told who has no cards but is still in."""
    shuffles_winnings: ClassVar[bool] = False
    """Won cards are shuffled into the deck, and not put under it (D5)."""
    has_tribute: ClassVar[bool] = False
    """Court cards challenge, so a pile can be won with no claim (T)."""
    plays_for_points: ClassVar[bool] = False
    """The score is the number of matches won, and not of cards held (B5)."""

    # These follow from the house rules. `Game` offers each under the same name, and explains it.
    menagerie = False
    adds_to_ten = False
    has_last_chance = True
    slaps_need_the_word = False

    def __init__(self, game: "Game") -> None:
        self.game = game
        self.rules = game.rules

    # The start

    def check(self) -> None:  # noqa: B027
        """Raises `RuleError` if this variant cannot be played by the game's house rules."""

    def words(self) -> tuple[str, ...]:
        """Returns every call that can win, which is what the microphone must listen for."""
        return ()

    def words_for(self, match: Match | None) -> str:
        """Returns a call that fits this match, or with None the usual call."""
        return "snap"

    @abstractmethod
    def deal(self) -> tuple[dict[str, int], Pile]:
        """Returns how many cards each player gets, and the cards that start the centre pile (D2)."""

    @abstractmethod
    def join_midway(self, position: Position) -> None:
        """Lays unread cards wherever a game that is already under way may have some (M)."""

    # Turns

    def turn(self, position: Position) -> str | None:
        """Returns who should flip next: the first player, from the leader on, who holds cards (D3)."""
        leader = position.leader
        if position.holds_cards(leader):
            return leader
        return next(filter(position.holds_cards, self.game.clockwise_after(leader)), None)

    def before_flip(self, position: Position, flip: Flip) -> None:  # noqa: B027
        """Does whatever a flip shows to have happened unseen, before it is decided whether the flip counts."""

    @abstractmethod
    def flip(self, position: Position, flip: Flip) -> None:
        """Puts a card that counts on the table, moves the turn on, and rules on whatever follows."""

    def demand(self, card: Card | None) -> int:
        """Returns how many cards of tribute this card demands (T2)."""
        return 0

    def follow_up(self, position: Position) -> None:  # noqa: B027
        """Rules on whatever has become due with no claim, after any observation."""

    def end_wait(self, position: Position) -> None:  # noqa: B027
        """Rules on what was put off until `position.wait_until`."""

    def see_turnover(self, position: Position, turnover: Turnover) -> None:  # noqa: B027
        """Follows a player who turns their pile over. By default that means nothing."""

    def due_to_turn_over(self, position: Position) -> tuple[str, ...]:
        """Returns the players who should now turn their pile over."""
        return ()

    def see_hover(self, position: Position, hover: Hover) -> None:  # noqa: B027
        """Remarks on a hand that waits over the centre. By default that is allowed."""

    # Matches

    @abstractmethod
    def matches(self, position: Position) -> tuple[Match, ...]:
        """Returns the matches that can be claimed now."""

    @abstractmethod
    def claimed_by(self, claim: Claim, standing: tuple[Match, ...]) -> Match | None:
        """Returns the standing match that this claim fits, if there is one."""

    @abstractmethod
    def looked_at(self, position: Position) -> Iterable[Card | None]:
        """Returns the cards that could be part of a match. While one is unread, nobody is penalised (R7)."""

    def depths_in(self, size: int) -> tuple[int, ...]:
        """Returns the places that a match can use in a centre pile of this size, from 1 for the top card (C5)."""
        return ()

    @abstractmethod
    def may_fit_unseen(self, position: Position, claim: Claim) -> bool:
        """Whether the claim could be for something that began before the referee was watching (M)."""

    @abstractmethod
    def made_by(self, position: Position, match: Match) -> str | None:
        """Returns the player whose last flip made this match, if a flip made it."""

    def counted_rank(self, position: Position) -> str | None:
        """Returns the rank that the players counted aloud on the last flip, in a game that counts."""
        return None

    def go_together(self, one: Card, other: Card) -> bool:
        """Whether two cards match each other."""
        return one.value + other.value == 10 if self.adds_to_ten else one.rank == other.rank

    # Outcomes

    @abstractmethod
    def collect(self, position: Position, match: Match, player: str) -> Move:
        """Gives the winner of a match its cards."""

    @abstractmethod
    def leave(self, position: Position, match: Match) -> Move:
        """Deals with the cards of a match that has been raced for, when nobody takes them."""

    @abstractmethod
    def level(self, position: Position, race: Race, players: tuple[str, ...], why: Message) -> None:
        """Rules on a race that was level. `players` are those who may have been first."""

    def can_go_on(self, position: Position) -> bool:
        """Whether the game can go on if the open `ask` is answered with nobody (T6)."""
        return True

    def nobody_first(self, position: Position, race: Race) -> None:
        """Follows an answer that names nobody. By default that is a level race (R10)."""
        self.level(position, race, (), Message(Code.NOBODY_FIRST))

    @abstractmethod
    def why_miscall(self, position: Position, player: str) -> Message:
        """Says what was wrong with this player's claim."""

    @abstractmethod
    def penalise(self, position: Position, player: str) -> Move:
        """Takes from a player what a miscall costs."""

    # The end

    def chances_lost(self, position: Position, ruling: Ruling) -> dict[str, Code]:
        """Returns the players whose last chance this win, tie or miscall ends, each with the reason (L2)."""
        return ending.chances_lost(position, ruling)

    @abstractmethod
    def is_over(self, position: Position, hopeful: list[str]) -> bool:
        """Whether the game has ended, given the players who would stay on a last chance."""

    def result_on_count(self, position: Position, cause: Code) -> tuple[str | None, Message]:
        """Returns who wins a game that is stopped, and why: whoever holds the most cards, or nobody (E1, O10)."""
        most = max(map(position.held, position.players_in), default=0)
        leaders = tuple(player for player in position.players_in if position.held(player) == most)
        return leaders[0] if len(leaders) == 1 else None, Message(cause, players=leaders, cards=position.known(most))

    def must_redeal(self, position: Position) -> bool:
        """Whether the centre pile must now be dealt out again."""
        return False

    # Recounts

    @abstractmethod
    def lay_out(self, position: Position, recount: Recount) -> None:
        """Puts the face-up cards where a recount says that they are (P2)."""

    @abstractmethod
    def has_gone(self, match: Match, position: Position, before: Position) -> bool:
        """Whether a recount has taken away the cards of a match that the referee is asking about."""
