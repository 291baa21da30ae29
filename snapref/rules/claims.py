"""What becomes of a call or a slap. Section R of docs/rules.md."""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from snapref.rules import awards
from snapref.rules.codes import ClaimKind, Code, Message
from snapref.rules.lookahead import WORD_MS, Lookahead
from snapref.rules.matches import Match, tidy_words
from snapref.rules.observations import Call, Claim, Event, Flip, Id, Pause, Recount, Slap
from snapref.rules.position import Position, Race
from snapref.rules.reactions import handicap_ms, note_reaction


def take_claim(position: Position, claim: Claim, ahead: Lookahead) -> None:
    """Judges a call or slap of the kind that claims in this game. Any other "snap" is kept for a slap to use (C2)."""
    if position.game.is_robot(claim.player):
        position.robot_claim = None
    if isinstance(claim, position.variant.claim_types):
        if position.in_race:
            note_reaction(position, claim)
        _judge(position, claim, ahead)
    elif isinstance(claim, Call) and _is_snap(claim) and not position.pauses:
        position.latest_snaps[claim.player] = claim


def judge_early_calls(position: Position, ahead: Lookahead) -> None:
    """Judges the calls that came just before the card that has now landed, as if they came with it (R6)."""
    calls, position.early_calls = position.early_calls, ()
    for place, call in enumerate(calls):
        _judge(position, call, ahead, calls[place + 1 :])


def _judge(position: Position, claim: Claim, ahead: Lookahead, also_now: Sequence[Call] = ()) -> None:
    """Tries R1 to R8 in order, and the first that applies decides. `also_now` holds the other early calls."""
    if _is_ignored(position, claim) or not _with_its_word(position, claim, ahead):
        return
    variant = position.variant
    standing = variant.matches(position)
    if match := variant.claimed_by(claim, standing):
        _run_race(position, claim, match, ahead, also_now)
    elif standing:
        position.notice("open", Message(Code.WRONG_WORDS), claim.player)
    elif variant.forgives_late_claims and position.now - position.covered_at <= position.rules.late_ms:
        position.notice("late", Message(Code.LATE), claim.player)
    elif _is_table_talk(position, claim):
        pass
    elif isinstance(claim, Call) and _flip_follows(position, ahead):
        position.early_calls += (claim,)
        position.early_until = position.now + position.rules.early_ms
    elif claim.player is None:
        position.notice("unsure", Message(Code.UNSURE_WHO))
    elif variant.may_fit_unseen(position, claim) or position.has_unread_card:
        position.notice("unsure", Message(Code.UNSURE_CARD), claim.player)
    else:
        awards.miscall(position, claim.player, _ids(position, [claim], ahead))


def _is_ignored(position: Position, claim: Claim) -> bool:
    """Whether play has not begun or is halted, the player is out, or the claim is a slower one in a race (R1, P1)."""
    not_begun = position.started_at is None and not position.game.mid_game
    halted = position.result or position.pauses or position.asking
    return bool(not_begun or halted or claim.player in position.out or position.in_race)


def _is_table_talk(position: Position, claim: Claim) -> bool:
    """Whether the claim is only arguing about a race or a miscall that has been ruled on (R5)."""
    race_ms, first = position.rules.race_ms, position.first_miscall_at
    own = position.miscalled_at.get(claim.player or "")
    return (
        position.table_talk
        or (first is not None and position.now - first > race_ms)
        or (own is not None and position.now - own <= race_ms)
    )


def _flip_follows(position: Position, ahead: Lookahead) -> bool:
    """Whether a card lands within `early_ms` (R6). Its player must hold cards, unless a recount may give them some."""
    recounted = False
    for event in ahead.until(position.now + position.rules.early_ms):
        recounted |= isinstance(event, Recount)
        if isinstance(event, Flip) and (recounted or position.holds_cards(event.player)):
            return True
    return False


def _is_snap(call: Call) -> bool:
    return tidy_words(call.words) in ("snap", "snap pot")


def _with_its_word(position: Position, claim: Claim, ahead: Lookahead) -> tuple[Claim, ...]:
    """Returns the claim, with its "snap" if the game needs one, or nothing if that is missing (C2)."""
    if not position.variant.slaps_need_the_word:
        return (claim,)
    later = (event for event in ahead.until(claim.ms + WORD_MS) if isinstance(event, Call) and _is_snap(event))
    for call in chain(position.latest_snaps.values(), later):
        if abs(call.ms - claim.ms) <= WORD_MS and (call.player == claim.player or None in (call.player, claim.player)):
            return (claim, call)
    return ()


def _ids(position: Position, claims: Sequence[Claim], ahead: Lookahead) -> tuple[Id, ...]:
    behind = (each for claim in claims for each in _with_its_word(position, claim, ahead))
    return tuple(dict.fromkeys(each.id for each in behind if each.id is not None))


