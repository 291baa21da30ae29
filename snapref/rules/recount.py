"""Following a recount, which says where the cards really are (P2)."""

from dataclasses import replace

from snapref.rules import ending
from snapref.rules.cards import Pile
from snapref.rules.codes import Code, Message
from snapref.rules.observations import Recount
from snapref.rules.outputs import Output, Retract, Ruling
from snapref.rules.position import Position
from snapref.rules.state import State


def take_recount(position: Position, recount: Recount) -> None:
    """Moves the cards to where a recount says they are, and then puts right who is in and who has won."""
    before = position.copy()
    position.variant.lay_out(position, recount)
    _set_counts(position, recount)
    if not position.game.mid_game:
        for pinned in _pinned(position, recount):
            _balance(position, before, pinned)
        position.counted |= recount.source == "tapped" and {*recount.draw, *recount.cards} == set(position.game.players)
    if position.asked_about and position.variant.has_gone(position.asked_about.match, position, before):
        position.close_ask()
    position.reaction_is_timed &= position.landed == before.landed
    position.leader = recount.turn or position.leader
    position.idle_since = position.now
    _announce(position, recount)
    review(position)


def review(position: Position) -> None:
    """Puts right who is in and who has won, after the counts have changed."""
    _bring_back(position)
    if position.result:
        _review_result(position, position.result)
    else:
        ending.settle(position)


def recount_to(before: State, after: State, t: float) -> Recount:
    """Returns the recount, as seen, that names just what differs between two states."""
    return Recount(
        t,
        draw={name: draw for name, draw in after.draw.items() if draw is not None and draw != before.draw[name]},
        piles={name: pile for name, pile in after.piles.items() if pile != before.piles[name]},
        pots=None if after.pots == before.pots else after.pots,
        centre=None if (after.centre, after.under) == (before.centre, before.under) else whole_centre(after),
        turn=None if after.turn == before.turn else after.turn,
        source="seen",
    )


def whole_centre(state: State) -> Pile:
    """Returns the centre pile as a recount names it, with None for its face-down cards."""
    return (None,) * state.under + state.centre


def _set_counts(position: Position, recount: Recount) -> None:
    for player, cards in recount.cards.items():
        pile = position.piles[player]
        position.piles[player] = pile[max(0, len(pile) - cards) :]
        position.draw[player] = cards - len(position.piles[player])
    position.draw.update(recount.draw)


def _pinned(position: Position, recount: Recount) -> list[set[str]]:
    """Returns whose decks to leave alone in each attempt to keep the total.

    Cards that were moved between named places only fail to add up after a correction, which those places must absorb.
    """
    named = {*recount.draw, *recount.cards}
    if not (recount.keeps_total or recount.source == "seen"):
        return [named]
    is_a_move = len(named) > 1 or recount.keeps_total
    return [set(position.game.players) - named if is_a_move else named, set()]


def _balance(position: Position, before: Position, pinned: set[str]) -> None:
    """Keeps the total where it can, from the draw decks that the recount left open.

    A pile that grew or shrank most likely did so from its own deck. The rest falls to the biggest deck, which is
    never emptied by a guess.
    """
    spare = before.total - position.total
    free = [player for player in position.game.players if player not in pinned]
    for player in free:
        lost = before.held(player) - position.held(player)
        moved = max(0, min(spare, lost)) if spare > 0 else min(0, max(spare, lost, -position.draw[player]))
        position.draw[player] += moved
        spare -= moved
    for player in sorted(filter(position.holds_cards, free), key=position.draw.__getitem__, reverse=True):
        moved = max(spare, min(0, 1 - position.draw[player]))
        position.draw[player] += moved
        spare -= moved


def _announce(position: Position, recount: Recount) -> None:
    seen = Code.RECOUNT_SEEN if position.counted else Code.TABLE_SEEN
    why = Message(seen if recount.source == "seen" else Code.RECOUNT_TAPPED)
    counts = tuple((player, position.held(player)) for player in position.game.players)
    position.notice("recount", why, todo=Message(Code.NEW_COUNTS, counts=counts) if position.counted else None)


def _bring_back(position: Position) -> None:
    """Retracts the `out` of each player who turns out to hold cards."""
    for player in position.holders:
        if ruling := position.out.pop(player, None):
            position.outputs += (Retract(position.t, ruling),)
            position.notice("back_in", Message(Code.BACK_IN, player), player)


def _review_result(position: Position, result: Ruling) -> None:
    """Decides the end again with the new counts, and retracts the old result unless it comes out the same."""
    earlier, position.outputs, position.result = position.outputs, (), None
    if position.ended_on_count:
        ending.end_on_count(position, Code.RESULT_RECOUNTED)
    else:
        ending.settle(position)
        position.variant.follow_up(position)
    afresh: list[Output] = list(position.outputs)
    if afresh[-1:] == [replace(result, t=position.t)]:
        position.outputs, position.result = (*earlier, *afresh[:-1]), result
    else:
        position.outputs = (*earlier, Retract(position.t, result), *afresh)
