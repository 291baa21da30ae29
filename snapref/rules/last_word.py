"""The players have the last word. Each function makes the observation that says it, for the caller to log.

Corrections name observations by id, so these give None for a ruling that rests on no observation with one.
"""

from collections.abc import Iterator

from snapref.rules.observations import Answer, Call, Correction, Flip, Id, Recount, Slap, to_ms
from snapref.rules.outputs import Ruling
from snapref.rules.referee import Referee


def undo(referee: Referee, ruling: Ruling, t: float) -> Correction | None:
    """Cancels the claims behind a ruling, and the slower ones and the arguing that would take their place.

    Undoing an answer opens its `ask` again. Undoing an `out` or the end undoes the ruling that caused it.
    """
    if not ruling.claims:
        return None
    if answers := _answers(referee, ruling):
        return Correction(t, _unique(*answers, *_idle_after(referee, ruling, (Answer,))), cancel=True)
    return Correction(t, _unique(*ruling.claims, *_idle_after(referee, ruling, (Call, Slap, Answer))), cancel=True)


def give(referee: Referee, ruling: Ruling, player: str, t: float) -> Correction | None:
    """Says that it was this player who won the race, or who made the miscall."""
    if not ruling.claims:
        return None
    if answers := _answers(referee, ruling):
        return Correction(t, answers, player=player)
    taken = _spoken_for(referee, ruling)
    race = [claim for claim in referee.race(ruling) if claim.id not in taken]
    if ruling.kind == "miscall":
        also = [claim.id for claim in race if claim.player == ruling.player]
    else:
        # With a handicap, this player's window may reach claims that the winner's did not.
        also = [claim.id for claim in race if referee.game.handicap_ms(player)]
    return Correction(t, _unique(*ruling.claims, *also), player=player)


def taken_by(referee: Referee, ruling: Ruling, player: str, t: float) -> Recount | None:
    """Says that the ruling stands, but that another player picked up the cards that it awarded."""
    if ruling.kind != "win" or ruling.player is None or ruling.player == player:
        return None
    flipped_since = any(
        isinstance(event, Flip) and event.ms > _race_end(referee, ruling) for event in referee.since(ruling.t)
    )
    turn = None if referee.game.own_piles or flipped_since else player
    draw = referee.preview().state.draw
    had, has = draw[ruling.player], draw[player]
    if had is None or has is None:
        return Recount(t, turn=turn, source="seen")
    moved = min(ruling.cards or 0, had)
    return Recount(t, draw={ruling.player: had - moved, player: has + moved}, turn=turn, source="seen")


def _unique(*ids: Id | None) -> tuple[Id, ...]:
    return tuple(dict.fromkeys(each for each in ids if each is not None))


def _answers(referee: Referee, ruling: Ruling) -> tuple[Id, ...]:
    return _unique(*(event.id for event in referee.named(ruling.claims) if isinstance(event, Answer)))


def _race_end(referee: Referee, ruling: Ruling) -> int:
    game = referee.game
    waited = max(map(game.handicap_ms, game.players))
    return to_ms(ruling.t) + (0 if _answers(referee, ruling) else game.rules.race_ms + waited)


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
