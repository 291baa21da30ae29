"""One player against the robot, for matches and not for cards (B5)."""

from snapref.rules import ending
from snapref.rules.codes import Code, Message
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position
from snapref.rules.variants.centre_game import CentreGame
from snapref.rules.variants.single_pile_snap import SinglePileSnap
from snapref.rules.variants.slapjack import Slapjack


class Solo(CentreGame):
    """The player flips every card, and shuffles the pile into a new deck whenever they run out."""

    take_the_pile = Code.TAKE_CENTRE_AND_SHUFFLE
    shuffles_winnings = True
    on_running_out = None
    plays_for_points = True

    def chances_lost(self, position: Position, ruling: Ruling) -> dict[str, Code]:
        return {}

    def settle_flip(self, position: Position, missed_a_match: bool) -> None:
        ending.settle(position)

    def is_over(self, position: Position, hopeful: list[str]) -> bool:
        return not position.players_in or position.total < 2

    def follow_up(self, position: Position) -> None:
        if not position.result and max(position.points.values()) >= self.rules.points:
            winner = max(position.points, key=position.points.__getitem__)
            ending.end(position, winner, Message(Code.REACHED_TARGET, winner, cards=self.rules.points))

    def result_on_count(self, position: Position, cause: Code) -> tuple[str | None, Message]:
        most = max(position.points.values())
        leaders = tuple(name for name, points in position.points.items() if points == most)
        winner = leaders[0] if len(leaders) == 1 else None
        return winner, Message(Code.MOST_MATCHES if winner else Code.MATCHES_LEVEL, winner)


class SoloSnap(Solo, SinglePileSnap):
    """One-pile Snap against the robot."""


class SoloSlapjack(Solo, Slapjack):
    """Slapjack against the robot."""
