"""How sure the accounts must be of a ruling, and what is logged instead when they are not."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from snapref.arbiter.model.account import Account
from snapref.arbiter.model.ledger import Verdict
from snapref.rules import Call, Id, Slap

SURE_RULING = 0.8
"""The probability from which a ruling is given."""
SURE_PENALTY = 0.95
"""The same for a miscall. Below it, the claim is logged with no player and so costs nothing."""
SURE_CLAIM = 0.9
"""A slap that would cost a card, and is less likely than this to be a slap at all, is not logged."""
REVIEW_S = 2.5
"""How long the accounts get to agree on a claim: time for a hand to lift and show the card under it."""
SAME_MOMENT_S = 0.3
"""Two accounts date one event no further apart than this."""


def needed_for(verdict: Verdict) -> float:
    """The probability that a verdict needs."""
    return SURE_PENALTY if verdict.kind == "miscall" else SURE_RULING


def support(accounts: Iterable[tuple[float, Account]], verdict: Verdict, t: float) -> float:
    """The total probability of the accounts that come to this verdict, at about this time or later."""
    return sum(
        probability
        for probability, account in accounts
        if any(verdict in ledger.verdicts for ledger, _ in account.ledger.history(t - SAME_MOMENT_S))
    )


def reviewed(accounts: Sequence[tuple[float, Account]], t: float, claim: Id) -> list[Account]:
    """The accounts once none of them penalises a claim on doubt, and the best asks where it is unsure who won."""
    found = [_claim_in(account, t, claim) for _, account in accounts]
    made = sum(probability for (probability, _), (event, _) in zip(accounts, found, strict=True) if event)
    revised = []
    for (_, account), (event, verdict) in zip(accounts, found, strict=True):
        matters = verdict and (verdict.kind == "miscall" or (verdict.kind == "win" and verdict == found[0][1]))
        if event and verdict and matters and support(accounts, verdict, t) < needed_for(verdict):
            account = _withheld(account, event, drop=verdict.kind == "miscall" and made < SURE_CLAIM)
        revised.append(account)
    return revised


def _claim_in(account: Account, t: float, claim: Id) -> tuple[Call | Slap | None, Verdict | None]:
    event = verdict = None
    for ledger, each in account.ledger.history(t - SAME_MOMENT_S):
        event = each if each.id == claim and isinstance(each, Call | Slap) else event
        verdict = next((each for each in ledger.verdicts if each.claim == claim), verdict)
    return event, verdict


def _withheld(account: Account, claim: Call | Slap, *, drop: bool) -> Account:
    if account.ledger.as_corrected(claim) != claim:
        return account  # the players have had their say
    unnamed, race = replace(claim, player=None), account.race
    if race and claim in race.claims:
        race = race._replace(claims=tuple(unnamed if each == claim else each for each in race.claims))
    ledger = account.ledger.edit([claim], [] if drop else [unnamed])
    return replace(account, ledger=ledger, race=None if drop else race)
