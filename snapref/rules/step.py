"""Judging one observation, and showing a position as a `State`."""

from collections.abc import Sequence
from math import inf

from snapref.rules import awards, claims, ending, picture_deck, turns
from snapref.rules.codes import Code, Message
from snapref.rules.lookahead import Lookahead
from snapref.rules.observations import Answer, Call, Event, Flip, Hover, Pack, Pause, Recount, Resume, Slap, Turnover
from snapref.rules.outputs import Output
from snapref.rules.position import Position
from snapref.rules.reactions import handicap_ms
from snapref.rules.recount import take_recount
from snapref.rules.state import State

IDLE_MS = 10_000
"""After this long with nothing happening, the referee says what it is waiting for (D5)."""


def step(position: Position, events: Sequence[Event | None], index: int, watermark: float = inf) -> tuple[Output, ...]:
    """Applies `events[index]` to the position, and returns the rulings and notices that it leads to.

    `events` is in order of time, with None for one that was cancelled, and is complete up to `watermark`, in ms. If a
    rule needs to look beyond that, this raises `TooSoonError`, and the position must not be used again.
    """
    event = events[index]
    if event is None:
        return ()
    position.outputs = ()
    _pass_time(position, event.ms)
    match event:
        case Pause():
            _pause(position, event)
        case Resume():
            _resume(position, event)
        case Recount():
            take_recount(position, event)
        case Pack():
            picture_deck.take_pack(position, event)
        case _ if not position.result:
            _play(position, event, Lookahead(events, index + 1, watermark, position.ends_at))
    position.variant.follow_up(position)
    turns.ask_for_turnovers(position)
    return position.outputs


def end_input(position: Position) -> tuple[Output, ...]:
    """Returns what follows when there are no more observations: the wait for an earned pile is over (T5)."""
    position.outputs = ()
    if (limit := position.wait_ends_at) is not None:
        position.move_to(max(limit, position.now))
        position.variant.end_wait(position)
    return position.outputs


def _play(position: Position, event: Event, ahead: Lookahead) -> None:
    match event:
        case Flip():
            turns.see_flip(position, event, ahead)
        case Call() | Slap():
            claims.take_claim(position, event, ahead)
        case Turnover():
            position.variant.see_turnover(position, event)
        case Answer():
            awards.take_answer(position, event)
        case Hover():
            position.variant.see_hover(position, event)


def next_deadline(position: Position) -> int | None:
    """Returns the time, in ms, at which the referee will speak even if nothing happens."""
    deadlines = [position.ends_at]
    if position.wait_ends_at is not None:
        deadlines.append(position.wait_ends_at + 1)
    elif position.idle_since is not None and not (position.pauses or position.result):
        deadlines.append(position.idle_since + IDLE_MS)
    return min((ms for ms in deadlines if ms is not None), default=None)


def _pass_time(position: Position, ms: int) -> None:
    """Moves the clock on, giving any reminder (D5), earned pile (T5) or time limit (E1) that falls on the way."""
    while (deadline := next_deadline(position)) is not None and deadline <= ms:
        time_is_up, wait_is_over = deadline == position.ends_at, deadline - 1 == position.wait_ends_at
        position.move_to(max(deadline - wait_is_over, position.now))
        if wait_is_over:
            position.variant.end_wait(position)
        elif time_is_up:
            ending.end_on_count(position, Code.TIME_UP)
        else:
            to_turn_over = position.variant.due_to_turn_over(position)
            position.notice("waiting", _waiting_for(position, position.turn, to_turn_over))
            position.idle_since = None
    position.move_to(ms)


def _pause(position: Position, pause: Pause) -> None:
    if not position.pauses:
        position.notice("paused", Message(Code.PAUSED))
    if pause.reason not in position.pauses:
        position.pauses += (pause.reason,)


def _resume(position: Position, resume: Resume) -> None:
    left = tuple(reason for reason in position.pauses if resume.reason not in (reason, None))
    if position.pauses and not left:
        position.notice("resumed", Message(Code.RESUMED))
        position.reaction_is_timed &= position.now == position.flipped_at
        position.idle_since = position.now
    position.pauses = left


def _waiting_for(position: Position, turn: str | None, to_turn_over: tuple[str, ...]) -> Message:
    if position.result:
        return Message(Code.GAME_IS_OVER)
    if position.pauses:
        return Message(Code.PAUSED)
    if position.asked_about:
        raced = position.asked_about.match.kind != "tribute"
        return Message(Code.WHO_WAS_FIRST if raced else Code.WHOSE_PILE, players=position.asking)
    if position.earned_by:
        return Message(Code.PILE_EARNED, position.earned_by)
    if turn and position.challenge:
        return Message(Code.PAY_TRIBUTE, turn, position.challenge.challenger, cards=position.challenge.owed)
    if to_turn_over:
        return Message(Code.TURN_OVER, to_turn_over[0])
    if turn:
        return Message(Code.PLAYER_TO_FLIP, turn)
    return Message(Code.ANYBODY_TO_FLIP if position.holders else Code.CLAIM_OR_REDEAL)


def describe(position: Position) -> State:
    """Returns an unchanging picture of the position, for code outside the rules."""
    game, variant, ends_at, left = position.game, position.variant, position.ends_at, position.time_left
    turn, to_turn_over = position.turn, variant.due_to_turn_over(position)
    return State(
        players=position.game.players,
        draw={player: position.known(cards) for player, cards in position.draw.items()},
        piles=dict(position.piles),
        pots=position.pots,
        centre=position.centre,
        under=position.under,
        turn=turn,
        players_in=position.players_in,
        last_chance=tuple(position.chances),
        ask=position.asking,
        matches=() if position.result else variant.matches(position),
        counted=variant.counted_rank(position),
        turn_over=to_turn_over,
        paused=position.pauses,
        started=position.started_at is not None,
        ends_at=None if ends_at is None else ends_at / 1000,
        seconds_left=None if left is None else max(0, left) / 1000,
        pictures=position.pictures,
        deck_size=position.total if position.pictures and position.counted else None,
        slap_picture=position.slap_picture,
        challenge=position.challenge,
        earned_by=position.earned_by,
        points=dict(position.points),
        handicap_ms={name: handicap_ms(position, name) for name in game.players} if game.most_handicap_ms else {},
        robot_claim=None if position.result else position.robot_claim,
        over=position.result is not None,
        winner=position.result.player if position.result else None,
        waiting_for=_waiting_for(position, turn, to_turn_over),
    )
