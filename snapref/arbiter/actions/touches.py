"""Explanations of a touch on the centre pile: a slap, a flip, a hand that tidies or collects, or no hand at all."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import radians
from statistics import fmean

from snapref.arbiter.actions.claims import RACE_S, Motive, claimed, motives
from snapref.arbiter.actions.flips import HIDES_CARD, LAYS_WITHIN_S, likely_turn, unfinished
from snapref.arbiter.actions.piles import ready_to_flip
from snapref.arbiter.actions.slap_order import timings
from snapref.arbiter.actions.takes import takers
from snapref.arbiter.actions.tribute import collecting
from snapref.arbiter.actions.turns import flipped, last_flip_at
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Claims, Fork, Laying, Option
from snapref.arbiter.model.heaps import PlayedCard
from snapref.arbiter.rates import COVER_STEPS, SPEED_STEPS, UNLIKELY
from snapref.rules import Flip, Hover, Id, Rules, Slap
from vision.evidence import Gesture, Hovering, Touch

LEAST_HAND = 0.2
"""A touch that is less likely than this to be a hand can neither win nor lose."""
PLAIN_SLAP = 0.9
"""With no match in view, a touch must look this much like a slap. Brisk hands in real clips come up to it."""
PLAIN_ARM = radians(13)
"""And unless it is heard, its arm's direction must be this sure. That of a simulated head that leans in seldom is."""
SURE_HOVER = 0.8
SURE_OWNER = 0.9
"""Below this probability a slap names no player."""
ON_PILE = 2.0
"""Card widths from the centre pile, beyond which a touch was on some other heap."""
TOGETHER_S = 0.03
"""Slaps this far beyond the tie window are still put in order together."""
LATER_HANDS_S = 0.3
"""Hands that join a race within this help to say whose the first was."""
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
PLAINLY_ON_TOP = 0.99
"""So does one that looks this much as if it lay on another, whatever was heard."""
LEFT_AT_ONCE = 0.1
"""Of slaps that follow another: the first hand has already gone, or is not seen."""
SWOOPS = 0.3
"""Of hands that come for a pile which they have earned: it is as fast as a slap."""
CROSSED = 0.5
"""Of flips, for each square radian of doubt: the hand model has followed the last player's arm, which is leaving."""
BOTH_HANDS = 0.15
"""Of slaps: the player's other hand follows. A guess."""
BESIDE = 0.05
"""Of slaps: it lands beside the pile."""
ODD_LOOKING = {"slap": 0.02, "flip": 0.15, "reach": 0.15}
"""Of each gesture: the hand model, which has seen only simulated ones, takes it for another."""
UNMISTAKABLE, NO_FLIP = 0.999, 0.003
"""Three in four simulated slaps look this much like one, and no real reach has. Nor has a flip looked this little."""
SELDOM = 0.2
"""Of gestures that the model takes for another: it is as sure as that."""


def touches(context: Context, account: Account, touch: Touch, id: Id) -> Iterator[Option | Fork]:
    """The ways to explain that something came to the centre pile."""
    rates, pile = context.rates, account.pile(None)
    arms = context.owner_odds(account, touch)
    if touch.on_hands and account.race and account.race.touches and touch.t - account.race.t <= RACE_S:
        yield _other_hand(context, account, account.race, touch, arms)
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
    return account.logging(Hover(hovering.t, _owner(_shares(context.arm_odds(account, hovering.arm, None)))))


def dead_heat_s(rules: Rules) -> float:
    """Within how long two slaps may be level. A narrow tie window makes the camera's times no surer."""
    return max(rules.tie_ms, Rules().tie_ms) / 1000


def is_plain_slap(touch: Touch, heard: bool = False) -> bool:
    """Whether a touch is enough like a slap to be weighed as one when no match is in view."""
    looks_it = touch.slap is None or touch.slap >= PLAIN_SLAP
    return looks_it and touch.speed >= SPEED_STEPS[1] and (heard or touch.arm_sigma <= PLAIN_ARM)


def _looks_like(gesture: Gesture, touch: Touch) -> float:
    """How well the hand's shape and motion suit a gesture."""
    if touch.slap is None or touch.flip is None:
        return 1.0
    seen = {"slap": touch.slap, "flip": touch.flip, "reach": max(1 - touch.slap - touch.flip, 0)}
    ruled_out = touch.slap >= UNMISTAKABLE or (gesture == "flip" and touch.flip < NO_FLIP)
    return ODD_LOOKING[gesture] * (SELDOM if ruled_out else 1) + seen[gesture]


def _slaps(context: Context, account: Account, touch: Touch, id: Id, arms: dict[str, float]) -> Iterator[Option]:
    rates, race = context.rates, account.race
    in_race = race is not None and touch.t - race.t <= context.game.longest_race_ms / 1000
    never_seen = context.game.mid_game and not account.has_seen_a_card
    if never_seen or not (account.state.centre or in_race):
        return
    heard = bool(context.impacts_between(touch.t, touch.t))
    in_view = account.state.matches and not _is_dug_up(account)
    if not (is_plain_slap(touch, heard) or in_view or (race and in_race and race.on_match)):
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
        if motive.account is account and touch.cover < COVER_STEPS[1]:
            yield Option(chance * BESIDE * missed, partial(account.did, "reach", touch.t))


