"""Explanations of a call that was heard, and of a buzzer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from snapref.arbiter.actions.buzzer_words import fitting_words
from snapref.arbiter.actions.claims import Motive, claimed, motives
from snapref.arbiter.actions.turns import last_flip_at
from snapref.arbiter.context import Context
from snapref.arbiter.inputs import Buzz
from snapref.arbiter.model.account import Account, Option
from snapref.arbiter.model.quickness import with_quickness
from snapref.arbiter.rates import UNLIKELY
from snapref.hearing.reports import DOUBTFUL, HeardCall
from snapref.rules import Call, Id, State

NAMED, UNNAMED = 0.9, 0.6
"""With quickness counted, an unsure voice is named from the first probability. A sure one needs only the second."""


def calls(context: Context, account: Account, heard: HeardCall, id: Id) -> Iterator[Option]:
    """Somebody called, or hearing took other words for a call."""
    if context.game.solo:
        heard = replace(heard, player=context.game.players[0], voices=())
    call = Call(round(heard.t, 3), heard.player, heard.words, round(heard.sigma_s * 1000, 0), id=id)
    unnamed = replace(call, player=None)
    if not context.game.by_shout:  # the hand names the player, and a wrong voice would void its slap
        yield Option(1.0, lambda: replace(account, ledger=account.ledger.add(unnamed)))
        return
    players = context.game.players
    voices = ({heard.player: 1.0} if heard.player else {}) | dict(heard.voices)
    spare = max(1 - sum(voices.values()), UNLIKELY) / len(players)
    claimant = {name: voices.get(name, 0.0) + spare for name in players}
    if heard.voices and account.state.matches and not account.race:
        claimant = with_quickness(claimant, account.ledger, heard.t - last_flip_at(account))
        likeliest = max(claimant, key=claimant.__getitem__)
        sure = likeliest == heard.voices[0][0] and claimant[likeliest] >= (UNNAMED if heard.player else NAMED)
        call = replace(call, player=likeliest if sure else None)
    doubtful = heard.confidence <= DOUBTFUL
    for motive in motives(context, account, heard.t):
        said = unnamed if doubtful and not motive.on_match else call
        if doubtful and call.words == "snap" and context.game.own_piles and _only_pots_match(motive.account.state):
            said = replace(said, words="snap pot")  # another voice can drown the second word
        if not motive.on_match and call.words == "snap pot" and not account.state.pots:
            motive = motive._replace(chance=motive.chance * UNLIKELY)  # the players seem to have a pot
        named = voices[said.player] if said.player and not motive.on_match else 1.0
        yield Option(motive.chance * heard.confidence * named, partial(claimed, context, motive, said, claimant))
        if named < 1:  # the miscall may be another player's
            yield Option(
                motive.chance * heard.confidence * (1 - named), partial(claimed, context, motive, unnamed, claimant)
            )
    if not account.state.matches and not account.race:
        stray = Motive(context.rates.stray_word * (1 - heard.confidence + UNLIKELY), account, False)
        yield Option(stray.chance, partial(claimed, context, stray, unnamed, claimant))


def buzzes(context: Context, account: Account, buzz: Buzz, id: Id) -> Iterator[Option]:
    """A buzzer is a call of which the player and the time are sure."""
    for motive in motives(context, account, buzz.t):
        call = Call(round(buzz.t, 3), buzz.player, fitting_words(context.game, motive.account), buzzer=True, id=id)
        yield Option(motive.chance, partial(claimed, context, motive, call, {buzz.player: 1.0}))


def _only_pots_match(state: State) -> bool:
    return bool(state.matches) and all(match.kind != "pair" for match in state.matches)
