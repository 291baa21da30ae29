"""What follows when cards change hands: last chances (L), going out (O8), the redeal (C7) and the end (E)."""

from collections.abc import Mapping

from snapref.rules.codes import Code, Message
from snapref.rules.observations import Id
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position

TIES_TO_GO_OUT = 2


def chances_lost(position: Position, ruling: Ruling) -> dict[str, Code]:
    """Returns the players whose last chance a win, tie or miscall ends under the usual rule (L2).

    A player whose last card this ruling took is not yet among the chances, so it does not count against them.
    """
    if ruling.kind == "tie":
        return {player: Code.OUT_BY_TIES for player, ties in position.chances.items() if ties >= TIES_TO_GO_OUT}
    if ruling.kind == "win":
        return dict.fromkeys(position.chances, Code.OUT_BY_WIN)
    return {player: Code.OUT_BY_MISCALL for player in position.chances if player == ruling.player}


def settle(position: Position, lost: Mapping[str, Code] | None = None, claims: tuple[Id, ...] = ()) -> None:
    """Puts each player with no cards out or on a last chance, and ends the game or redeals if that is due.

    `lost` names those whose last chance has just gone, with the reason. `claims` are the ids of what caused all this.
    """
    if not position.counted:
        return
    players_in = position.players_in
    empty = [player for player in players_in if not position.holds_cards(player)]
    if not empty and not position.chances and len(players_in) > 1:
        return
    lost, variant = lost or {}, position.variant
    may_hope = variant.has_last_chance and position.total > 0  # a recount can leave no card to win
    hopeful = [player for player in empty if may_hope and player not in lost]
    over = variant.is_over(position, hopeful)
    if over and not variant.can_win_with_no_cards:
        hopeful = []
    for player in empty:
        if player not in hopeful:
            why, todo = Message(lost.get(player, Code.OUT), player), Message(Code.SIT_OUT)
            position.out[player] = position.rule(Ruling(position.t, "out", player, claims=claims, why=why, todo=todo))
    newcomers = [player for player in hopeful if player not in position.chances]
    position.chances = {player: position.chances.get(player, 0) for player in hopeful}
    if over:
        winner = next(iter(position.players_in), None)
        end(position, winner, Message(Code.LAST_ONE_IN if winner else Code.NOBODY_LEFT, winner), claims)
    elif variant.must_redeal(position):
        redeal(position)
    elif variant.on_running_out:
        for player in newcomers:
            position.notice("last_chance", Message(variant.on_running_out, player), player)


def redeal(position: Position) -> None:
    """Deals the whole centre pile out to the players who are in (C7)."""
    cards = position.lift_centre()
    position.draw.update(position.game.share_out(cards, position.players_in))
    position.chances = {player: ties for player, ties in position.chances.items() if not position.holds_cards(player)}
    position.close_ask()
    position.table_talk = True
    why, todo = (
        Message(Code.NOBODY_CAN_FLIP),
        Message(Code.DEAL_AGAIN if len(position.game.players) > 1 else Code.NEW_DECK, position.game.dealer),
    )
    position.rule(Ruling(position.t, "redeal", None, cards, why=why, todo=todo))


def end_on_count(position: Position, cause: Code) -> None:
    """Ends the game now, in favour of whoever leads (E1, O10)."""
    position.ended_on_count = True
    end(position, *position.variant.result_on_count(position, cause))


def end(position: Position, winner: str | None, why: Message, claims: tuple[Id, ...] = ()) -> None:
    """Rules that the game is over."""
    position.close_ask()
    ruling = Ruling(position.t, "game_over", winner, claims=claims, why=why, todo=Message(Code.PLAY_AGAIN))
    position.result = position.rule(ruling)