def _is_dug_up(account: Account) -> bool:
    """Whether the centre pile shows a buried card in place of the one that the rules have on top."""
    shown = (each.kind for each in reversed(account.actions) if each.kind in ("bare", "move", "flip", "unseen_flip"))
    return next(shown, None) == "bare"


def _other_hand(context: Context, account: Account, race: Claims, touch: Touch, arms: dict[str, float]) -> Option:
    """A player who has slapped brings their other hand down too, which is no new claim."""
    arm = sum(arms[claim.player] for claim in race.claims if claim.player in arms)
    fit = context.likelihood(context.rates.later_slap, touch) * _looks_like("slap", touch)
    return Option(BOTH_HANDS / RACE_S * arm * fit, partial(account.did, "reach", touch.t))


def _slapped(context: Context, motive: Motive, touch: Touch, id: Id, shares: dict[str, float]) -> Account:
    """The account with one more slap, put in order with those that came at about the same time."""
    tie_ms, race = context.game.rules.tie_ms, motive.account.race
    together = race and race.touches and touch.t - race.touches[0].t <= dead_heat_s(context.game.rules) + TOGETHER_S
    by_hand = (claim for claim in (race.claims if race and together else ()) if not context.game.is_robot(claim.player))
    earlier = [claim for claim in by_hand if isinstance(claim, Slap)]
    hands = (*race.touches, touch) if race and together else (touch,)
    *before, timing = timings(hands, context.impacts_between(hands[0].t, touch.t), context.hearing)
    # One that comes after the dead heat leaves the earlier ones as they are, as their ruling may have been given.
    plainly_later = earlier and round(round(timing.t, 3) - earlier[-1].t, 3) > dead_heat_s(context.game.rules)
    if race and earlier and not plainly_later:
        by_order = tie_ms <= Rules().tie_ms  # a family that widens the dead heat wants near things to be level
        retimed = tuple(
            Slap(round(each.t, 3), slap.player, each.first and by_order, round(each.sigma_s * 1000, 0), id=slap.id)
            for slap, each in zip(earlier, before, strict=True)
        )
        ledger = motive.account.ledger.edit(earlier, retimed)
        claims = tuple(retimed[earlier.index(each)] if each in earlier else each for each in race.claims)
        motive = motive._replace(account=replace(motive.account, ledger=ledger, race=race._replace(claims=claims)))
    unseen_first = race is None and _follows_another(context, touch)
    slap = Slap(
        round(timing.t, 3), None if unseen_first else _owner(shares), False, round(timing.sigma_s * 1000, 0), id=id
    )
    motive = motive._replace(account=_by_elimination(motive.account, touch, shares))
    claimant = _other_than(dict.fromkeys(shares, 1.0), shares) if unseen_first else shares
    account = claimed(context, motive, slap, claimant, touch)
    if slap.player and not touch.on_hands:
        return replace(account, seating=account.seating.after_look(slap.player, touch.colours))
    return account


def _by_elimination(account: Account, later: Touch, shares: dict[str, float]) -> Account:
    """A player whose hand joins a race was probably not its first, which may leave only one who was."""
    race = account.race
    if not (race and race.touches and account.state.ask) or later.t - race.t > LATER_HANDS_S:
        return account
    first, claimant = race.claims[0], _other_than(race.claimant, shares)
    if first.player or not isinstance(first, Slap) or account.ledger.as_corrected(first) != first:
        return account
    named = replace(first, player=_owner(claimant))
    race = race._replace(claims=(named, *race.claims[1:]), claimant=claimant)
    return replace(account, ledger=account.ledger.edit([first], [named]) if named.player else account.ledger, race=race)


def _other_than(odds: Mapping[str, float], shares: dict[str, float]) -> dict[str, float]:
    return _shares({name: each * (1 - (1 - BOTH_HANDS) * shares.get(name, 0.0)) for name, each in odds.items()})


def _follows_another(context: Context, touch: Touch) -> bool:
    """Whether a slap that seems the first of its race came down on one that the camera missed."""
    heard_earlier = bool(context.impacts_between(touch.t - RACE_S, touch.t - EARLIER_S))
    if touch.on_top is None:
        return touch.on_hands and heard_earlier
    return touch.on_top >= (0.5 if heard_earlier else PLAINLY_ON_TOP)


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


def _shares(odds: dict[str, float]) -> dict[str, float]:
    total = sum(odds.values())
    return {name: each / total for name, each in odds.items()}


def _owner(shares: dict[str, float]) -> str | None:
    return next((name for name, share in shares.items() if share >= SURE_OWNER), None)
