"""A flip as the explanation of a landing, and what must have become of the piles for play to go on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from snapref.arbiter.actions.counts import JUST_BEFORE_S, has_more, having_more
from snapref.arbiter.actions.takes import is_unsettled, made_a_pot, taken, takers
from snapref.arbiter.actions.turns import flipped, readiness, ways_to_flip
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Fork, Option, Situation
from snapref.arbiter.model.card_prior import Likelihood, Naming, after_showing
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.model.ledger import inferred_id
from snapref.arbiter.model.relocation import Location, locate, relocate
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Flip
from vision.evidence import Landing, TablePoint

LANDING_SPREAD = 0.6
"""Card widths by which a flipped card lands beside the one before, on an untidy pile."""
NEW_PILE_SPREAD = 1.0
"""Card widths by which the first card of a pile lands beside the place of the pile before."""
GUESSED_PILE_SPREAD = 2.0
"""The same where no pile has lain yet."""
DRAGGED_AWAY = 2.4
"""Card widths from a new card beyond which a pile that somebody moved is no longer being played on."""
LAYS_WITHIN_S = 0.35
"""Between a hand's arrival and the landing of its card."""
LINGERS_S, LINGERING = 1.5, 0.5
"""For so long after a hand was idle at the centre pile, this share of flips come with no touch of their own."""
HIDES_FOR_S = 3.0
"""The longest that a hand stays on a card which it has laid."""
HIDES_CARD = 0.6
"""The share of the top card that a hand must cover to hide a new one."""
TAKING_S = 0.8
"""A pile cannot be taken and a card laid in its place sooner."""
SLOW_CLEARING = 0.02
"""The probability that play goes on before won cards have been cleared away."""
LIKELY_CARD = 0.2
"""A card is seldom likelier than this to be the next that is flipped."""
MATCH_CHANCE = 0.12
"""The probability that a card of which nothing is known makes a match: 1 in 13 for each card that it could match."""


def flips(context: Context, account: Account, landing: Landing, reading: Likelihood) -> Iterator[Option | Fork]:
    """The landing is of a card that somebody has just flipped."""
    rates, at, own_piles = context.rates, landing.top.at, context.game.own_piles
    odds = 2 * landing.laid * landing.on_table**2 * (1.0 if reading.legible else context.illegible)
    arms = context.arm_odds(account, landing.arm, at)
    fits = {name: arms[name] * _aim(context, account, name if own_piles else None, at) for name in arms}
    lingers = bool(account.idle_reaches(landing.t - LINGERS_S))  # so no new touch need come with the card
    untouched = (1.0 if own_piles else LINGERING if lingers else rates.missed_touch) * unfinished(account)

    def by(player: str) -> Iterator[Option]:
        for chance, ready in ready_to_flip(context, account, player, landing.t, account.tracked(*landing.covers), at):
            naming = Naming(reading, context.game, ready, player)
            weight = odds * untouched * fits[player] * chance * naming.likelihood
            yield Option(weight, partial(_landed, context, ready, player, landing, naming))

    for player, fit in fits.items():
        yield from _shown_late(context, account, landing, reading, player, odds * fit)
        yield Fork(odds * untouched * fit * likely_turn(account, player) * LIKELY_CARD, partial(by, player))


def unfinished(account: Account) -> float:
    """The odds of a flip while the last card has yet to show, or a heap is on its way somewhere."""
    moving = any(heap.runs and (heap.held or heap.due) for heap in account.heaps)
    return UNLIKELY if moving or (account.laying and account.laying.due) else 1.0


def likely_turn(account: Account, player: str) -> float:
    """No less than the probability that this player flips next."""
    settled = account.state.turn not in (player, None) and account.race is None
    return max(account.disorder, 0.2) if settled else 1.0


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