def _run_race(position: Position, opener: Claim, match: Match, ahead: Lookahead, also_now: Sequence[Call]) -> None:
    """Rules on the race that this claim opens (R2). One known player wins, and an unknown one is asked about."""
    runners = [opener, *_rivals(position, opener, match, ahead, also_now)]
    level = _level(position, runners)
    first = _known_first(position, level) or level
    race = Race(match, _ids(position, runners, ahead), _reaction_ms(position, first[0], match))
    player = first[0].player
    head_start = handicap_ms(position, opener.player) - handicap_ms(position, player)
    uneven = len({handicap_ms(position, claim.player) for claim in first if claim.player}) > 1
    _open_race(position, opener, match)

    kind: ClaimKind = "call" if isinstance(opener, Call) else "slap"
    if not _is_one_player(first):
        _rule_level(position, race, {claim.player for claim in first}, kind, uneven)
    elif player is None:
        awards.ask(position, race, position.players_in, Message(Code.FIRST_UNKNOWN, match=match, claim=kind))
    elif first[0].tapped:
        awards.win(position, race, player, Message(Code.CHOSEN, player, match=match))
    elif position.game.is_robot(opener.player) and player != opener.player:
        awards.win(position, race, player, Message(Code.LEVEL_WITH_ROBOT, player, match=match))
    elif first != level:
        awards.win(position, race, player, Message(Code.LANDED_FIRST, player, match=match))
    elif opener.player in (player, None) or head_start <= 0:
        awards.win(position, race, player, Message(Code.FIRST, player, match=match, claim=kind))
    else:
        why = Message(Code.FIRST_BY_HEAD_START, player, opener.player, match=match, ms=head_start)
        awards.win(position, race, player, why)


def _open_race(position: Position, opener: Claim, match: Match) -> None:
    """Makes the claims that follow the slower ones of this race, and starts timing them."""
    flipper = position.variant.made_by(position, match)
    position.race_until = position.now + position.rules.race_ms + handicap_ms(position, opener.player)
    position.table_talk = position.raced_top = True
    position.race_flip_at, position.raced, position.robot_won = position.landed[flipper] if flipper else None, (), False
    note_reaction(position, opener)


def _rule_level(position: Position, race: Race, players: set[str | None], kind: ClaimKind, uneven: bool) -> None:
    named = tuple(player for player in position.game.players if player in players)
    code = Code.LEVEL_WITH_HEAD_START if uneven else Code.LEVEL
    why = Message(code, players=(*named, None) if None in players else named, match=race.match, claim=kind)
    position.variant.level(position, race, position.players_in if None in players else named, why)


def _rivals(
    position: Position, opener: Claim, match: Match, ahead: Lookahead, also_now: Sequence[Call]
) -> Iterator[Claim]:
    """Yields the claims by other players who are in, soon enough to matter, that fit the same match."""
    variant = position.variant
    standing = variant.matches(position)
    window = ahead.until(position.now + handicap_ms(position, opener.player) + position.rules.tie_ms)
    soon: Iterator[Event] = chain(also_now, takewhile(lambda event: not isinstance(event, Pause), window))
    for event in soon:
        if not isinstance(event, variant.claim_types) or event.player in position.out:
            continue
        another = event.player is None or event.player != opener.player
        if another and variant.claimed_by(event, standing) == match and _with_its_word(position, event, ahead):
            yield event


def _level(position: Position, runners: list[Claim]) -> list[Claim]:
    """Returns the claims within `tie_ms` of the first, once handicaps are added (H1). The robot loses a tie (B3)."""
    times = [max(claim.ms, position.now) + handicap_ms(position, claim.player) for claim in runners]
    latest = min(times) + position.rules.tie_ms
    level = [claim for claim, ms in zip(runners, times, strict=True) if ms <= latest]
    return [claim for claim in level if not position.game.is_robot(claim.player)] or level


def _known_first(position: Position, level: list[Claim]) -> list[Claim]:
    """Returns the slaps marked `bottom`, if they are one player's and no handicap sets the players apart (C3)."""
    marked: list[Claim] = [claim for claim in level if isinstance(claim, Slap) and claim.bottom]
    fair = len({handicap_ms(position, claim.player) for claim in level}) == 1
    return marked if marked and fair and _is_one_player(marked) else []


def _is_one_player(claims: list[Claim]) -> bool:
    """Each claim by an unknown player counts as another player."""
    player = claims[0].player
    return len(claims) == 1 or (player is not None and all(claim.player == player for claim in claims))


def _reaction_ms(position: Position, claim: Claim, match: Match) -> int | None:
    """Returns the time from the flip to the claim. There is none if the claim came first, or was not truly timed."""
    flipper = position.variant.made_by(position, match)
    if flipper is None or claim.tapped or not position.reaction_is_timed:
        return None
    reaction = claim.ms - position.stopped_ms - position.landed[flipper]
    return reaction if reaction > 0 else None
