"""What an account does when it is told something: the players' word, or a pause. Every account must take it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile
from math import inf

from snapref.arbiter.actions.counts import JUST_BEFORE_S
from snapref.arbiter.actions.piles import not_put_back
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Option
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.model.ledger import is_inferred
from snapref.arbiter.model.relocation import locate
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Answer, Correction, Flip, Observation, Pack, Pile, Recount

ANSWERS_WITHIN_S = 4.0
"""A tapped answer overrules one that the camera saw no longer than this before it."""


def told(context: Context, account: Account, observation: Observation, place: int) -> Option:
    """The account with an observation that is beyond doubt. `place` is its number in the order of arrival."""
    if isinstance(observation, Correction):
        ids = {event.id for _, event in account.ledger.history()}
        # To change an observation is to say that it happened.
        lacks_it = not observation.cancel and any(each not in ids for each in observation.of)
        return Option(UNLIKELY**2 if lacks_it else 1.0, lambda: _corrected(account, observation, place))
    ledger = account.ledger
    if isinstance(observation, Answer) and not account.state.ask:
        recent = (event for _, event in ledger.history(observation.t - ANSWERS_WITHIN_S) if is_inferred(event))
        if seen := next((event for event in recent if isinstance(event, Answer) and event.t <= observation.t), None):
            ledger = ledger.edit([seen], [])
    after = replace(account, ledger=ledger.add(observation))
    if isinstance(observation, Pack) and after.state.centre != account.state.centre:  # the deal's leftovers differ
        return Option(1.0, lambda: with_piles_as_ruled(context, after))
    return Option(
        1.0, lambda: with_piles_as_ruled(context, after) if isinstance(observation, Recount | Flip) else after
    )


def with_piles_as_ruled(context: Context, account: Account) -> Account:
    """The account whose piles hold what the rules say that they do, as at the start or after the players' count."""
    for owner in context.game.players if context.game.own_piles else (None,):
        pile, cards = account.pile(owner), account.ruled_pile(owner)
        if cards:
            runs = (_as_ruled(cards, tuple(pile) if pile else _misread(account, owner)),)
            heap = replace(pile, runs=runs) if pile else Heap("pile", owner, runs)
            account = account.with_heaps(heap, without=(pile,))
    known = [locate(account, heap).pot for heap in account.heaps if heap.runs and heap.kind != "taken"]
    pots = (pot for index, pot in enumerate(account.state.pots) if index not in known)
    account = account.with_heaps(*(Heap("loose", None, (_as_ruled(pot, ()),)) for pot in pots))
    return account.with_heaps(without=tuple(heap for heap in account.heaps if heap.kind == "taken"))


def _misread(account: Account, owner: str | None) -> tuple[PlayedCard, ...]:
    """In a game that is resumed, a pile's last card if it was renamed: the camera will read it the same way again."""
    flips = (event for _, event in account.ledger.history() if isinstance(event, Flip))
    as_read = next((each for each in flips if owner in (None, each.player) and account.ledger.as_corrected(each)), None)
    named = as_read and account.ledger.as_corrected(as_read)
    if not (as_read and isinstance(named, Flip) and named.card != as_read.card):
        return ()
    return (PlayedCard(named.card, renamed=True),)


def _as_ruled(cards: Pile, known: tuple[PlayedCard, ...]) -> tuple[PlayedCard, ...]:
    """These cards, keeping what is known of those that are still in their places from the top down."""
    seen = dict(enumerate(reversed(known)))
    from_top = enumerate(reversed(cards))
    return tuple(seen[n] if n in seen and seen[n].card == card else PlayedCard(card) for n, card in from_top)[::-1]


def _unknown_winnings(before: Account, account: Account) -> Iterator[Heap]:
    """Cards that a correction puts back on a pile, and that were taken so long ago that no heap stands for them."""
    losses = {name: (before.state.draw[name] or 0) - (draw or 0) for name, draw in account.state.draw.items()}
    holder = max(losses, key=losses.__getitem__)
    for owner in (None, *account.state.players) if losses[holder] > 0 else ():
        cards, place = account.ruled_pile(owner), ("pile", owner)
        known = sum(len(run) for heap in account.heaps for run in heap.runs if locate(account, heap, run)[:2] == place)
        if (missing := len(cards) - max(known, len(before.ruled_pile(owner)))) > 0:
            yield Heap("taken", holder, (tuple(map(PlayedCard, cards[:missing])),), awaited=True)


def _after_unlogged_flip(account: Account) -> Account:
    """Play may have gone on just before an undo, with a card that the log did not have yet."""
    taken_at = max((each.t for each in account.actions if each.kind == "take"), default=inf)
    since = [event for _, event in account.ledger.history(taken_at)][::-1]
    later = list(dropwhile(lambda event: not isinstance(event, Flip), since))
    awaited = [heap for heap in account.heaps if heap.awaited]
    if not (awaited and later and isinstance(flip := later[0], Flip)):
        return account
    account = replace(account, ledger=account.ledger.edit(later, []))
    for heap in awaited:
        account = not_put_back(account, heap, flip.t - JUST_BEFORE_S, flip.player)
    return replace(account, ledger=account.ledger.add(*later))


def _corrected(before: Account, correction: Correction, place: int) -> Account:
    account = replace(before, ledger=before.ledger.corrected(correction, place))
    for played in [each for heap in account.heaps for each in heap if each.flip]:
        flip = account.ledger.as_corrected(played.flip) if played.flip else None
        if isinstance(flip, Flip) and flip.card != played.card:
            account = account.with_card(played, replace(played, card=flip.card, renamed=True))
    for old, heap in zip(before.heaps, account.heaps, strict=True):
        if heap.kind == "taken" and (heap.awaited or locate(before, old).kind == "deck"):
            now = locate(account, heap)
            given = now.owner if now.kind == "deck" and now.owner != locate(before, old).owner else None
            changed = replace(heap, awaited=now.kind != "deck", owner=given or heap.owner)
            account = replace(account, heaps=tuple(changed if each is heap else each for each in account.heaps))
    account = _after_unlogged_flip(account.with_heaps(*_unknown_winnings(before, account)))
    cancelled = account.race and all(account.ledger.as_corrected(claim) is None for claim in account.race.claims)
    return replace(account, race=None) if cancelled else account