def _aim(context: Context, account: Account, owner: str | None, at: TablePoint) -> float:
    """How likely a card that is flipped onto a player's pile, or the centre, is to land at a point."""
    pile, known = account.pile(owner), owner in account.seating.piles
    at_place = context.density(at, account.seating.pile_of(owner), NEW_PILE_SPREAD if known else GUESSED_PILE_SPREAD)
    if pile and pile.at and pile.on_table:
        return 0.8 * context.density(at, pile.at, LANDING_SPREAD) + 0.2 * at_place
    return at_place


def _at_rest(context: Context, account: Account, t: float) -> Account:
    """Play goes on, so no heap is on its way anywhere: each is where the table shows it, or has gone to a deck."""
    nobody_holds_cards = all(cards == 0 for cards in account.state.cards.values())
    for heap in account.heaps:
        if heap.awaited:  # it was not put back after an undo, so it stays with whoever took it
            account = relocate(account, heap, Location("deck", heap.owner), t).with_heaps(without=(heap,))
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


def _landed(context: Context, account: Account, player: str, landing: Landing, naming: Naming) -> Account:
    played = naming.played
    account = flipped(context, account, player, landing.t, played).did("flip", landing.t, player, played.card)
    flip = account.ledger.event
    return replace(_shown(context, account, player, landing), untouched_flip=flip if isinstance(flip, Flip) else None)


def _shown(context: Context, account: Account, player: str, landing: Landing) -> Account:
    """The account in which the camera follows the flipped card as the top of its pile."""
    owner = player if context.game.own_piles else None
    pile, covered = account.pile(owner), account.tracked(*landing.covers)
    hidden = [replace(heap, tracked=False) for heap in covered if heap.runs and heap is not pile]
    account = account.with_heaps(*hidden, *([pile.showing(landing.top)] if pile else []), without=(pile, *covered))
    return replace(account, seating=account.seating.after_flip(player, owner, landing.top.at, landing.arm))


def _shown_late(
    context: Context, account: Account, landing: Landing, reading: Likelihood, player: str, odds: float
) -> Iterator[Option]:
    """The landing is of a card that the account has already had this player flip, unseen."""
    pile = account.pile(player if context.game.own_piles else None)
    last = pile.last if pile else None
    if not last or not last.flip or last.probs is not None or last.flip.player != player:
        return
    flip, laying = last.flip, account.laying
    late_s = landing.t - flip.t
    if late_s > HIDES_FOR_S or account.ledger.as_corrected(flip) != flip:
        return
    claimed = account.race is not None and account.race.t > flip.t
    if (claimed or not (laying and laying.due)) and landing.hidden_since > flip.t + LAYS_WITHIN_S:
        odds *= UNLIKELY  # its place has been seen without it since
    elif not laying:
        odds *= 0.1
    hid_it = laying is None or (late_s > LAYS_WITHIN_S and laying.touch.cover >= HIDES_CARD)
    t = flip.t if claimed or (hid_it and landing.hidden_since <= flip.t + LAYS_WITHIN_S) else round(landing.t, 3)
    naming = Naming(reading, context.game, account, player)
    named = _named(account, last, replace(naming.played, flip=_flip(t, player, naming.played)))
    if claimed and account.race and account.race.on_match:
        matched = any(each.kind != "miscall" for ledger, _ in named.ledger.history(t) for each in ledger.verdicts)
        odds *= 1 / MATCH_CHANCE if matched else UNLIKELY if naming.played.card else 1
    yield Option(odds * naming.likelihood, lambda: _shown(context, named, player, landing))


def _flip(t: float, player: str, played: PlayedCard) -> Flip:
    return Flip(t, player, played.card, id=inferred_id(f"Flip@{round(t * 1000)}"))


def _named(account: Account, unseen: PlayedCard, played: PlayedCard) -> Account:
    assert played.flip is not None and unseen.flip is not None
    account = after_showing(account.with_card(unseen, played), [played.card], played.flip.player)
    earlier = (each for each in account.actions if not (each.kind == "unseen_flip" and each.t >= unseen.flip.t - 0.01))
    account = replace(account, actions=tuple(earlier), laying=None)
    return account.did("flip", played.flip.t, played.flip.player, played.card)
