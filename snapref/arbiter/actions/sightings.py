"""Explanations of what the camera sees lying still: cards that it finds, sees again, or cannot read."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from snapref.arbiter.actions.flips import GUESSED_PILE_SPREAD, NEW_PILE_SPREAD, named_in_place
from snapref.arbiter.actions.piles import ready_to_flip
from snapref.arbiter.actions.turns import LANDS_AFTER_S, flipped
from snapref.arbiter.context import TABLE_AREA, Context
from snapref.arbiter.model.account import Account, Option
from snapref.arbiter.model.card_prior import Likelihood, Naming
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.model.relocation import Location, relocate
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Pause, Recount, Resume
from vision.evidence import Found, Obstruction, Resighting, Visibility

VIEW = "view"
"""The reason of the pause that is logged while the camera cannot see."""
RENAME_S = 6.0
"""After this the players have played on a card's name, and only they may change it."""
STILL_LAYING_S = 0.25
"""For so long after a hand arrives, the old top card may still show beside the new one."""
CHANGED_UNSEEN = 0.3
"""The probability that a pile gets a new top card while the camera cannot see."""
LEFT_BEHIND = 0.05
"""Of heaps that are moved or taken: a card is still seen in the old place afterwards."""
COPY_IN_PLACE = 0.015
"""Of picture cards: it is a copy of the card below, and lands so neatly on it that it looks like that card again."""
NO_CARD = 0.0003
"""Obstructions that are no flipped card, for each flip."""


def lost_sight(account: Account, visibility: Visibility) -> Account:
    """The game is paused while the camera cannot see, and no heap is followed through that time."""
    paused = VIEW in account.state.paused
    if visibility.fault is None:
        return account.logging(Resume(visibility.t, VIEW)) if paused else account
    heaps = tuple(replace(heap, tracked=False, due=None) for heap in account.heaps if heap.runs)
    account = replace(account, heaps=heaps, laying=None, disorder=max(account.disorder, CHANGED_UNSEEN))
    return account if paused else account.logging(Pause(visibility.t, VIEW))


def finds(context: Context, account: Account, found: Found, reading: Likelihood) -> Iterator[Option]:
    """A card that was already there is a heap's top card, one that was added unseen, or no part of the game."""
    played = Naming(reading, context.game, account, account.state.turn or context.game.players[0]).played
    for heap in account.heaps:
        if heap.last and heap.kind != "taken" and not heap.tracked:
            aim = heap.at or (account.seating.pile_of(heap.owner) if heap.kind == "pile" else None)
            known = heap.at or heap.owner in account.seating.piles
            density = context.density(found.top.at, aim, NEW_PILE_SPREAD if known else GUESSED_PILE_SPREAD)
            same = density * reading.of_played(heap.last)
            yield Option(same, partial(_found_on, account, heap, found, None if heap.last.card else played, -1))
            if heap.last.card and heap.kind == "pile":
                added = density * CHANGED_UNSEEN * reading.of_unknown
                yield Option(added, partial(_found_on, account, heap, found, played, None))
    yield Option(reading.of_unknown / TABLE_AREA, partial(_found_loose, context, account, found, played))


def resightings(context: Context, account: Account, resighting: Resighting, reading: Likelihood) -> Option:
    """A card that is seen again has no other on it, and may be read better than before."""
    heap = next(iter(account.tracked(resighting.top.track)), None)
    last = heap.last if heap else None
    if heap is None:
        left = Heap("loose", None, ()).showing(resighting.top)
        return Option(LEFT_BEHIND, partial(account.with_heaps, left))
    if last is None or last.flip is None:
        return Option(1.0, lambda: account)
    if last.probs is None and account.state.pictures and resighting.t > last.flip.t + STILL_LAYING_S:
        naming = Naming(reading, context.game, account, last.flip.player)
        return Option(COPY_IN_PLACE, partial(named_in_place, context, account, last, naming))
    if last.probs is None:
        return Option(UNLIKELY if resighting.t > last.flip.t + STILL_LAYING_S else 1.0, lambda: account)
    shows_it = heap.top is not None and heap.top.probs == last.probs
    fresh = last.card is None or resighting.t - last.flip.t <= RENAME_S
    if not (shows_it and fresh) or last.probs == reading.probs or account.ledger.as_corrected(last.flip) != last.flip:
        return Option(1.0, lambda: account)
    without = account.with_card(last, replace(last, card=None))
    played = Naming(reading, context.game, without, last.flip.player).played
    inferred = last.card and last.ranks.get(last.card.rank, 0.0) < 0.5
    if last.card and (played.card is None or (played.card.rank == last.card.rank and not played.card.suit)):
        played = replace(played, card=last.card)
    odds = 1.0
    if last.card and inferred:  # a claim gave it its name, which the better reading bears out or does not
        rank, misread = last.card.rank, context.rates.misread
        odds = (played.ranks.get(rank, 0.0) + misread) / last.ranks.get(rank, misread)
        played = replace(played, card=last.card)
    played = replace(played, flip=replace(last.flip, card=played.card))
    return Option(
        odds, lambda: account.with_heaps(heap.showing(resighting.top), without=(heap,)).with_card(last, played)
    )


def obstructions(context: Context, account: Account, obstruction: Obstruction) -> Iterator[Option]:
    """Something unreadable lies on a heap: most likely a card that was flipped there."""
    heap = next(iter(account.tracked(obstruction.track)), None)
    known = heap is not None and heap.last is not None and heap.last.flip is not None and heap.last.probs is None
    yield Option(1.0 if known else NO_CARD, lambda: account)
    t = context.occluded.get(obstruction.track, obstruction.t) + LANDS_AFTER_S
    player = (heap.owner or account.state.turn) if heap and heap.kind == "pile" else None
    if heap and heap.at and player and not known and t > account.ledger.t:
        odds = context.rates.unseen_flip * (1.0 if heap.owner else context.rates.missed_touch)
        for chance, ready in ready_to_flip(context, account, player, t, [heap], heap.at):
            yield Option(odds * chance, partial(_flipped_unseen, context, ready, player, t))


def _flipped_unseen(context: Context, account: Account, player: str, t: float) -> Account:
    return flipped(context, account, player, t, PlayedCard(None)).did("unseen_flip", t, player)


def _found_on(account: Account, heap: Heap, found: Found, played: PlayedCard | None, keep: int | None) -> Account:
    """The card tops a heap. If it is news, it follows the first `keep` cards of that heap's last run."""
    shown = heap.showing(found.top)
    if played and (played.card or keep is None):
        shown = replace(shown, runs=(*heap.runs[:-1], (*heap.runs[-1][:keep], played)))
        if heap.kind == "pile" and (ruled := account.ruled_pile(heap.owner)) and not account.state.over:
            cards = (*ruled[:keep], played.card)
            piles, centre = ({heap.owner: cards}, None) if heap.owner else ({}, cards)
            account = account.logging(Recount(found.t, piles=piles, centre=centre, source="seen"))
    if heap.kind == "pile":
        piles_at = {**account.seating.piles, heap.owner: found.top.at}
        account = replace(account, seating=replace(account.seating, piles=piles_at))
    return account.with_heaps(shown, without=(heap,))


def _found_loose(context: Context, account: Account, found: Found, played: PlayedCard) -> Account:
    """In Snap that is joined midway, a card that lies apart from the piles is a pot."""
    heap = Heap("loose", None, ((played,),) if played.card else ()).showing(found.top)
    if context.game.mid_game and context.game.own_piles and heap.runs:
        account = relocate(account, heap, Location("pot"), found.t)
    return account.with_heaps(heap).did("clutter", found.t, card=played.card)
