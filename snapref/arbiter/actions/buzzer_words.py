"""The words that a buzzer stands for. A key cannot say which call it means, so it makes the one that fits."""

from dataclasses import replace

from snapref.arbiter.model.account import Account
from snapref.rules import Call, Game, State


def fitting_words(game: Game, account: Account) -> str:
    """For a buzzer that is pressed now. Once the match is won, they are the words of the race's first call."""
    race = account.race
    if race and not account.state.matches and isinstance(first := race.claims[0], Call):
        return first.words
    return _words_for(game, account.state)


def with_words_refitted(game: Game, account: Account) -> Account:
    """For the buzzers of the last race, after a card that they were pressed for has got its name."""
    race = account.race
    buzzers = [each for each in race.claims if isinstance(each, Call) and each.buzzer] if race else []
    if not race or not buzzers:
        return account
    before = next((ledger.parent for ledger, event in account.ledger.history() if event.id == race.claims[0].id), None)
    if before is None or not before.state.matches:
        return account
    refitted = {each.id: replace(each, words=_words_for(game, before.state)) for each in buzzers}
    claims = tuple(refitted.get(each.id, each) for each in race.claims)
    return replace(account, ledger=account.ledger.edit(buzzers, refitted.values()), race=race._replace(claims=claims))


def _words_for(game: Game, state: State) -> str:
    pair = next((match for match in state.matches if match.kind == "pair"), None)
    if pair:
        return game.pair_words(*pair.players)[0]
    return "snap pot" if state.pots else next(iter(game.words), "snap")
