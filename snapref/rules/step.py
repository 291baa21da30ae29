"""Judging one observation, and showing a position as a `State`."""

from collections.abc import Sequence
from math import inf

from snapref.rules import awards, claims, ending, matches, reasons, turns
from snapref.rules.lookahead import Lookahead
from snapref.rules.observations import Answer, Call, Event, Flip, Hover, Pause, Recount, Resume, Slap, Turnover
from snapref.rules.outputs import Output
from snapref.rules.position import Position
from snapref.rules.recount import take_recount
from snapref.rules.state import State

IDLE_MS = 10_000
"""D5. After this long with nothing happening, the referee says what it is waiting for."""


def step(position: Position, events: Sequence[Event | None], index: int, watermark: float = inf) -> tuple[Output, ...]:
    """Judges `events[index]`. If it raises `TooSoonError`, the position is spoilt."""
    event = events[index]
    if event is None:
        return ()
    position.said = ()
    _pass_time(position, event.ms)
    match event:
        case Pause():
            _pause(position, event)
        case Resume():
            _resume(position, event)
        case Recount():
            take_recount(position, event)
        case _ if not position.result:
            _play(position, event, Lookahead(events, index + 1, watermark, position.ends_at))
    if position.game.own_piles:
        turns.ask_for_turnovers(position)
    return position.said


def _play(position: Position, event: Event, ahead: Lookahead) -> None:
    match event:
        case Flip():
            turns.see_flip(position, event, ahead)
        case Call():
            claims.hear_call(position, event, ahead)
        case Slap():
            claims.see_slap(position, event, ahead)
        case Turnover():
            turns.see_turnover(position, event)
        case Answer():
            awards.take_answer(position, event)
        case Hover() if not (position.game.own_piles or position.pauses or position.in_race):
            position.notice("hover", reasons.hover(event.player), event.player)


def next_deadline(position: Position) -> int | None:
    """When the mere passing of time next makes the referee speak."""
    return min((ms for ms in (position.ends_at, _idle_at(position)) if ms is not None), default=None)


def _idle_at(position: Position) -> int | None:
    return None if position.idle_since is None or position.pauses or position.result else position.idle_since + IDLE_MS


def _pass_time(position: Position, ms: int) -> None:
    """D5, E1."""
    while (deadline := next_deadline(position)) is not None and deadline <= ms:
        time_is_up = deadline == position.ends_at
        position.move_to(max(deadline, position.now))
        if time_is_up:
            ending.end_on_count(position, reasons.TIME_UP)
        else:
            position.notice("waiting", _waiting_for(position))
            position.idle_since = None
    position.move_to(ms)


def _pause(position: Position, pause: Pause) -> None:
    """P1."""
    if not position.pauses:
        position.notice("paused", reasons.PAUSED)
    if pause.reason not in position.pauses:
        position.pauses += (pause.reason,)


def _resume(position: Position, resume: Resume) -> None:
    left = tuple(reason for reason in position.pauses if resume.reason not in (reason, None))
    if position.pauses and not left:
        position.notice("resumed", reasons.PLAY_ON)
        position.idle_since = position.now
    position.pauses = left


def _waiting_for(position: Position) -> str:
    return reasons.waiting_for(position, turns.due_to_turn_over(position))


def describe(position: Position) -> State:
    ends_at, left = position.ends_at, position.time_left
    return State(
        players=position.game.players,
        draw={player: position.known(cards) for player, cards in position.draw.items()},
        piles=dict(position.piles),
        pots=position.pots,
        centre=position.centre,
        under=position.under,
        turn=position.turn,
        players_in=position.players_in,
        last_chance=tuple(position.chances),
        ask=position.asking,
        matches=() if position.result else matches.standing(position),
        counted=matches.counted_rank(position),
        turn_over=turns.due_to_turn_over(position),
        paused=position.pauses,
        started=position.started_at is not None,
        ends_at=None if ends_at is None else ends_at / 1000,
        seconds_left=None if left is None else max(0, left) / 1000,
        over=position.result is not None,
        winner=position.result.player if position.result else None,
        waiting_for=_waiting_for(position),
    )
