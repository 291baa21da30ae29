"""Beggar-My-Neighbour: tribute and nothing else."""

from snapref.rules.awards import Move
from snapref.rules.cards import Card
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.observations import Flip, Hover, Recount
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position
from snapref.rules.variants.tribute_game import TributeGame

_UNREAD = "?"


class Beggar(TributeGame):
    """There are no claims and no choices (T8), so the deal decides the game, and some deals never end (T11)."""

    claim_types = ()
    depths = ()
    on_running_out = None

    def match_on(self, top: Card, position: Position) -> Match | None:
        return None

    def why_miscall(self, position: Position, player: str) -> Message:
        raise AssertionError("a game with no claims has no miscalls")

    def see_hover(self, position: Position, hover: Hover) -> None:
        """With nothing to slap, a hand may wait where it likes."""

    def chances_lost(self, position: Position, ruling: Ruling) -> dict[str, Code]:
        return dict.fromkeys(position.players_in, Code.OUT)

    # Going round for ever

    def flip(self, position: Position, flip: Flip) -> None:
        known = position.deck_ends.get(flip.player, "")
        if len(known) == position.draw[flip.player]:
            as_expected = known[:1] == self._mark(flip.card)  # if not, the deck has been shuffled
            position.deck_ends[flip.player] = known[1:] if as_expected else ""
        super().flip(position, flip)

    def collect(self, position: Position, match: Match | None, player: str) -> Move:
        """The pile is turned over and put under the deck, so its first card comes up first."""
        marks = position.deck_ends.get(player, "") + "".join(map(self._mark, position.centre))
        position.deck_ends[player] = marks.rpartition(_UNREAD)[2]
        return super().collect(position, match, player)

    def end_wait(self, position: Position) -> None:
        super().end_wait(position)
        ends = position.deck_ends
        if position.centre or position.result or any(len(ends.get(p, "")) != n for p, n in position.draw.items()):
            return
        decks = " ".join(ends.get(player, "") for player in self.game.clockwise_after(position.leader))
        layout = (position.leader, decks)
        if layout in position.layouts:
            position.notice("shuffle", Message(Code.ENDLESS))
            position.layouts = ()
        else:
            position.layouts += (layout,)

    def lay_out(self, position: Position, recount: Recount) -> None:
        position.deck_ends, position.layouts = {}, ()
        super().lay_out(position, recount)

    def _mark(self, card: Card | None) -> str:
        return str(self.demand(card)) if card else _UNREAD
