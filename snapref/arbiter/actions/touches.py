"""Explanations of a touch on the centre pile: a slap, a flip, a hand that tidies or collects, or no hand at all."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from snapref.arbiter.actions.claims import RACE_S, Motive, claimed, motives
from snapref.arbiter.actions.flips import HIDES_CARD, LAYS_WITHIN_S, likely_turn, unfinished
from snapref.arbiter.actions.piles import ready_to_flip
from snapref.arbiter.actions.slap_order import timings
from snapref.arbiter.actions.takes import takers
from snapref.arbiter.actions.tribute import collecting
from snapref.arbiter.actions.turns import flipped, last_flip_at
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Fork, Laying, Option
from snapref.arbiter.model.heaps import PlayedCard
from snapref.arbiter.rates import COVER_STEPS, SPEED_STEPS, UNLIKELY
from snapref.rules import Flip, Hover, Id, Rules, Slap
from vision.evidence import Gesture, Hovering, Touch

LEAST_HAND = 0.2
"""A touch that is less likely than this to be a hand can neither win nor lose."""
PLAIN_SLAP = 0.9
"""With no match in view, a touch must look this much like a slap. Brisk hands in real clips come up to it."""
SURE_HOVER = 0.8
SURE_OWNER = 0.9
"""Below this probability a slap names no player."""
ON_PILE = 2.0
"""Card widths from the centre pile, beyond which a touch was on some other heap."""
TOGETHER_S = 0.03
"""Slaps this far beyond the tie window are still put in order together."""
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
EARLIER_S = 0.1
"""A hand that lands on others, with an impact so long before it, follows a slap that the camera missed."""
LEFT_AT_ONCE = 0.1
"""Of slaps that follow another: the first hand has already gone, or is not seen."""
SWOOPS = 0.3
"""Of hands that come for a pile which they have earned: it is as fast as a slap."""
BESIDE = 0.05
"""Of slaps: it lands beside the pile."""
ODD_LOOKING = {"slap": 0.02, "flip": 0.15, "reach": 0.15}
"""Of each gesture: the hand model, which has seen only simulated ones, takes it for another."""


def touches(context: Context, account: Account, touch: Touch, id: Id) -> Iterator[Option | Fork]:
    """The ways to explain that something came to the centre pile."""
    rates, pile = context.rates, account.pile(None)
    arms = context.owner_odds(account, touch)
    as_reach = context.likelihood(rates.reach, touch) * _looks_like("reach", touch)
    as_flip = context.likelihood(rates.flip, touch) * _looks_like("flip", touch)

    on_pile = context.widths(touch.at, pile.at if pile and pile.at else account.seating.middle) <= ON_PILE
    if on_pile and touch.hand >= LEAST_HAND and Slap in context.game.variant_rules.claim_types:
        yield from _slaps(context, account, touch, id, arms)
        yield from collecting(context, account, touch, arms, context.likelihood(rates.slap, touch))
    if on_pile:
        yield from _flips(context, account, touch, arms, as_flip)
    on_its_way = any(heap.runs and heap.due for heap in account.heaps)
    settled = not account.race or touch.t - account.race.t > RACE_S  # nobody collects while hands are landing
    due = takers(context, account, pile) if pile and settled else {}
    handling = sum(chance * (arms[name] if name else 1) for name, chance in due.items())
    idle = rates.tidying + FIDGET * account.idle_reaches(touch.t - FIDGET_S)
    is_busy = on_its_way or not account.has_seen_a_card  # before the first card, hands shuffle and deal
    handling += (1.0 if is_busy else AFTER_RACE if account.race else idle) * fmean(arms.values())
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
    return account.logging(Hover(hovering.t, _owner(_shares(context.arm_odds(account, hovering.arm, None)))))


def together_s(rules: Rules) -> float:
    """Within how long slaps are put in order together. A narrow dead heat makes the camera's times no surer."""
    return max(rules.tie_ms, Rules().tie_ms) / 1000 + TOGETHER_S


def _looks_like(gesture: Gesture, touch: Touch) -> float:
    """How well the hand's shape and motion suit a gesture."""
    if touch.slap is None or touch.flip is None:
        return 1.0
    seen = {"slap": touch.slap, "flip": touch.flip, "reach": max(1 - touch.slap - touch.flip, 0)}
    return ODD_LOOKING[gesture] + seen[gesture]


