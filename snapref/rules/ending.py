"""What follows every change of hands: last chances (L), going out (O8), the redeal (C7) and the end (O9, C8, E)."""

from collections.abc import Mapping

from snapref.rules import matches, reasons
from snapref.rules.observations import Id
from snapref.rules.outputs import Ruling
from snapref.rules.position import Position

TIES_TO_GO_OUT = 2


def conclude(position: Position, ruling: Ruling) -> None:
    """Gives a win, tie or miscall, and all that it causes.

    L2. A player whose last card this ruling took is not yet among the chances, so it does not count against them.
    """
    position.rule(ruling)
    if ruling.kind == "tie":
        position.chances = {player: ties + 1 for player, ties in position.chances.items()}
        lost = {player: reasons.OUT_BY_TIES for player, ties in position.chances.items() if ties >= TIES_TO_GO_OUT}
    elif ruling.kind == "win":
        lost = dict.fromkeys(position.chances, reasons.OUT_BY_WIN)
    else:
        lost = {player: reasons.OUT_BY_MISCALL for player in position.chances if player == ruling.player}
    settle(position, lost, ruling.claims)


def settle(position: Position, lost: Mapping[str, str] | None = None, claims: tuple[Id, ...] = ()) -> None:
    """`lost` names those whose last chance has just gone, with the reason."""
    if position.game.mid_game:
        return
    empty = [player for player in position.players_in if not position.holds_cards(player)]
    if not empty and not position.chances and len(position.players_in) > 1:
        return
    lost = lost or {}
    may_hope = position.game.has_last_chance and position.total > 0  # a recount can leave no card to win
    hopeful = [player for player in empty if may_hope and player not in lost]
    over = _is_over(position, hopeful)
    if over and position.game.own_piles:
        hopeful = []
    for player in empty:
        if player not in hopeful:
            reason = reasons.out(player, lost.get(player))
            ruling = Ruling(position.t, "out", player, reason=reason, next=reasons.SIT_OUT, claims=claims)
            position.out[player] = position.rule(ruling)
    newcomers = [player for player in hopeful if player not in position.chances]
    position.chances = {player: position.chances.get(player, 0) for player in hopeful}
    if over:
        winner = next(iter(position.players_in), None)
        _end(position, winner, reasons.last_one(winner), claims)
    elif not position.holders and not _centre_is_live(position):
        redeal(position)
    else:
        for player in newcomers:
            position.notice("last_chance", reasons.last_chance(player), player)


def _is_over(position: Position, hopeful: list[str]) -> bool:
    """O9, C8."""
    holders = len(position.holders)
    if position.game.own_piles:
        return holders == 0 or (holders == 1 and not (hopeful and position.pots))
    return holders + len(hopeful) <= 1


def _centre_is_live(position: Position) -> bool:
    """C7. Somebody may yet win the pile, so the redeal waits."""
    return bool(position.asking or matches.standing(position) or matches.is_unread(position))


def redeal(position: Position) -> None:
    """C7."""
    cards = position.lift_centre()
    position.draw.update(position.game.share_out(cards, position.players_in))
    position.chances = {player: ties for player, ties in position.chances.items() if not position.holds_cards(player)}
    position.close_ask()
    position.table_talk = True
    position.rule(Ruling(position.t, "redeal", None, cards, (), reasons.REDEAL, reasons.deal_again(position.game)))


def end_on_count(position: Position, why: str) -> None:
    """E1, O10. The one player who holds the most cards wins."""
    most = max(map(position.held, position.players_in), default=0)
    leaders = [player for player in position.players_in if position.held(player) == most]
    position.ended_on_count = True
    _end(position, leaders[0] if len(leaders) == 1 else None, reasons.most_cards(why, leaders, most), ())


def _end(position: Position, winner: str | None, reason: str, claims: tuple[Id, ...]) -> None:
    position.close_ask()
    ruling = Ruling(position.t, "game_over", winner, reason=reason, next=reasons.PLAY_AGAIN, claims=claims)
    position.result = position.rule(ruling)
