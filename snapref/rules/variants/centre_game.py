"""What the games with one centre pile share. Section C of docs/rules.md."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from snapref.rules import ending
from snapref.rules.awards import Move
from snapref.rules.cards import Card, Pile
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.observations import Call, Claim, Flip, Hover, Recount, Slap
from snapref.rules.position import Position
from snapref.rules.variants.base import Variant

MISSED_MATCH_MS = 2000
"""A match that stood this long was a fair last chance (L2)."""


class CentreGame(Variant):
    """Everybody flips onto one pile, and the first to slap a match takes it. A subclass says what matches."""

    own_piles = False
    claim_types: tuple[type[Call] | type[Slap], ...] = (Slap,)
    counts_flips_in_a_race = False
    winner_leads = True
    can_win_with_no_cards = True
    take_the_pile: ClassVar[Code] = Code.TAKE_CENTRE
    """What the winner of the pile is told to do."""
    depths: tuple[int, ...]
    """The places that a match can use, counted from 1 for the top card (C5)."""

    def deal(self) -> tuple[dict[str, int], Pile]:
        return self.game.starting_hands(self.game.deck), (self.game.hands and self.game.centre) or ()

    def join_midway(self, position: Position) -> None:
        position.centre = position.centre or (None, None)

    # Turns

    def before_flip(self, position: Position, flip: Flip) -> None:
        """A flip when nobody holds cards shows that the pile has been dealt out (C7)."""
        if not position.holders:
            ending.redeal(position)

    def flip(self, position: Position, flip: Flip) -> None:
        last = position.last_flipper
        missed = position.cover_matches() and last and position.clock - position.landed[last] >= MISSED_MATCH_MS
        position.play_from_deck(flip.player)
        position.add_to_centre(flip.card)
        position.pass_turn(flip.player)
        self.settle_flip(position, bool(missed))

    def settle_flip(self, position: Position, missed_a_match: bool) -> None:
        """Rules on what follows a flip. Covering a match that all had time to see ends every last chance (L2)."""
        ending.settle(position, dict.fromkeys(position.chances if missed_a_match else (), Code.OUT_BY_MISSED_MATCH))

    def see_hover(self, position: Position, hover: Hover) -> None:
        if Slap in self.claim_types and not (position.pauses or position.in_race):
            code = Code.HOVER if hover.player else Code.HOVER_UNKNOWN
            position.notice("hover", Message(code, hover.player), hover.player)

    # Matches

    def matches(self, position: Position) -> tuple[Match, ...]:
        """At most one, and none on a top card that has already been raced for (C1)."""
        top = position.centre[-1] if position.centre else None
        match = None if top is None or position.raced_top else self.match_on(top, position)
        return (match,) if match else ()

    @abstractmethod
    def match_on(self, top: Card, position: Position) -> Match | None:
        """Returns the match that the top card of the centre pile makes, if it makes one."""

    def claimed_by(self, claim: Claim, standing: tuple[Match, ...]) -> Match | None:
        return standing[0] if standing else None

    def looked_at(self, position: Position) -> Iterable[Card | None]:
        return (position.centre[-depth] for depth in self.depths_in(len(position.centre)))

    def depths_in(self, size: int) -> tuple[int, ...]:
        return tuple(depth for depth in self.depths if depth <= size)

    def may_fit_unseen(self, position: Position, claim: Claim) -> bool:
        return not position.centre

    def made_by(self, position: Position, match: Match) -> str | None:
        return position.last_flipper

    # Outcomes

    def collect(self, position: Position, match: Match | None, player: str) -> Move:
        """Gives the player the whole pile. That needs no match, so a pile can also be won without one."""
        cards = position.lift_centre()
        position.draw[player] += cards
        return Move(position.known(cards), Message(self.take_the_pile, player))

    def leave(self, position: Position, match: Match) -> Move:
        return Move(position.known(0), Message(Code.LEAVE_CENTRE))

    def penalise(self, position: Position, player: str) -> Move:
        """Pays whoever played the slapped card, or the pile if that is the slapper or a player who is out (C4)."""
        just_one = self.rules.penalty == "one"
        owed = 1 if just_one else max(1, len(position.centre) + position.under - 1)
        cards = min(owed, position.draw[player]) if position.counted else owed
        position.draw[player] -= cards
        told, payee = cards if just_one else position.known(cards), position.last_flipper
        if not cards:
            return Move(told, Message(Code.NO_CARD_TO_PAY, player))
        if payee is None or payee == player or payee in position.out:
            position.under += cards
            return Move(told, Message(Code.PAY_CENTRE, player, cards=told))
        position.draw[payee] += cards
        return Move(told, Message(Code.PAY_PLAYER, player, payee, cards=told))

    # The end

    def is_over(self, position: Position, hopeful: list[str]) -> bool:
        """At most one player is still in (C8)."""
        return len(position.holders) + len(hopeful) <= 1

    def must_redeal(self, position: Position) -> bool:
        """Nobody holds cards, and nobody can still win the pile (C7)."""
        return not (position.holders or position.asking or self.matches(position) or position.has_unread_card)

    # Recounts

    def lay_out(self, position: Position, recount: Recount) -> None:
        centre = recount.centre
        if centre is None:
            return
        grown = len(centre) - len(position.centre) - position.under
        if centre[-1:] != position.centre[-1:]:
            position.raced_top = False
            if position.last_flipper:
                position.mark_newest(position.last_flipper)
            if position.count is not None:
                position.count = max(0, position.count + grown) if centre else 0
        position.centre, position.under = tuple(centre), 0

    def has_gone(self, match: Match, position: Position, before: Position) -> bool:
        return not position.centre
