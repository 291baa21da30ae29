"""How a player can come to flip a card now: in turn, out of turn, or after others whose flips went unseen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from math import exp, inf, log

from snapref.arbiter.actions.counts import GUESSED, has_more, having_more, ran_out, running_out
from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Situation
from snapref.arbiter.model.card_prior import after_showing, after_taking
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Flip
from snapref.rules.variants.tribute_game import LONGEST_CHALLENGE

QUICKEST_FLIP_S = 0.4
"""No two players' flips follow each other sooner, unless their usual gap is less than twice this."""
LANDS_AFTER_S = 0.1
"""From a card coming over a pile to its landing."""
MOST_SKIPPED, MOST_UNSEEN = 3, 2
"""Turns in a row that are explained from the order of play alone, and how many of them by unseen flips."""
HABIT = 0.15
"""How far each flip moves the estimates of the players' tempo, and of how often they flip out of turn."""
TEMPO_SPREAD = 0.25
"""The standard deviation of the logarithm of the time between flips, while nothing interrupts them."""
DAWDLES = 0.1
"""Of those times: it may be almost anything."""
UNREAD_CHANGES_TURN = 0.2
"""Of flips soon after an unread card in a game of tribute: that was a court card, so another player is due."""
IF_OCCLUDED, IF_UNTOUCHED = 5.0, 0.04
"""How much likelier an unseen flip is if its pile has been covered since, and if it has been in view all along."""


def ways_to_flip(context: Context, account: Account, player: str, t: float) -> Iterator[Situation]:
    """Each way for it to be this player who flips next."""
    state = account.state
    if state.turn is None:
        yield 1 / len(state.players), account
        return
    holds_cards = state.cards[player] != 0
    ready = account if holds_cards else has_more(account, player, t)
    odds = 1.0 if holds_cards else having_more(account, player)
    if ready.state.turn == player:
        yield odds * (1 - account.disorder), _habit(context, ready, out_of_turn=False)
        return
    if context.game.variant_rules.has_tribute and None in state.centre[-LONGEST_CHALLENGE:]:
        yield odds * UNREAD_CHANGES_TURN / (len(state.players) - 1), ready
    yield (
        odds * account.disorder / max(len(state.players) - 1, 1),
        _habit(context, ready, out_of_turn=True).doubting(GUESSED, state.turn),
    )

    order = (state.turn, *context.game.clockwise_after(state.turn))
    skipped = [name for name in takewhile(lambda name: name != player, order) if state.cards[name] != 0]
    if len(skipped) <= MOST_SKIPPED:
        yield from _skipping(context, ready, skipped, t, odds / in_tempo(account, t, 1), partial(in_tempo, account, t))


def _skipping(
    context: Context,
    account: Account,
    skipped: list[str],
    t: float,
    odds: float,
    tempo: Callable[[int], float],
    flips: int = 1,
) -> Iterator[Situation]:
    """Each way for these players' turns to have gone by: by a flip that went unseen, or with no cards left."""
    if not skipped:
        yield odds * tempo(flips), account
        return
    player, *rest = skipped
    if not (account.state.draw[player] is None or account.state.piles[player]):
        spent = odds * running_out(account, player)
        yield from _skipping(context, ran_out(account, player, t), rest, t, spent, tempo, flips)
    if flips <= MOST_UNSEEN:
        odds *= context.rates.unseen_flip * trace_of_flip(context, account, player, t)
        unseen = flip_unseen(context, account, player, t, acts=len(skipped) + 1).doubting(GUESSED, player)
        yield from _skipping(context, unseen, rest, t, odds, tempo, flips + 1)


def readiness(account: Account, player: str, t: float) -> float:
    """The odds that a player can have a card down so soon after what happened last, or after their own slap."""
    claims = account.race.claims if account.race and account.race.touches else ()
    slapped = max((claim.t for claim in claims if claim.player == player), default=-inf)
    (since, _), usual = _calm_since(account), account.tempo or 1.0
    hurried = in_tempo(account, t, 1) / in_tempo(account, since + usual, 1) if since and t < since + usual else 1.0
    return max(UNLIKELY**2, min(1.0, hurried, (max(t - slapped, 0) / QUICKEST_FLIP_S) ** 4))


def in_tempo(account: Account, t: float, acts: float) -> float:
    """The density, for each second, of the last of so many acts coming at this time, each a usual gap apart."""
    since, steady = _calm_since(account)
    gap = max(t - since, 0.01)
    least = acts * min(QUICKEST_FLIP_S, (account.tempo or 1.3) / 2)
    if gap < least:
        return UNLIKELY * DAWDLES * (gap / least) ** 2
    usual = (account.tempo or 1.3) * (acts if steady else acts + 0.3)
    spread = TEMPO_SPREAD * (1 if steady and account.tempo else 2)
    z = log(gap / usual)
    return ((1 - DAWDLES) * exp(-((z / spread) ** 2) / 2) / spread + DAWDLES * exp(-z * z / 2)) / (2.5 * gap)


