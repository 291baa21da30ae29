"""What every game does with a flip, and asking for turnovers."""

from snapref.rules import claims, robot
from snapref.rules.codes import Code, Message
from snapref.rules.lookahead import Lookahead
from snapref.rules.observations import Flip
from snapref.rules.position import LONG_AGO, Position


def see_flip(position: Position, flip: Flip, ahead: Lookahead) -> None:
    """Decides whether a flip counts (D4, R9). If it does, it ends any argument, and the variant plays the card."""
    variant, player = position.variant, flip.player
    if position.game.is_robot(player):  # only a correction can say so
        return
    if position.in_race and not variant.counts_flips_in_a_race:
        if not position.robot_won:
            return
        position.race_until, position.covered_at = LONG_AGO, position.now  # no hand is on the pile (B3)
    variant.before_flip(position, flip)
    if position.result:
        return
    if not position.holds_cards(player):
        position.notice("no_cards", Message(Code.NO_CARDS, player), player)
        return
    if (turn := position.turn) not in (player, None):
        position.notice("out_of_turn", Message(Code.OUT_OF_TURN, player, turn), player)
    if not position.in_race:
        position.close_ask()
        position.table_talk, position.first_miscall_at = False, None
    if position.started_at is None:
        position.started_at = position.clock
    position.flips += 1
    position.flipped_at, position.reaction_is_timed = position.now, not flip.tapped
    variant.flip(position, flip)
    position.robot_claim = robot.plan_claim(position)
    claims.judge_early_calls(position, ahead)


def ask_for_turnovers(position: Position) -> None:
    """Tells each player who has just become due to turn their pile over (O7)."""
    due = position.variant.due_to_turn_over(position)
    for player in due:
        if player not in position.asked_to_turn:
            position.notice("turn_over", Message(Code.TURN_OVER, player), player)
    position.asked_to_turn = due
