"""P2. Taking the table's word for where the cards are."""

from dataclasses import replace

from snapref.rules import ending, reasons
from snapref.rules.cards import Pile
from snapref.rules.observations import Recount
from snapref.rules.outputs import Output, Retract, Ruling
from snapref.rules.position import Position


def take_recount(position: Position, recount: Recount) -> None:
    before = position.copy()
    if position.game.own_piles:
        _lay_piles(position, recount)
    elif recount.centre is not None:
        _lay_centre(position, recount.centre)
    _set_counts(position, recount)
    if not position.game.mid_game:
        _balance(position, before, pinned={*recount.draw, *recount.cards})
    if _claimed_cards_moved(position, before):
        position.close_ask()
    position.leader = recount.turn or position.leader
    position.idle_since = position.now
    position.notice("recount", reasons.recounted(position, recount.source))
    _bring_back(position)
    if position.result:
        _review_result(position, position.result)
    else:
        ending.settle(position)


def _lay_piles(position: Position, recount: Recount) -> None:
    for player in position.game.players:
        pile = tuple(recount.piles.get(player, position.piles[player]))
        if pile and (pile[-1:] != position.piles[player][-1:] or player not in position.landed):
            position.mark_newest(player)
        position.piles[player] = pile
    if recount.pots is not None:
        position.pots = tuple(tuple(pot) for pot in recount.pots if pot)


def _lay_centre(position: Position, centre: Pile) -> None:
    grown = len(centre) - len(position.centre) - position.under
    if centre[-1:] != position.centre[-1:]:
        position.raced_top = False
        if position.last_flipper:
            position.mark_newest(position.last_flipper)
        if position.count is not None:
            position.count = max(0, position.count + grown) if centre else 0
    position.centre, position.under = tuple(centre), 0


def _set_counts(position: Position, recount: Recount) -> None:
    for player, cards in recount.cards.items():
        pile = position.piles[player]
        position.piles[player] = pile[max(0, len(pile) - cards) :]
        position.draw[player] = cards - len(position.piles[player])
    position.draw.update(recount.draw)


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


def _claimed_cards_moved(position: Position, before: Position) -> bool:
    if position.asked_about is None:
        return False
    if not position.game.own_piles:
        return not position.centre
    match = position.asked_about.match
    pots_changed = match.pot is not None and len(position.pots) != len(before.pots)
    return pots_changed or not all(position.piles[player] for player in match.players)


def _bring_back(position: Position) -> None:
    for player in position.holders:
        if ruling := position.out.pop(player, None):
            position.said += (Retract(position.t, ruling),)
            position.notice("back_in", reasons.back_in(player), player)


def _review_result(position: Position, result: Ruling) -> None:
    """The game goes on, or has another winner, or its result stands."""
    earlier, position.said, position.result = position.said, (), None
    if position.ended_on_count:
        ending.end_on_count(position, reasons.COUNTED_AGAIN)
    else:
        ending.settle(position)
    afresh: list[Output] = list(position.said)
    if afresh[-1:] == [replace(result, t=position.t)]:
        position.said, position.result = (*earlier, *afresh[:-1]), result
    else:
        position.said = (*earlier, Retract(position.t, result), *afresh)
