"""How sure the accounts must be of a ruling, and what is logged instead when they are not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from snapref.arbiter.model.account import Account
from snapref.arbiter.model.ledger import Ledger, Verdict, is_inferred
from snapref.rules import Answer, Call, Slap
from snapref.rules.recount import recount_to

SURE_RULING = 0.9
"""The probability from which a win, a tie or a question is given."""
SURE_PENALTY = 0.96
"""The same for a miscall, and for what ends a player's game. Below it, a claim is logged with no player."""
SURE_CLAIM = 0.8
"""A slap that would cost a card, and is less likely than this to be a slap at all, is not logged."""
REVIEW_S = 2.5
"""How long the accounts get to agree on a ruling: time for a hand to lift and show the card under it."""
SAME_MOMENT_S = 0.3
"""Two accounts date one event no further apart than this."""
CONSEQUENCES = ("out", "redeal", "game_over")
"""The rulings that rest on the counts, which no waiting makes surer."""

Accounts = Sequence[tuple[float, Account]]
"""Each with its probability, the likeliest first."""


def is_sure(accounts: Iterable[tuple[float, Account]], verdict: Verdict, t: float) -> bool:
    """Whether enough of the accounts come to this verdict, at about this time or later."""
    agreeing = [
        (probability, account)
        for probability, account in accounts
        if any(verdict in ledger.verdicts for ledger, _ in account.ledger.history(t - SAME_MOMENT_S))
    ]
    penalises = verdict.kind in ("miscall", *CONSEQUENCES) and not (agreeing and _owned_up(agreeing[0][1], t))
    return sum(probability for probability, _ in agreeing) >= (SURE_PENALTY if penalises else SURE_RULING)


def is_agreed(accounts: Accounts, t: float) -> bool:
    """Whether the likeliest account has a ruling at this time, of which the accounts are sure."""
    verdicts = [verdict for _, verdict in _verdicts_at(accounts[0][1], t)]
    return bool(verdicts) and all(is_sure(accounts, verdict, t) for verdict in verdicts)


def answered_at(accounts: Accounts, now: float) -> set[float]:
    """The times at which any account has lately seen a question answered."""
    events = (event for _, account in accounts for _, event in account.ledger.history(now - 4 * REVIEW_S))
    return {event.t for event in events if isinstance(event, Answer) and is_inferred(event)}


def without_doubtful(accounts: Accounts, t: float) -> list[Account]:
    """The accounts once none of them penalises on doubt at this time, and the best asks where it is unsure who won."""
    leading = [verdict for _, verdict in _verdicts_at(accounts[0][1], t)]
    revised = []
    for _, account in accounts:
        for ledger, verdict in list(_verdicts_at(account, t)):
            answered = isinstance(ledger.event, Answer)
            penalises = verdict.kind == "miscall" and not _owned_up(account, t)
            matters = answered or penalises or (verdict.kind == "win" and verdict in leading)
            if matters and not is_sure(accounts, verdict, t):
                account = _unanswered(account, ledger) if answered else _withheld(accounts, account, verdict, t)
        revised.append(account)
    return revised


def _owned_up(account: Account, since: float) -> bool:
    """Whether a player has since made a pot that no ruling had asked for, and so has taken the penalty freely."""
    return any(each.kind == "pot" and each.t > since for each in account.actions)


def _verdicts_at(account: Account, t: float) -> Iterator[tuple[Ledger, Verdict]]:
    for ledger, event in account.ledger.history(t - SAME_MOMENT_S):
        if is_inferred(event) and event.t <= t + SAME_MOMENT_S:
            yield from ((ledger, verdict) for verdict in ledger.verdicts if verdict.kind not in CONSEQUENCES)


def _claim_of(account: Account, verdict: Verdict, t: float) -> Call | Slap | None:
    events = (event for _, event in account.ledger.history(t - 2 * SAME_MOMENT_S))
    return next((each for each in events if each.id == verdict.claim and isinstance(each, Call | Slap)), None)


def _withheld(accounts: Accounts, account: Account, verdict: Verdict, t: float) -> Account:
    """The claim names nobody, so that it costs nothing or is asked about. One that may be no claim at all goes."""
    claim, race = _claim_of(account, verdict, t), account.race
    if claim is None or account.ledger.as_corrected(claim) != claim:  # the players have had their say
        return account
    made = sum(probability for probability, other in accounts if _claim_of(other, verdict, t))
    by_robot = claim.player not in (*account.state.players, None)
    if by_robot or (verdict.kind == "miscall" and made < SURE_CLAIM):
        return replace(account, ledger=account.ledger.edit([claim], []), race=None)
    unnamed = replace(claim, player=None)
    if race:
        race = race._replace(claims=tuple(unnamed if each == claim else each for each in race.claims))
    return replace(account, ledger=account.ledger.edit([claim], [unnamed]), race=race)


def _unanswered(account: Account, answered: Ledger) -> Account:
    """The cards are counted where they probably went, but nobody is said to have won them."""
    answer = answered.event
    if answer is None or answered.parent is None or account.ledger.as_corrected(answer) != answer:
        return account
    recount = replace(recount_to(answered.parent.state, answered.state, answer.t), id=f"{answer.id} recounted")
    return replace(account, ledger=account.ledger.edit([answer], [recount]))
