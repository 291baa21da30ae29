"""What the rules have happen at a set time, with no evidence: the robot claims, or an earned pile is awarded."""

from dataclasses import replace

from snapref.arbiter.model.account import Account, Claims
from snapref.rules import Call, Game, Tick


def when_due(game: Game, account: Account, now: float) -> Account:
    """The account whose ledger holds whatever falls due at this time."""
    if (claim := account.robot_claim) and claim.t == now:
        opens_race = bool(account.state.matches) and account.race is None
        race = Claims(claim.t, True, (claim,), {}) if opens_race else account.race
        is_idle = account.race is not None and account.race.on_match and not account.ledger.in_race(now)
        word = [Call(claim.t, claim.player, id=f"{claim.id} word")] * game.slaps_need_the_word
        ledger = account.ledger if is_idle else account.ledger.add(*word, claim)
        account = replace(account, ledger=ledger, race=race, robot_done=claim.id)
    return account.logging(Tick(now)) if account.ledger.wait_ends_at == now else account
