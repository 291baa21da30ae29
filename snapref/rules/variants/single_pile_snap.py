"""Snap on one centre pile."""

from typing import TYPE_CHECKING

from snapref.rules import awards
from snapref.rules.cards import Card
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.observations import Call, Slap
from snapref.rules.position import Position, Race
from snapref.rules.variants.centre_game import CentreGame

if TYPE_CHECKING:
    from snapref.rules.game import Game


class SinglePileSnap(CentreGame):
    """The pile is slapped, or called for, when its top two cards match. After a tie it stays for the next match."""

    forgives_late_claims = True
    settle_an_ask = Code.AGREE_OR_PLAY_ON
    depths = (1, 2)

    def __init__(self, game: "Game") -> None:
        super().__init__(game)
        self.adds_to_ten = self.rules.match == "ten"
        self.claim_types = (Slap,) if self.rules.slap else (Call,)
        self.slaps_need_the_word = self.rules.slap and self.rules.say_snap

    def words(self) -> tuple[str, ...]:
        return ("snap",) if self.slaps_need_the_word or not self.rules.slap else ()

    def match_on(self, top: Card, position: Position) -> Match | None:
        second = position.centre_card(2)
        if second and self.go_together(top, second):
            return Match("double", (top, second), to_ten=self.adds_to_ten)
        return None

    def level(self, position: Position, race: Race, players: tuple[str, ...], why: Message) -> None:
        awards.tie(position, race, why, self.leave(position, race.match))

    def why_miscall(self, position: Position, player: str) -> Message:
        return Message(
            Code.NO_DOUBLE_TO_TEN if self.adds_to_ten else Code.NO_DOUBLE,
            player,
            claim="slap" if self.rules.slap else "call",
        )
