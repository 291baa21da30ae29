"""R. Claims and races: what becomes of a call or a slap."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from snapref.rules import awards, matches, reasons
from snapref.rules.lookahead import WORD_MS, Lookahead
from snapref.rules.observations import Call, Claim, Event, Flip, Id, Pause, Recount, Slap
from snapref.rules.position import Position, Race
from snapref.rules.state import Match


def hear_call(position: Position, call: Call, ahead: Lookahead) -> None:
    if position.game.own_piles:
        _judge(position, call, ahead)
    elif _is_the_word(call) and not position.pauses:
        position.last_word[call.player] = call


def see_slap(position: Position, slap: Slap, ahead: Lookahead) -> None:
    if not position.game.own_piles:
        _judge(position, slap, ahead)


def judge_early_calls(position: Position, ahead: Lookahead) -> None:
    """R6. Just after the flip that they saw in the air, and at its time."""
    calls, position.early_calls = position.early_calls, ()
    for place, call in enumerate(calls):
        _judge(position, call, ahead, calls[place + 1 :])


def _judge(position: Position, claim: Claim, ahead: Lookahead, also_now: Sequence[Call] = ()) -> None:
    """R1 to R8: the first that applies decides."""
    if _is_ignored(position, claim) or not _evidence(position, claim, ahead):
        return
    standing = matches.standing(position)
    if match := _fit(position, claim, standing):
        _run_race(position, claim, match, ahead, also_now)
    elif standing:
        position.notice("open", reasons.WRONG_WORDS, claim.player)
    elif position.game.game == "snap" and position.now - position.covered_at <= position.rules.late_ms:
        position.notice("late", reasons.LATE, claim.player)
    elif _is_table_talk(position, claim):
        pass
    elif isinstance(claim, Call) and _flip_follows(position, ahead):
        position.early_calls += (claim,)
        position.early_until = position.now + position.rules.early_ms
    elif claim.player is None:
        position.notice("unsure", reasons.UNSURE_WHO)
    elif _is_in_doubt(position, claim):
        position.notice("unsure", reasons.UNSURE_CARD, claim.player)
    else:
        awards.miscall(position, claim.player, _ids(position, [claim], ahead))


def _is_ignored(position: Position, claim: Claim) -> bool:
    """R1, and P1."""
    not_begun = position.started_at is None and not position.game.mid_game
    halted = position.result or position.pauses or position.asking
    return bool(not_begun or halted or claim.player in position.out or position.in_race)


def _fit(position: Position, claim: Claim, standing: tuple[Match, ...]) -> Match | None:
    if isinstance(claim, Call):
        return matches.fitted_by(claim.words, standing, position.game)
    return standing[0] if standing else None


def _is_table_talk(position: Position, claim: Claim) -> bool:
    """R5."""
    race_ms, first, own = (
        position.rules.race_ms,
        position.first_miscall_at,
        position.miscalled_at.get(claim.player or ""),
    )
    return (
        position.table_talk
        or (first is not None and position.now - first > race_ms)
        or (own is not None and position.now - own <= race_ms)
    )


def _flip_follows(position: Position, ahead: Lookahead) -> bool:
    """R6. A flip that D4 ignores is none, but a recount before it may make it count."""
    recounted = False
    for event in ahead.until(position.now + position.rules.early_ms):
        recounted |= isinstance(event, Recount)
        if isinstance(event, Flip) and (recounted or position.holds_cards(event.player)):
            return True
    return False


def _is_in_doubt(position: Position, claim: Claim) -> bool:
    """R7. A game joined midway may also have a count or a pot that the referee never saw begin."""
    game = position.game
    if isinstance(claim, Call):
        unseen = game.mid_game and matches.tidy_words(claim.words) == "snap pot"
    else:
        unseen = not position.centre or (game.game == "slapjack" and game.rules.counting and position.count is None)
    return unseen or matches.is_unread(position)


def _is_the_word(call: Call) -> bool:
    return matches.tidy_words(call.words) in ("snap", "snap pot")


def _evidence(position: Position, claim: Claim, ahead: Lookahead) -> tuple[Claim, ...]:
    """C2. The claim, with its word if it needs one; nothing if that is missing."""
    if not position.game.slaps_need_the_word:
        return (claim,)
    later = (event for event in ahead.until(claim.ms + WORD_MS) if isinstance(event, Call) and _is_the_word(event))
    for call in chain(position.last_word.values(), later):
        if abs(call.ms - claim.ms) <= WORD_MS and (call.player == claim.player or None in (call.player, claim.player)):
            return (claim, call)
    return ()


def _ids(position: Position, claims: Sequence[Claim], ahead: Lookahead) -> tuple[Id, ...]:
    behind = (each for claim in claims for each in _evidence(position, claim, ahead))
    return tuple(dict.fromkeys(each.id for each in behind if each.id is not None))


def _run_race(position: Position, opener: Claim, match: Match, ahead: Lookahead, also_now: Sequence[Call]) -> None:
    """R2. Alone and known wins, alone and unknown is asked about, and level goes by O4 or C3."""
    runners = [opener, *_rivals(position, opener, match, ahead, also_now)]
    level = _level(position, runners)
    first = _at_the_bottom(position, level) or level
    race = Race(match, _ids(position, runners, ahead), _reaction_ms(position, first[0], match))
    position.race_until = position.now + position.rules.race_ms + position.game.handicap_ms(opener.player)
    position.table_talk = position.raced_top = True

    names = [claim.player for claim in first]
    if not _is_one_player(first):
        awards.level(position, race, names)
    elif names[0] is None:
        awards.ask(position, race, position.players_in, reasons.ask_who(position.game, match))
    elif first != level:
        awards.win(position, race, names[0], reasons.won_underneath(position.game, match, names[0]))
    else:
        waited = opener.player if opener.player != names[0] else None
        awards.win(position, race, names[0], reasons.won(position.game, match, names[0], waited))


def _rivals(
    position: Position, opener: Claim, match: Match, ahead: Lookahead, also_now: Sequence[Call]
) -> Iterator[Claim]:
    """Claims by others who are in, soon enough to matter, that fit the same match on the table as it stands."""
    standing = matches.standing(position)
    window = ahead.until(position.now + position.game.handicap_ms(opener.player) + position.rules.tie_ms)
    soon: Iterator[Event] = chain(also_now, takewhile(lambda event: not isinstance(event, Pause), window))
    for event in soon:
        if not isinstance(event, Call | Slap) or type(event) is not type(opener) or event.player in position.out:
            continue
        another = event.player is None or event.player != opener.player
        if another and _fit(position, event, standing) == match and _evidence(position, event, ahead):
            yield event


def _level(position: Position, runners: list[Claim]) -> list[Claim]:
    """Those within `tie_ms` of the first, once handicaps are added (H1)."""
    times = [max(claim.ms, position.now) + position.game.handicap_ms(claim.player) for claim in runners]
    latest = min(times) + position.rules.tie_ms
    return [claim for claim, ms in zip(runners, times, strict=True) if ms <= latest]


def _at_the_bottom(position: Position, level: list[Claim]) -> list[Claim]:
    """C3. The one hand that is marked as on the card. Between unequal handicaps that proves nothing."""
    marked: list[Claim] = [claim for claim in level if isinstance(claim, Slap) and claim.bottom]
    fair = len({position.game.handicap_ms(claim.player) for claim in level}) == 1
    return marked if marked and fair and _is_one_player(marked) else []


def _is_one_player(claims: list[Claim]) -> bool:
    """Each claim by an unknown player counts as another player."""
    player = claims[0].player
    return len(claims) == 1 or (player is not None and all(claim.player == player for claim in claims))


def _reaction_ms(position: Position, claim: Claim, match: Match) -> int | None:
    """None for a call that beat the card to the table, and for a match that no flip made."""
    flipper = next(iter(match.players), None) if position.game.own_piles else position.last_flipper
    if flipper is None:
        return None
    reaction = claim.ms - position.stopped_ms - position.landed[flipper]
    return reaction if reaction > 0 else None
