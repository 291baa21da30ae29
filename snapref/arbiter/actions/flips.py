"""A flip as the explanation of a landing."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from snapref.arbiter.actions.buzzer_words import with_words_refitted
from snapref.arbiter.actions.piles import ready_to_flip
from snapref.arbiter.actions.turns import flipped, last_flip_at
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Fork, Option
from snapref.arbiter.model.card_prior import Likelihood, Naming, after_showing
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.model.ledger import inferred_id
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Flip
from vision.evidence import Landing, Touch

LANDING_SPREAD = 0.6
"""Card widths by which a flipped card lands beside the one before, on an untidy pile."""
NEW_PILE_SPREAD = 1.0
"""Card widths by which the first card of a pile lands beside the place of the pile before."""
GUESSED_PILE_SPREAD = 2.0
"""The same where no pile has lain yet."""
MISSES_PILE = 0.2
"""The odds of a card landing clear of its player's pile, against another player's as far off. A guess."""
SAME_ARM = 1.0
"""Card widths along the picture's edge, between two sightings of one arm."""
LAYS_WITHIN_S = 0.35
"""Between a hand's arrival and the landing of its card."""
LINGERS_S, LINGERING = 1.5, 0.5
"""For so long after a hand was idle at the centre pile, this share of flips come with no touch of their own."""
HIDES_FOR_S = 3.0
"""The longest that a hand stays on a card which it has laid."""
HIDES_CARD = 0.6
"""The share of the top card that a hand must cover to hide a new one."""
PLAIN_FLIP = 0.95
"""A touch that looks this much like a flip has put its card down. Nearly all simulated flips do."""
LIKELY_CARD = 0.2
"""A card is seldom likelier than this to be the next that is flipped."""
MATCH_CHANCE = 0.12
"""The probability that a card of which nothing is known makes a match: 1 in 13 for each card that it could match."""


def flips(context: Context, account: Account, landing: Landing, reading: Likelihood) -> Iterator[Option | Fork]:
    """The landing is of a card that somebody has just flipped."""
    rates, at, own_piles = context.rates, landing.top.at, context.game.own_piles
    odds = 2 * landing.laid * landing.on_table**2 * (1.0 if reading.legible else context.illegible)
    arms = context.arm_odds(account, landing.arm, at, landing.arm_sigma)
    fits = {name: arms[name] * _aim(context, account, name if own_piles else None, landing) for name in arms}
    lingers = bool(account.idle_reaches(landing.t - LINGERS_S))  # so no new touch need come with the card
    untouched = (1.0 if own_piles else LINGERING if lingers else rates.missed_touch) * unfinished(account)

    def by(player: str) -> Iterator[Option]:
        for chance, ready in ready_to_flip(context, account, player, landing.t, account.tracked(*landing.covers), at):
            naming = Naming(reading, context.game, ready, player)
            weight = odds * untouched * fits[player] * chance * naming.likelihood
            yield Option(weight, partial(_landed, context, ready, player, landing, naming))

    touch = account.laying.touch if account.laying else None
    # A touch and its landing get their arm from the same frames, so one mistaken arm must not count twice.
    counted = touch and landing.arm and (landing.arm_sigma or context.widths(touch.arm, landing.arm) < SAME_ARM)
    for player, fit in fits.items():
        late_fit = fit * max(arms.values()) / arms[player] if counted else fit
        yield from _shown_late(context, account, landing, reading, player, odds * late_fit)
        yield Fork(odds * untouched * fit * likely_turn(account, player) * LIKELY_CARD, partial(by, player))


def unfinished(account: Account) -> float:
    """The odds of a flip while the last card has yet to show, or a heap that play has waited for is on its way."""
    moving = any(
        heap.runs and (heap.held or heap.due) and not (heap.kind == "loose" and _is_left_behind(account, heap))
        for heap in account.heaps
    )
    return UNLIKELY if moving or (account.laying and account.laying.due) else 1.0


def _is_left_behind(account: Account, heap: Heap) -> bool:
    return heap.left_at is not None and heap.left_at < last_flip_at(account)


def likely_turn(account: Account, player: str) -> float:
    """No less than the probability that this player flips next."""
    settled = account.state.turn not in (player, None) and account.race is None
    return max(account.disorder, 0.2) if settled else 1.0


def _aim(context: Context, account: Account, owner: str | None, landing: Landing) -> float:
    """How likely a card that is flipped onto a player's pile, or the centre, is to land where this one did."""
    pile, known, at = account.pile(owner), owner in account.seating.piles, landing.top.at
    at_place = context.density(at, account.seating.pile_of(owner), NEW_PILE_SPREAD if known else GUESSED_PILE_SPREAD)
    if pile and pile.at and pile.on_table:
        missed = owner and account.ruled_pile(owner) and pile.tracked and pile.track not in landing.covers
        return (0.8 * context.density(at, pile.at, LANDING_SPREAD) + 0.2 * at_place) * (MISSES_PILE if missed else 1)
    return at_place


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
    seating = account.seating.after_flip(player, owner, landing.top.at, landing.arm, landing.arm_sigma)
    return replace(account, seating=seating)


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
    hid_it = laying is None or (late_s > LAYS_WITHIN_S and _has_laid(laying.touch))
    t = flip.t if claimed or (hid_it and landing.hidden_since <= flip.t + LAYS_WITHIN_S) else round(landing.t, 3)
    naming = Naming(reading, context.game, account, player)
    named = _named(account, last, replace(naming.played, flip=_flip(t, player, naming.played)))
    named = with_words_refitted(context.game, named)
    if claimed and account.race and account.race.on_match:
        matched = any(each.kind != "miscall" for ledger, _ in named.ledger.history(t) for each in ledger.verdicts)
        odds *= 1 / MATCH_CHANCE if matched else UNLIKELY if naming.played.card else 1
    yield Option(odds * naming.likelihood, lambda: _shown(context, named, player, landing))


def _has_laid(touch: Touch) -> bool:
    """Whether a card that shows late was already down at this touch, under the hand or its fingers."""
    return touch.cover >= HIDES_CARD or (touch.flip or 0) >= PLAIN_FLIP


def named_in_place(context: Context, account: Account, unseen: PlayedCard, naming: Naming) -> Account:
    """The account in which an unseen flip was of the card that has now been read."""
    assert unseen.flip is not None
    played = replace(naming.played, flip=replace(unseen.flip, card=naming.played.card))
    return with_words_refitted(context.game, _named(account, unseen, played))


def _flip(t: float, player: str, played: PlayedCard) -> Flip:
    return Flip(t, player, played.card, id=inferred_id(f"Flip@{round(t * 1000)}"))


def _named(account: Account, unseen: PlayedCard, played: PlayedCard) -> Account:
    assert played.flip is not None and unseen.flip is not None
    account = after_showing(account.with_card(unseen, played), [played.card], played.flip.player)
    earlier = (each for each in account.actions if not (each.kind == "unseen_flip" and each.t >= unseen.flip.t - 0.01))
    account = replace(account, actions=tuple(earlier), laying=None)
    return account.did("flip", played.flip.t, played.flip.player, played.card)
