"""Explanations of a touch on the centre pile: a slap, a flip, a hand that tidies or collects, or no hand at all."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from snapref.arbiter.actions.claims import RACE_S
from snapref.arbiter.actions.flips import HIDES_CARD, LAYS_WITHIN_S, likely_turn, unfinished
from snapref.arbiter.actions.gestures import looks_like
from snapref.arbiter.actions.piles import ready_to_flip
from snapref.arbiter.actions.slaps import dead_heat_s, other_hand, shares_of, slaps, sure_owner
from snapref.arbiter.actions.takes import takers
from snapref.arbiter.actions.tribute import collecting
from snapref.arbiter.actions.turns import flipped, last_flip_at
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Fork, Laying, Option
from snapref.arbiter.model.heaps import PlayedCard
from snapref.rules import Flip, Hover, Id, Slap
from vision.evidence import Hovering, Touch

LEAST_HAND = 0.2
"""A touch that is less likely than this to be a hand can neither win nor lose."""
SURE_HOVER = 0.8
ON_PILE = 2.0
"""Card widths from the centre pile, beyond which a touch was on some other heap."""
SHOWS_WITHIN_S = 0.6
"""By then a card that a hand came to flip has been seen, unless it goes unseen."""
LIFTS_WITHIN_S = 1.2
"""The same for a hand that covers the pile."""
CLAIMED_WITHIN_S = 2.5
"""A match that is still unclaimed after this long has been missed, and hands go on as if there were none."""
QUIET_AFTER_RACE_S = 4.0
"""Hands that stay over the centre for so long after a slap are not hovering."""
AFTER_RACE = 0.3
"""Touches each second by hands that lift, pay or fidget after a race."""
FIDGET_S, FIDGET = 3.0, 0.3
"""Each idle reach adds so many touches a second to those that are expected, for so long: some hands never rest."""
LATE_TOUCH = 0.2
"""Of the touches of flips: it is dated after the landing."""
SWOOPS = 0.3
"""Of hands that come for a pile which they have earned: it is as fast as a slap."""
CROSSED = 0.5
"""Of flips, for each square radian of doubt: the hand model has followed the last player's arm, which is leaving."""


def touches(context: Context, account: Account, touch: Touch, id: Id) -> Iterator[Option | Fork]:
    """The ways to explain that something came to the centre pile."""
    rates, pile = context.rates, account.pile(None)
    arms = context.owner_odds(account, touch)
    if touch.on_hands and account.race and account.race.touches and touch.t - account.race.t <= RACE_S:
        yield other_hand(context, account, account.race, touch, arms)
    as_reach = context.likelihood(rates.reach, touch) * looks_like("reach", touch)
    as_flip = context.likelihood(rates.flip, touch) * looks_like("flip", touch)

    on_pile = context.widths(touch.at, pile.at if pile and pile.at else account.seating.middle) <= ON_PILE
    if on_pile and touch.hand >= LEAST_HAND and Slap in context.game.variant_rules.claim_types:
        yield from slaps(context, account, touch, id, arms)
        yield from collecting(context, account, touch, arms, context.likelihood(rates.slap, touch))
    if on_pile:
        yield from _flips(context, account, touch, arms, as_flip)
    on_its_way = any(heap.runs and heap.due for heap in account.heaps)
    settled = not account.race or touch.t - account.race.t > RACE_S  # nobody collects while hands are landing
    due = takers(context, account, pile) if pile and settled else {}
    handling = sum(chance * (arms[name] if name else 1) for name, chance in due.items())
    idle = rates.tidying + FIDGET * account.idle_reaches(touch.t - FIDGET_S)
    is_busy = on_its_way or not account.has_seen_a_card  # before the first card, hands shuffle and deal
    after_race = account.race and touch.t - account.race.t > dead_heat_s(context.game.rules)
    handling += (1.0 if is_busy else AFTER_RACE if after_race else idle) * fmean(arms.values())
    handling *= (
        rates.missed_match if account.state.matches and touch.t - last_flip_at(account) < CLAIMED_WITHIN_S else 1
    )
    if pile and context.game.variant_rules.has_tribute and not (account.state.centre or account.race):
        as_reach += SWOOPS * context.likelihood(rates.slap, touch)
    yield Option(handling * as_reach, partial(account.did, "reach", touch.t))
    flip = account.untouched_flip
    if flip and touch.t - flip.t <= LAYS_WITHIN_S:
        late = LATE_TOUCH * (1 - rates.missed_touch) / rates.missed_touch
        yield Option(late * arms[flip.player] * as_flip, partial(replace, account, untouched_flip=None))
    phantom = rates.phantom_touch * context.likelihood(rates.phantom, touch)
    yield Option(phantom, partial(account.did, "clutter", touch.t))


def hovered(context: Context, account: Account, hovering: Hovering) -> Account:
    """A hand that waits over a pile in play earns a notice."""
    state, race = account.state, account.race
    after_race = race is not None and hovering.t - race.t < QUIET_AFTER_RACE_S
    if hovering.hand < SURE_HOVER or not (state.started and state.centre) or state.ask or state.over or after_race:
        return account
    return account.logging(Hover(hovering.t, sure_owner(shares_of(context.arm_odds(account, hovering.arm, None)))))


def _flips(context: Context, account: Account, touch: Touch, arms: dict[str, float], fit: float) -> Iterator[Fork]:
    if account.ledger.in_race(touch.t):
        return
    pile = account.pile(None)
    covered = [pile] if pile and pile.on_table and pile.at and context.widths(pile.at, touch.at) <= ON_PILE else []
    odds = fit * (1 - context.rates.missed_touch) * unfinished(account)
    crossed = CROSSED * touch.arm_sigma**2 * max(arms.values())
    arms = {player: arm + crossed for player, arm in arms.items()}

    def by(player: str) -> Iterator[Option]:
        for chance, ready in ready_to_flip(context, account, player, touch.t, covered, touch.at):
            yield Option(odds * arms[player] * chance, partial(_laying, context, ready, player, touch))

    for player, arm in arms.items():
        yield Fork(odds * arm * likely_turn(account, player), partial(by, player))


def _laying(context: Context, account: Account, player: str, touch: Touch) -> Account:
    account = flipped(context, account, player, touch.t, PlayedCard(None))
    flip = account.ledger.event
    assert isinstance(flip, Flip)
    due = touch.t + (LIFTS_WITHIN_S if touch.cover >= HIDES_CARD else SHOWS_WITHIN_S)
    seating = account.seating.after_look(player, touch.colours)
    account = replace(account, laying=Laying(flip, touch, due), untouched_flip=None, seating=seating)
    return account.did("unseen_flip", flip.t, player)