def _slaps(context: Context, account: Account, touch: Touch, id: Id, arms: dict[str, float]) -> Iterator[Option]:
    rates, race = context.rates, account.race
    in_race = race is not None and touch.t - race.t <= context.game.longest_race_ms / 1000
    never_seen = context.game.mid_game and not account.has_seen_a_card
    if never_seen or not (account.state.centre or in_race):
        return
    is_faint = touch.speed < SPEED_STEPS[1] or (touch.slap is not None and touch.slap < PLAIN_SLAP)
    if is_faint and not (account.state.matches or (race and in_race and race.on_match)):
        return  # a small child's pat wins a match, but is too like any other touch to suggest one
    racing = {claim.player for claim in race.claims} - {context.game.robot or ""} if race and in_race else set()
    arms = {name: odds * (UNLIKELY if name in racing else 1) for name, odds in arms.items()}
    arm = sum(arms.values()) / max(len(arms) - len(racing), 1)
    on_top = touch.on_hands and in_race
    fit = context.likelihood(rates.later_slap if on_top else rates.slap, touch) * _looks_like("slap", touch)
    fit *= LEFT_AT_ONCE if race and race.touches and in_race and not touch.on_hands else 1
    missed = context.likelihood(rates.near_miss, touch)
    for motive in motives(context, account, touch.t):
        chance = motive.chance * arm
        if touch.cover >= COVER_STEPS[0] or on_top:
            yield Option(chance * fit, partial(_slapped, context, motive, touch, id, _shares(arms)))
        if motive.account is account:
            yield Option(chance * BESIDE * missed, partial(account.did, "reach", touch.t))


def _slapped(context: Context, motive: Motive, touch: Touch, id: Id, shares: dict[str, float]) -> Account:
    """The account with one more slap, put in order with those that came at about the same time."""
    tie_ms, race = context.game.rules.tie_ms, motive.account.race
    together = race and race.touches and touch.t - race.touches[0].t <= together_s(context.game.rules)
    by_hand = (claim for claim in (race.claims if race and together else ()) if not context.game.is_robot(claim.player))
    earlier = [claim for claim in by_hand if isinstance(claim, Slap)]
    hands = (*race.touches, touch) if race and together else (touch,)
    *before, timing = timings(hands, context.impacts_between(hands[0].t, touch.t), context.hearing)
    if race and earlier:
        by_order = tie_ms <= Rules().tie_ms  # a family that widens the dead heat wants near things to be level
        retimed = tuple(
            Slap(round(each.t, 3), slap.player, each.first and by_order, round(each.sigma_s * 1000, 0), id=slap.id)
            for slap, each in zip(earlier, before, strict=True)
        )
        ledger = motive.account.ledger.edit(earlier, retimed)
        claims = tuple(retimed[earlier.index(each)] if each in earlier else each for each in race.claims)
        motive = motive._replace(account=replace(motive.account, ledger=ledger, race=race._replace(claims=claims)))
    unseen_first = race is None and touch.on_hands and context.impacts_between(touch.t - RACE_S, touch.t - EARLIER_S)
    slap = Slap(
        round(timing.t, 3), None if unseen_first else _owner(shares), False, round(timing.sigma_s * 1000, 0), id=id
    )
    return claimed(context, motive, slap, shares, touch)


def _flips(context: Context, account: Account, touch: Touch, arms: dict[str, float], fit: float) -> Iterator[Fork]:
    if account.ledger.in_race(touch.t):
        return
    pile = account.pile(None)
    covered = [pile] if pile and pile.on_table and pile.at and context.widths(pile.at, touch.at) <= ON_PILE else []
    odds = fit * (1 - context.rates.missed_touch) * unfinished(account)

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
    seating = replace(account.seating, wardrobe=account.seating.wardrobe.after_flip(player, touch.colours))
    account = replace(account, laying=Laying(flip, touch, due), untouched_flip=None, seating=seating)
    return account.did("unseen_flip", flip.t, player)


def _shares(odds: dict[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {name: each / total for name, each in odds.items()}


def _owner(shares: dict[str, float]) -> str | None:
    return next((name for name, share in shares.items() if share >= SURE_OWNER), None)