def trace_of_flip(context: Context, account: Account, player: str, t: float) -> float:
    """The odds, from what the camera did see of their pile, that a player flipped unseen some time before `t`."""
    owner = player if context.game.own_piles else None
    pile, rates = account.pile(owner), context.rates
    odds = rates.missed_match if account.state.matches or account.state.ask else 1.0
    if account.state.draw[player] == 0 and pile and pile.tracked:
        odds *= rates.missed_clearing
    if owner is None:
        odds *= rates.missed_touch
    if pile is None or pile.track is None:
        return odds
    if not account.ruled_pile(owner):
        odds *= rates.ignored_ruling
    if context.occluded.get(pile.track, t) > t - QUICKEST_FLIP_S:  # a later occlusion is by the hand that acts at `t`
        return odds * IF_UNTOUCHED
    return odds * (IF_OCCLUDED if owner else 1)


def flip_unseen(context: Context, account: Account, player: str, before: float, acts: int) -> Account:
    """The account in which a player flipped an unseen card, as the first of so many acts up to a time."""
    since, pile = _calm_since(account)[0], account.pile(player if context.game.own_piles else None)
    t = max(since + (before - since) / acts, before - (acts - 1) * (account.tempo or 1.3))
    covered = context.occluded.get(pile.track, 0.0) if pile and pile.track is not None else 0.0
    t = covered + LANDS_AFTER_S if since < covered < before - QUICKEST_FLIP_S else t
    return flipped(context, account, player, t, PlayedCard(None)).did("unseen_flip", t, player)


def last_flip_at(account: Account) -> float:
    """When the latest flip was, or else the start."""
    return next((event.t for _, event in account.ledger.history() if isinstance(event, Flip)), 0.0)


def last_flipper(account: Account) -> str | None:
    """Who made the latest flip."""
    return next((event.player for _, event in account.ledger.history() if isinstance(event, Flip)), None)


def flipped(context: Context, account: Account, player: str, t: float, played: PlayedCard) -> Account:
    """The account with one more flip, in the ledger and on that player's pile or the centre pile."""
    owner = player if context.game.own_piles else None
    pile, before, in_race = account.pile(owner), len(account.ruled_pile(owner)), account.ledger.in_race(t)
    (since, steady), tempo = _calm_since(account), account.tempo
    if steady and t > since:
        tempo = tempo * min(max((t - since) / tempo, 0.5), 1.6) ** HABIT if tempo else min(t - since, 2.0)
    account = account.logging(Flip(t, player, played.card))
    if in_race and owner is None:
        return account  # it lands on hands, and goes back to its player
    assert isinstance(account.ledger.event, Flip)
    played = replace(played, flip=account.ledger.event)
    goes_on = len(account.ruled_pile(owner)) > before > 0 or account.state.over or account.ledger.earning_flip
    if pile and goes_on:
        heap = replace(pile, runs=(*pile.runs[:-1], (*pile.runs[-1], played)), mover=None, left_at=None)
    elif pile and (in_race or not before):
        heap = replace(pile, runs=(*pile.runs, (played,)))
    else:
        heap = Heap("pile", owner, ((played,),))
        if pile and owner:  # the rules have taken the flip to imply a turnover
            account = after_taking(account, pile, owner)
    account = after_showing(account.with_heaps(heap, without=(pile,)), [played.card], player)
    return replace(account, race=account.race if in_race else None, laying=None, tempo=tempo)


def _calm_since(account: Account) -> tuple[float, bool]:
    """When the last thing happened that a flip has to wait for, and whether that was a flip."""
    flip = last_flip_at(account)
    others = (each.t for each in reversed(account.actions) if each.kind in _INTERRUPTIONS)
    other = next(others, 0.0)
    return max(flip, other), flip > other


_INTERRUPTIONS = ("slap", "call", "take", "turn_over", "lift", "move", "bare", "pot")


def _habit(context: Context, account: Account, *, out_of_turn: bool) -> Account:
    aim = 1.0 if out_of_turn else context.rates.out_of_turn
    if abs(aim - account.disorder) < UNLIKELY * context.rates.out_of_turn:
        return account
    step = HABIT * min(1.0, 5 * account.disorder) if out_of_turn else 2 * HABIT
    return replace(account, disorder=account.disorder + step * (aim - account.disorder))
