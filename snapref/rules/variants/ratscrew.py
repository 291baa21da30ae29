"""Egyptian Ratscrew: tribute, and a pile that is slapped for its patterns."""

from itertools import pairwise
from typing import TYPE_CHECKING

from snapref.rules.awards import Move
from snapref.rules.cards import RANKS, Card
from snapref.rules.codes import Code, Message
from snapref.rules.matches import Match
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position
from snapref.rules.variants.tribute_game import TributeGame

if TYPE_CHECKING:
    from snapref.rules.game import Game

RUN_LENGTH = 4
_DEPTHS = {
    "doubles": (1, 2),
    "sandwiches": (1, 3),
    "tens": (1, 2),
    "marriage": (1, 2),
    "runs": tuple(range(1, RUN_LENGTH + 1)),
    "top_bottom": (1,),
}
"""Each pattern's setting, with the places from the top that it uses."""


class Ratscrew(TributeGame):
    """A slap beats a challenge, a false slap burns cards, and a player with no cards may slap back in (T9)."""

    on_running_out = Code.SLAP_BACK_IN

    def __init__(self, game: "Game") -> None:
        super().__init__(game)
        self.patterns = frozenset(filter(game.setting, _DEPTHS))
        self.depths = tuple(sorted({depth for pattern in self.patterns for depth in _DEPTHS[pattern]}))

    def depths_in(self, size: int) -> tuple[int, ...]:
        depths = super().depths_in(size)
        return (*depths, size) if "top_bottom" in self.patterns and size and size not in depths else depths

    def match_on(self, top: Card, position: Position) -> Match | None:
        second, third, first = position.centre_card(2), position.centre_card(3), position.centre[0]
        if "doubles" in self.patterns and second and second.rank == top.rank:
            return Match("double", (top, second))
        if "sandwiches" in self.patterns and third and third.rank == top.rank:
            return Match("sandwich", (top, third))
        if "top_bottom" in self.patterns and len(position.centre) > 1 and first and first.rank == top.rank:
            return Match("top_bottom", (top, first))
        if "tens" in self.patterns and second and second.value + top.value == 10:
            return Match("tens", (top, second), to_ten=True)
        if "marriage" in self.patterns and second and {second.rank, top.rank} == {"K", "Q"}:
            return Match("marriage", (top, second))
        run = tuple(filter(None, position.centre[: -RUN_LENGTH - 1 : -1]))
        return Match("run", run) if "runs" in self.patterns and _is_run(run) else None

    def why_miscall(self, position: Position, player: str) -> Message:
        return Message(Code.NO_PATTERN, player)

    def penalise(self, position: Position, player: str) -> Move:
        cards = self.rules.burn if self.game.mid_game else min(self.rules.burn, position.draw[player])
        position.draw[player] -= cards
        position.under += cards
        return Move(cards, Message(Code.PAY_CENTRE if cards else Code.NO_CARD_TO_PAY, player, cards=cards))

    def chances_lost(self, position: Position, ruling: Ruling) -> dict[str, Code]:
        if ruling.kind == "miscall" and ruling.player in position.chances:
            return {ruling.player: Code.OUT_BY_MISCALL}
        return super().chances_lost(position, ruling)


def _is_run(cards: tuple[Card, ...]) -> bool:
    """Whether the cards go all up or all down by one. King, ace and 2 are neighbours."""
    steps = {(one.value - other.value) % len(RANKS) for one, other in pairwise(cards)}
    return len(cards) == RUN_LENGTH and steps in ({1}, {len(RANKS) - 1})
