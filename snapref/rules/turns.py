"""Flips (D3, D4, R9) and turnovers (O7)."""

from snapref.rules import claims, ending, matches, reasons
from snapref.rules.lookahead import Lookahead
from snapref.rules.observations import Flip, Turnover
from snapref.rules.position import Position

MISSED_MATCH_MS = 2000
"""L2. A match that stood this long was a fair last chance."""
DRY_ROUNDS = 3
"""O10. Decks' worth of flips with no match, after which the game ends."""


def see_flip(position: Position, flip: Flip, ahead: Lookahead) -> None:
    own_piles, player = position.game.own_piles, flip.player
    if position.in_race and not own_piles:
        return  # R9: it lands on hands
    if not own_piles and not position.holders:
        ending.redeal(position)
    if not position.holds_cards(player):
        position.notice("no_cards", reasons.no_cards(player), player)
        return
    if position.turn not in (player, None):
        position.notice("out_of_turn", reasons.out_of_turn(player, position.turn), player)
    if not position.in_race:
        position.close_ask()
        position.table_talk, position.first_miscall_at = False, None
    if position.started_at is None:
        position.started_at = position.clock

    if own_piles:
        _flip_on_own_pile(position, flip)
        claims.judge_early_calls(position, ahead)
    else:
        _flip_on_centre(position, flip)


def see_turnover(position: Position, turnover: Turnover) -> None:
    player = turnover.player
    if not position.game.own_piles or position.asking or not position.holds_cards(player):
        return
    if position.rules.turn_over == "on_turn" and position.piles[player] and position.turn != player:
        position.notice("early_turnover", reasons.early_turnover(player), player)
    _cover(position)
    position.idle_since = position.now
    ending.settle(position, _turn_over(position, player))


def due_to_turn_over(position: Position) -> tuple[str, ...]:
    """O7. Never while a match stands."""
    if position.game.mid_game or position.result or position.asking:
        return ()
    spent = [player for player, pile in position.piles.items() if pile and not position.draw[player]]
    due = tuple(player for player in spent if position.rules.turn_over == "at_once" or player == position.turn)
    return () if due and matches.standing(position) else due


def ask_for_turnovers(position: Position) -> None:
    due = due_to_turn_over(position)
    for player in due:
        if player not in position.asked_to_turn:
            position.notice("turn_over", reasons.turn_over(player), player)
    position.asked_to_turn = due


def _flip_on_own_pile(position: Position, flip: Flip) -> None:
    _cover(position)
    implies_turnover = position.draw[flip.player] == 0 and not position.game.mid_game
    lost = _turn_over(position, flip.player) if implies_turnover else {}
    _play(position, flip.player)
    position.piles[flip.player] += (flip.card,)
    ending.settle(position, lost)
    if not position.result:
        _count_dry_flips(position)


def _flip_on_centre(position: Position, flip: Flip) -> None:
    flipper = position.last_flipper
    missed = _cover(position) and flipper and position.clock - position.landed[flipper] >= MISSED_MATCH_MS
    _play(position, flip.player)
    position.centre += (flip.card,)
    position.raced_top = False
    if position.count is not None:
        position.count += 1
    ending.settle(position, dict.fromkeys(position.chances if missed else (), reasons.OUT_BY_MISSING))


def _play(position: Position, player: str) -> None:
    position.draw[player] -= 1
    position.mark_newest(player)
    position.leader = position.game.clockwise_after(player)[0]
    position.idle_since = position.now


def _cover(position: Position) -> bool:
    """R4. Notes whether a match stood just before the table changed."""
    stood = bool(matches.standing(position))
    if stood:
        position.covered_at = position.now
    return stood


def _turn_over(position: Position, player: str) -> dict[str, str]:
    """O7. Returns those whose chance it ends, as the last holder's turnover does (O9)."""
    position.draw[player] += len(position.lift_pile(player))
    return dict.fromkeys(position.chances if position.holders == [player] else (), reasons.OUT_BY_TURNOVER)


def _count_dry_flips(position: Position) -> None:
    """O10."""
    position.dry_flips = 0 if matches.standing(position) else position.dry_flips + 1
    rounds, part = divmod(position.dry_flips, position.game.deck)
    if rounds == DRY_ROUNDS and not position.game.mid_game:
        ending.end_on_count(position, reasons.GOING_ROUND)
    elif rounds and not part:
        position.notice("shuffle", reasons.SHUFFLE)
