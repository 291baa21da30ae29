"""A slap as the explanation of a touch: whether it is one, whose it is, and where it stands in its race."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import radians

from snapref.arbiter.actions.claims import RACE_S, Motive, claimed, motives
from snapref.arbiter.actions.gestures import looks_like
from snapref.arbiter.actions.slap_order import timings
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Claims, Option
from snapref.arbiter.rates import COVER_STEPS, SPEED_STEPS, UNLIKELY
from snapref.rules import Id, Rules, Slap
from vision.evidence import Touch

PLAIN_SLAP = 0.9
"""With no match in view, a touch must look this much like a slap. Brisk hands in real clips come up to it."""
PLAIN_ARM = radians(13)
"""And unless it is heard, its arm's direction must be this sure. That of a simulated head that leans in seldom is."""
SURE_OWNER = 0.9
"""Below this probability a slap names no player."""
TOGETHER_S = 0.03
"""Slaps this far beyond the tie window are still put in order together."""
LATER_HANDS_S = 0.3
"""Hands that join a race within this help to say whose the first was."""
EARLIER_S = 0.1
"""A hand that lands on others, with an impact so long before it, follows a slap that the camera missed."""
PLAINLY_ON_TOP = 0.99
"""So does one that looks this much as if it lay on another, whatever was heard."""
LEFT_AT_ONCE = 0.1
"""Of slaps that follow another: the first hand has already gone, or is not seen."""
BOTH_HANDS = 0.15
"""Of slaps: the player's other hand follows. A guess."""
BESIDE = 0.05
"""Of slaps: it lands beside the pile."""


def slaps(context: Context, account: Account, touch: Touch, id: Id, arms: dict[str, float]) -> Iterator[Option]:
    """Each reason for this touch to be a slap. `arms` are the odds of its being each player's."""
    rates, race = context.rates, account.race
    in_race = race is not None and touch.t - race.t <= context.game.longest_race_ms / 1000
    never_seen = context.game.mid_game and not account.has_seen_a_card
    if never_seen or not (account.state.centre or in_race):
        return
    in_view = account.state.matches and not _is_dug_up(account)
    if not (is_plain_slap(touch, context.is_heard(touch)) or in_view or (race and in_race and race.on_match)):
        return  # a small child's pat wins a match, but is too like any other touch to suggest one
    racing = {claim.player for claim in race.claims} - {context.game.robot or ""} if race and in_race else set()
    arms = {name: odds * (UNLIKELY if name in racing else 1) for name, odds in arms.items()}
    arm = sum(arms.values()) / max(len(arms) - len(racing), 1)
    on_top = touch.on_hands and in_race
    fit = context.likelihood(rates.later_slap if on_top else rates.slap, touch) * looks_like("slap", touch)
    fit *= LEFT_AT_ONCE if race and race.touches and in_race and not touch.on_hands else 1
    missed = context.likelihood(rates.near_miss, touch)
    for motive in motives(context, account, touch.t):
        chance = motive.chance * arm
        if touch.cover >= COVER_STEPS[0] or on_top:
            yield Option(chance * fit, partial(_slapped, context, motive, touch, id, shares_of(arms)))
        if motive.account is account and touch.cover < COVER_STEPS[1]:
            yield Option(chance * BESIDE * missed, partial(account.did, "reach", touch.t))


def other_hand(context: Context, account: Account, race: Claims, touch: Touch, arms: dict[str, float]) -> Option:
    """A player who has slapped brings their other hand down too, which is no new claim."""
    arm = sum(arms[claim.player] for claim in race.claims if claim.player in arms)
    fit = context.likelihood(context.rates.later_slap, touch) * looks_like("slap", touch)
    return Option(BOTH_HANDS / RACE_S * arm * fit, partial(account.did, "reach", touch.t))


def dead_heat_s(rules: Rules) -> float:
    """Within how long two slaps may be level. A narrow tie window makes the camera's times no surer."""
    return max(rules.tie_ms, Rules().tie_ms) / 1000


def is_plain_slap(touch: Touch, heard: bool = False) -> bool:
    """Whether a touch is enough like a slap to be weighed as one when no match is in view."""
    looks_it = touch.slap is None or touch.slap >= PLAIN_SLAP
    return looks_it and touch.speed >= SPEED_STEPS[1] and (heard or touch.arm_sigma <= PLAIN_ARM)


def shares_of(odds: dict[str, float]) -> dict[str, float]:
    """From the players' odds to their probabilities."""
    total = sum(odds.values())
    return {name: each / total for name, each in odds.items()}


def sure_owner(shares: dict[str, float]) -> str | None:
    """The player whose hand it is, if that is sure enough."""
    return next((name for name, share in shares.items() if share >= SURE_OWNER), None)


def _is_dug_up(account: Account) -> bool:
    """Whether the centre pile shows a buried card in place of the one that the rules have on top."""
    shown = (each.kind for each in reversed(account.actions) if each.kind in ("bare", "move", "flip", "unseen_flip"))
    return next(shown, None) == "bare"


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
        round(timing.t, 3), None if unseen_first else sure_owner(shares), False, round(timing.sigma_s * 1000, 0), id=id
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
    named = replace(first, player=sure_owner(claimant))
    race = race._replace(claims=(named, *race.claims[1:]), claimant=claimant)
    return replace(account, ledger=account.ledger.edit([first], [named]) if named.player else account.ledger, race=race)


def _other_than(odds: Mapping[str, float], shares: dict[str, float]) -> dict[str, float]:
    return shares_of({name: each * (1 - (1 - BOTH_HANDS) * shares.get(name, 0.0)) for name, each in odds.items()})


def _follows_another(context: Context, touch: Touch) -> bool:
    """Whether a slap that seems the first of its race came down on one that the camera missed."""
    heard_earlier = bool(context.impacts_between(touch.t - RACE_S, touch.t - EARLIER_S))
    if touch.on_top is None:
        return touch.on_hands and heard_earlier
    return touch.on_top >= (0.5 if heard_earlier else PLAINLY_ON_TOP)
