"""Overruling the referee. Each function builds the observation that does it, for the caller to log.

Each returns None when there is nothing to change: the ruling no longer stands, or rests on no observation with an id.
"""

from collections.abc import Iterator
from dataclasses import replace

from snapref.rules.observations import Answer, Call, Correction, Flip, Id, Recount, Slap, Source, to_ms
from snapref.rules.outputs import Ruling
from snapref.rules.referee import Referee


def undo(referee: Referee, ruling: Ruling, t: float) -> Correction | None:
    """Cancels the claims behind a ruling, and the slower ones and the arguing that would take their place.

    Undoing an answer opens its `ask` again. Undoing an `out` or the end undoes the ruling that caused it.
    Undoing a pile that was earned with no race cancels the last flip, so that card is still owed.
    """
    ruling = _as_it_stands(referee, ruling)
    if ruling.flips:
        return Correction(t, ruling.flips[-1:], cancel=True)
    if not ruling.claims:
        return None
    if answers := _answers(referee, ruling):
        return Correction(t, _unique(*answers, *_idle_after(referee, ruling, (Answer,))), cancel=True)
    return Correction(t, _unique(*ruling.claims, *_idle_after(referee, ruling, (Call, Slap, Answer))), cancel=True)


def give(referee: Referee, ruling: Ruling, player: str, t: float) -> Correction | None:
    """Says that it was this player who won the race, who made the miscall, or whose card earned the pile."""
    ruling = _as_it_stands(referee, ruling)
    if ruling.flips:
        return Correction(t, ruling.flips[:1], player=player)
    if not ruling.claims:
        return None
    if answers := _answers(referee, ruling):
        return Correction(t, answers, player=player)
    taken = _spoken_for(referee, ruling)
    race = [claim for claim in referee.race(ruling) if claim.id not in taken]
    if ruling.kind == "miscall":
        also = [claim.id for claim in race if claim.player == ruling.player]
    else:
        level_until = (
            to_ms(ruling.t)
            + referee.game.rules.tie_ms
            + (referee.game.most_handicap_ms if referee.game.rules.auto_handicap else referee.game.handicap_ms(player))
        )
        also = [claim.id for claim in race if claim.ms <= level_until]
    return Correction(t, _unique(*ruling.claims, *also), player=player)


def taken_by(referee: Referee, ruling: Ruling, player: str, t: float, source: Source = "seen") -> Recount | None:
    """Says that the ruling stands, but that another player picked up the cards that it awarded."""
    if referee.game.is_robot(player) or referee.game.is_robot(ruling.player):
        return None
    if ruling.kind != "win" or ruling.player is None or ruling.player == player or ruling not in referee.rulings:
        return None
    flipped_since = any(
        isinstance(event, Flip) and event.ms > _race_end(referee, ruling) for event in referee.since(ruling.t)
    )
    turn = player if referee.game.variant_rules.winner_leads and not flipped_since else None
    draw = referee.preview().state.draw
    had, has = draw[ruling.player], draw[player]
    if had is None or has is None:
        return Recount(t, turn=turn, source=source)
    moved = min(ruling.cards or 0, had)
    return Recount(t, draw={ruling.player: had - moved, player: has + moved}, turn=turn, source=source)


def _as_it_stands(referee: Referee, ruling: Ruling) -> Ruling:
    """With the claims that are behind it now, as a late one may have joined them; with none if it was retracted."""
    return next((each for each in referee.rulings if each == ruling), replace(ruling, claims=(), flips=()))


def _unique(*ids: Id | None) -> tuple[Id, ...]:
    return tuple(dict.fromkeys(each for each in ids if each is not None))


def _answers(referee: Referee, ruling: Ruling) -> tuple[Id, ...]:
    return _unique(*(event.id for event in referee.named(ruling.claims) if isinstance(event, Answer)))


def _race_end(referee: Referee, ruling: Ruling) -> int:
    return to_ms(ruling.t) + (0 if _answers(referee, ruling) else referee.game.longest_race_ms)


def _spoken_for(referee: Referee, ruling: Ruling) -> set[Id]:
    """The claims behind the rulings of other races and miscalls."""
    own = set(ruling.claims)
    return {each for other in referee.rulings if own.isdisjoint(other.claims) for each in other.claims}


def _idle_after(referee: Referee, ruling: Ruling, kinds: tuple[type, ...]) -> Iterator[Id | None]:
    """Observations that came to nothing between the ruling and the next flip after its race."""
    taken, end = _spoken_for(referee, ruling), _race_end(referee, ruling)
    start = ruling.t if Call not in kinds else min([ruling.t, *(event.t for event in referee.named(ruling.claims))])
    for event in referee.since(start):
        if isinstance(event, Flip) and event.ms > end:
            return
        if isinstance(event, kinds) and event.id not in taken:
            yield event.id
