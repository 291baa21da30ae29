"""Beggar-My-Neighbour: tribute and nothing else."""

from snapref.rules.awards import Move
from snapref.rules.cards import Card
from snapref.rules.codes import Code, Message
from snapref.rules.deck_memory import UNREAD, DeckMemory
from snapref.rules.matches import Match
from snapref.rules.observations import Flip, Recount
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position
from snapref.rules.variants.tribute_game import TributeGame


class Beggar(TributeGame):
    """There are no claims and no choices (T8), so the deal decides the game, and some deals never end (T11)."""

    claim_types = ()
    depths = ()
    on_running_out = None

    def match_on(self, top: Card, position: Position) -> Match | None:
        return None

    def why_miscall(self, position: Position, player: str) -> Message:
        raise AssertionError("a game with no claims has no miscalls")

    def chances_lost(self, position: Position, ruling: Ruling) -> dict[str, Code]:
        return dict.fromkeys(position.players_in, Code.OUT)

    def flip(self, position: Position, flip: Flip) -> None:
        position.deck_memory = position.deck_memory.after_flip(flip.player, self._mark(flip.card), position.draw)
        super().flip(position, flip)

    def collect(self, position: Position, match: Match | None, player: str) -> Move:
        position.deck_memory = position.deck_memory.after_win(player, "".join(map(self._mark, position.centre)))
        return super().collect(position, match, player)

    def end_wait(self, position: Position) -> None:
        super().end_wait(position)
        if position.centre or position.result or self.game.mid_game:
            return
        if position.deck_memory.repeats(position.leader, position.draw):
            position.notice("shuffle", Message(Code.ENDLESS))
            position.deck_memory = DeckMemory()
        position.deck_memory = position.deck_memory.at_new_pile(position.leader, position.draw)

    def lay_out(self, position: Position, recount: Recount) -> None:
        position.deck_memory = DeckMemory()
        super().lay_out(position, recount)

    def _mark(self, card: Card | None) -> str:
        return str(self.demand(card)) if card else UNREAD
