"""The rules say what to do with the cards as if nobody had touched them. This fits that to the table as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from snapref.arbiter.model.account import Account
from snapref.arbiter.model.relocation import locate
from snapref.rules import Code, Flip, Game, Line, Message, Notice, Retract, Ruling


def fitted(game: Game, lines: Sequence[Line], account: Account) -> list[Line]:
    """The lines, in which no ruling tells anybody to move cards that have been moved."""
    return [
        replace(line, todo=None) if isinstance(line, Ruling) and _is_too_late(game, line, account) else line
        for line in lines
    ]


def after_correction(game: Game, lines: Sequence[Line], before: Account, after: Account, t: float) -> list[Notice]:
    """What the players must move, now that a tap of theirs has led to these lines."""
    return [Notice(t, "move_cards", why=each) for each in dict.fromkeys(_to_move(game, lines, before, after))]


def _is_too_late(game: Game, ruling: Ruling, account: Account) -> bool:
    if ruling.kind not in ("win", "tie", "miscall") or (ruling.kind == "miscall" and not game.own_piles):
        return False  # Whether a penalty card has been paid cannot be seen.
    return _played_on(game, ruling, account) or _was_moved(ruling, account)


def _played_on(game: Game, ruling: Ruling, account: Account) -> bool:
    since = ruling.t + (game.longest_race_ms + 1) / 1000
    return any(isinstance(event, Flip) for _, event in account.ledger.history(since))


def _was_moved(ruling: Ruling, account: Account) -> bool:
    since = min(ruling.t, account.race.t) if account.race else ruling.t
    return any(each.kind in ("take", "pot") and each.t >= since for each in account.actions)


def _to_move(game: Game, lines: Sequence[Line], before: Account, after: Account) -> Iterator[Message]:
    withdrawn = [line.ruling for line in lines if isinstance(line, Retract)]
    given = [line for line in lines if isinstance(line, Ruling)]
    holder = next((heap.owner for heap in reversed(before.heaps) if heap.kind == "taken"), None)
    for win in (each for each in given if each.kind == "win" and each.player != holder and holder):
        if _was_moved(win, after) and not _played_on(game, win, after):
            yield Message(Code.HAND_OVER, holder, win.player, cards=win.cards)
    for heap in after.heaps if withdrawn else ():
        if heap.awaited:
            yield Message(Code.PUT_BACK, heap.owner)
        elif heap.kind == "loose" and heap.runs and locate(after, heap).kind == "pile":
            yield Message(Code.PUT_BACK_POT)
    for miscall in (each for each in withdrawn if each.kind == "miscall" and each.cards and not game.own_piles):
        if all((each.kind, each.t, each.player) != ("miscall", miscall.t, miscall.player) for each in given):
            yield Message(Code.PENALTY_BACK, miscall.player)
