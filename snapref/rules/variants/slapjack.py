"""Slapjack, with its optional doubles, sandwiches and counting."""

from typing import TYPE_CHECKING

from snapref.rules import awards
from snapref.rules.cards import RANKS, Card, Pile
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.observations import Claim
from snapref.rules.position import Position, Race
from snapref.rules.variants.centre_game import CentreGame

if TYPE_CHECKING:
    from snapref.rules.game import Game


class Slapjack(CentreGame):
    """The pile is slapped when a Jack lands. There are no ties: the players settle a level race."""

    settle_an_ask = Code.ASK_A_WITNESS
    take_the_pile = Code.TAKE_CENTRE_AND_SHUFFLE
    shuffles_winnings = True

    def __init__(self, game: "Game") -> None:
        super().__init__(game)
        used = {1: True, 2: self.rules.doubles, 3: self.rules.sandwiches}
        self.depths = tuple(depth for depth in used if used[depth])

    def deal(self) -> tuple[dict[str, int], Pile]:
        """Deals evenly. The leftovers start the centre pile, and are unread unless the game names them."""
        game = self.game
        leftovers = game.deck % len(game.players) if game.hands is None else 0
        named = game.centre or ()
        unread: Pile = (None,) * (leftovers - len(named))
        return game.starting_hands(game.deck - leftovers), unread + named

    def match_on(self, top: Card, position: Position) -> Match | None:
        if top.rank == "J" or top == position.slap_picture:
            return Match("jack", (top,))
        if self.rules.doubles and (second := position.centre_card(2)) and self.go_together(top, second):
            return Match("double", (top, second))
        if self.rules.sandwiches and (third := position.centre_card(3)) and self.go_together(top, third):
            return Match("sandwich", (top, third))
        return Match("count", (top,)) if top.rank == self.counted_rank(position) else None

    def counted_rank(self, position: Position) -> str | None:
        return RANKS[(position.count - 1) % len(RANKS)] if self.rules.counting and position.count else None

    def may_fit_unseen(self, position: Position, claim: Claim) -> bool:
        unshown = position.pictures and position.slap_picture is None
        return super().may_fit_unseen(position, claim) or unshown or (self.rules.counting and position.count is None)

    def level(self, position: Position, race: Race, players: tuple[str, ...], why: Message) -> None:
        awards.ask(position, race, players, why)

    def nobody_first(self, position: Position, race: Race) -> None:
        awards.leave_centre(position)

    def why_miscall(self, position: Position, player: str) -> Message:
        only_jacks = not (self.rules.doubles or self.rules.sandwiches or self.rules.counting)
        if position.pictures:
            return Message(Code.NOT_THE_PICTURE, player)
        return Message(Code.NOT_A_JACK if only_jacks else Code.NO_MATCH_ON_CARD, player, card=position.centre[-1])
