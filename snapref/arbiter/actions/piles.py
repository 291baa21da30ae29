"""What must have become of the piles for play to go on: cleared away, made into a pot, or played on regardless."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from snapref.arbiter.actions.counts import JUST_BEFORE_S, has_more, having_more
from snapref.arbiter.actions.takes import is_unsettled, made_a_pot, taken, takers
from snapref.arbiter.actions.turns import readiness, ways_to_flip
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Situation
from snapref.arbiter.model.heaps import Heap
from snapref.arbiter.model.relocation import Location, locate, relocate
from snapref.arbiter.rates import UNLIKELY
from vision.evidence import TablePoint

DRAGGED_AWAY = 2.4
"""Card widths from a new card beyond which a pile that somebody moved is no longer being played on."""
TAKING_S = 0.8
"""A pile cannot be taken and a card laid in its place sooner."""
SLOW_CLEARING = 0.02
"""The probability that play goes on before won cards have been cleared away."""


def ready_to_flip(
    context: Context, account: Account, player: str, t: float, covered: Sequence[Heap], at: TablePoint
) -> Iterator[Situation]:
    """Each state of the piles and the turn in which this player can flip a card onto these heaps."""
    if account.state.over or account.ledger.in_race(t):
        settled: Iterator[Situation] = iter([(UNLIKELY if account.state.over else 1.0, account)])
    else:
        tracks, still = [heap.track for heap in covered if heap.track], _at_rest(context, account, t - JUST_BEFORE_S)
        settled = _settled(context, still, player, t - JUST_BEFORE_S, still.tracked(*tracks), at)
    for chance, cleared in settled:
        for odds, ready in ways_to_flip(context, cleared, player, t):
            put_back = account.race and account.race.on_match and not account.state.ask  # its match was claimed
            unclaimed = context.rates.missed_match if (ready.state.matches and not put_back) or ready.state.ask else 1
            yield chance * odds * unclaimed * readiness(account, player, t), ready


def not_put_back(account: Account, heap: Heap, t: float, turn: str | None) -> Account:
    """A heap whose win was undone stays with whoever took it, as play has gone on without it."""
    return relocate(account, heap, Location("deck", heap.owner), t, turn).with_heaps(without=(heap,))


def _at_rest(context: Context, account: Account, t: float) -> Account:
    """Play goes on, so no heap is on its way anywhere: each is where the table shows it, or has gone to a deck."""
    nobody_holds_cards = all(cards == 0 for cards in account.state.cards.values())
    for heap in account.heaps:
        if heap.awaited:
            leads = heap.owner if context.game.variant_rules.winner_leads and not account.pile(None) else None
            account = not_put_back(account, heap, t, leads)
        elif heap.kind == "pile" and heap.owner is None and nobody_holds_cards:
            account = account.with_heaps(without=(heap,))
        elif heap.held and locate(account, heap).kind == "deck":
            account = taken(context, account, heap, locate(account, heap).owner, t)
        elif heap.held:
            account = account.with_heaps(replace(heap, held=False, due=None), without=(heap,))
        elif heap.kind == "pile" and heap.top is None and heap.owner and (winner := _took_half(account)):
            account = taken(context, account, heap, winner, t)
        elif heap.kind == "loose" and heap.runs and locate(account, heap).kind == "pile":
            still = replace(heap, due=None)
            account = account.with_heaps(still, without=(heap,))
            own_piles = context.game.own_piles
            account = made_a_pot(account, still, t) if own_piles else taken(context, account, still, heap.mover, t)
    return account


def _took_half(account: Account) -> str | None:
    """Who has taken just one pile after a race that had no ruling. Its partner is one that the camera never saw."""
    race = account.race
    takes = [each for each in account.actions if race and each.kind in ("take", "turn_over") and each.t > race.t]
    gone = [heap for heap in account.heaps if heap.kind == "taken"][-1:]
    return takes[0].player if len(takes) == 1 and gone and len(gone[0].runs) == 1 and is_unsettled(account) else None


def _settled(
    context: Context, account: Account, player: str, t: float, covered: Sequence[Heap], at: TablePoint
) -> Iterator[Situation]:
    """Each way for the heaps to lie, so that a card which covers these is on the pile that this player flips onto."""
    owner = player if context.game.own_piles else None
    pile = account.pile(owner)
    onto = pile if pile in covered else next((heap for heap in covered if heap.runs and heap in account.heaps), None)
    if pile and account.ruled_pile(owner):
        elsewhere = 1.0 if onto in (pile, None) else UNLIKELY
        for chance, played_on in _pile_in_play(context, account, pile, t, onto is pile, at):
            for odds, cleared in _left_lying(context, played_on, None, t):
                yield elsewhere * chance * odds, cleared
    elif onto and onto.kind == "pile" and onto is not pile:
        yield UNLIKELY**2, account.with_heaps(without=(pile,))
    elif onto:
        yield _ignored(context, account, onto), _put_back(account, onto, owner, t, player)
        for odds, cleared in _gone_unseen(context, account, onto, t):
            yield odds, cleared.with_heaps(without=(pile,))
    else:
        yield from _left_lying(context, account, pile, t)
        if pile and pile.track is None:
            for chance, gone in _gone_unseen(context, account, pile, t):
                yield from ((chance * odds, each) for odds, each in _left_lying(context, gone, None, t))


def _pile_in_play(
    context: Context, account: Account, pile: Heap, t: float, covered: bool, at: TablePoint
) -> Iterator[Situation]:
    """The rules still have the pile where it was. It is, or it has gone without a clearing being reported."""
    owner = pile.owner
    if pile.at and pile.mover and not covered and context.widths(pile.at, at) > DRAGGED_AWAY:
        aside = account.with_heaps(replace(pile, kind="loose", owner=None), without=(pile,))
        yield 1.0, _at_rest(context, aside, t)
    elif pile.top and not pile.tracked and pile.on_table and not covered:
        yield UNLIKELY, account
        yield 1.0, taken(context, account, pile, pile.mover, t)  # the camera lost sight of it, and it is not there now
    else:
        # The players take a pile that they have raced for, whether or not the referee could rule.
        stays = (
            context.rates.ignored_ruling if owner is None and is_unsettled(account) and not account.state.ask else 1.0
        )
        spent = owner is not None and account.state.draw[owner] == 0
        yield (having_more(account, owner), has_more(account, owner, t)) if spent and owner else (stays, account)
        if spent or is_unsettled(account):
            yield from _gone_unseen(context, account, pile, t)


def _gone_unseen(context: Context, account: Account, heap: Heap, t: float) -> Iterator[Situation]:
    """A heap was cleared away and a card laid in its place, with no bare table seen in between."""
    odds = 1.0
    if heap.track is not None:
        odds = context.rates.missed_clearing * (1 if t - context.occluded.get(heap.track, t) >= TAKING_S else UNLIKELY)
    if locate(account, heap).kind == "pot":
        yield odds, account.with_heaps(replace(heap, kind="loose", owner=None, tracked=False), without=(heap,))
        return
    chances = takers(context, account, heap)
    for player, chance in chances.items():
        if chance >= UNLIKELY:
            yield odds * chance, taken(context, account, heap, player, t)


def _left_lying(context: Context, account: Account, own: Heap | None, t: float) -> Iterator[Situation]:
    """Piles that a ruling gave away are still where they were: being cleared slowly, or not at all."""
    stale = [heap for heap in account.heaps if heap.kind == "pile" and not account.ruled_pile(heap.owner)]
    lying = [heap for heap in stale if heap.tracked]
    loosened = account.with_heaps(replace(own, kind="loose", owner=None), without=(own,)) if own else account
    yield SLOW_CLEARING if lying else 1.0, loosened
    if lying:
        beside = UNLIKELY if own and own.tracked else 1.0
        yield _ignored(context, account, lying[0]) * beside, _put_back(account, lying[0], lying[0].owner, t, None)


def _ignored(context: Context, account: Account, heap: Heap) -> float:
    """The probability that the ruling which gave a heap away is not carried out."""
    miscalled = account.race and not account.race.on_match and locate(account, heap).kind == "pot"
    return context.rates.unpaid_penalty if miscalled else context.rates.ignored_ruling


def _put_back(account: Account, heap: Heap, owner: str | None, t: float, turn: str | None) -> Account:
    """The players have ignored a ruling: this heap is played on, and every pile that they left lying is in play."""
    old = account.pile(owner)
    if old and old is not heap:
        account = account.with_heaps(replace(old, kind="loose", owner=None), without=(old,))
    others = [each for each in account.heaps if each.kind == "pile" and each.on_table and each is not heap]
    for each, home in [*((each, each.owner) for each in others if not account.ruled_pile(each.owner)), (heap, owner)]:
        account = relocate(account, each, Location("pile", home), t, turn if home is None else None)
        account = account.with_heaps(replace(each, kind="pile", owner=home, runs=(tuple(each),)), without=(each,))
    won_at = account.race.t if account.race else 0.0
    for pot in account.heaps:
        unmoved = pot.kind == "loose" and pot.tracked and (pot.left_at or 0.0) < won_at
        if unmoved and pot.runs and locate(account, pot).kind == "deck":
            account = relocate(account, pot, Location("pot"), t)
    return replace(account.did("ignored_ruling", t), race=None)
