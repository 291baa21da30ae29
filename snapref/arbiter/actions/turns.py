"""How a player can come to flip a card now: in turn, out of turn, or after others whose flips went unseen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from snapref.arbiter.context import Context
from snapref.arbiter.model.account import Account, Situation
from snapref.arbiter.model.card_prior import after_showing, after_taking
from snapref.arbiter.model.heaps import Heap, PlayedCard
from snapref.arbiter.rates import UNLIKELY
from snapref.rules import Flip, Recount

JUST_BEFORE_S = 0.01
"""What has to be logged before a flip is dated this much before it."""
QUICKEST_FLIP_S = 0.4
"""No two players' flips follow each other sooner."""
MOST_UNSEEN = 2
"""Flips in a row that are inferred from the order of play alone."""
MISCOUNT = 0.05
"""Of decks that are counted empty or nearly so: the count is wrong."""
NEARLY_OUT = 3
"""Cards. Penalties that were not paid and flips that were not seen seldom put a count out by more."""
HABIT = 0.15
"""How far each flip moves the estimate of how often these players flip out of turn."""
# How much likelier an unseen flip is than a skipped turn, by what the camera saw at the pile.
IF_OBSTRUCTED, IF_OCCLUDED, IF_UNTOUCHED = 20.0, 5.0, 0.05


def ways_to_flip(context: Context, account: Account, player: str, t: float) -> Iterator[Situation]:
    """Each way for it to be this player who flips next."""
    state, rates = account.state, context.rates
    if state.turn is None:
        yield 1 / len(state.players), account
        return
    holds_cards = state.cards[player] != 0
    ready = account if holds_cards else recounted(account, player, 1, t)
    odds = 1.0 if holds_cards else MISCOUNT
    if ready.state.turn == player:
        yield odds * (1 - account.disorder), _habit(context, ready, out_of_turn=False)
        return
    yield odds * account.disorder / (len(state.players) - 1), _habit(context, ready, out_of_turn=True)

    order = (state.turn, *context.game.clockwise_after(state.turn))
    skipped = [name for name in takewhile(lambda name: name != player, order) if state.cards[name] != 0]
    if len(skipped) == 1 and not (context.game.mid_game or state.piles[skipped[0]]):
        yield odds * running_out(context, account, skipped[0]), recounted(ready, skipped[0], 0, t)
    if len(skipped) <= MOST_UNSEEN:
        for place, name in enumerate(skipped):
            odds *= rates.unseen_flip * trace_of_flip(context, ready, name, t, flips=len(skipped) - place + 1)
            ready = flip_unseen(context, ready, name, t, flips=len(skipped) - place + 1)
        yield odds, ready


def readiness(account: Account, player: str, t: float) -> float:
    """The odds that a player can have a card down so soon after the last flip, or after their own slap."""
    claims = account.race.claims if account.race and account.race.touches else ()
    busy = max([last_flip_at(account), *(claim.t for claim in claims if claim.player == player)])
    return min(1.0, max(UNLIKELY**2, ((t - busy) / QUICKEST_FLIP_S) ** 4)) if busy else 1.0


def running_out(context: Context, account: Account, player: str) -> float:
    """The probability that a player's deck is really empty, although the count says that it is not."""
    return MISCOUNT * (1 if (account.state.draw[player] or 0) <= NEARLY_OUT else UNLIKELY)


def recounted(account: Account, player: str, cards: int, t: float) -> Account:
    """The account in which a player's deck turns out to have this many cards."""
    recount = Recount(t - JUST_BEFORE_S, draw={player: cards}, source="seen")
    return account.logging(recount).did("miscount", t, player)


def trace_of_flip(context: Context, account: Account, player: str, t: float, flips: int) -> float:
    """The odds, from what the camera did see, that a player flipped unseen as one of so many acts up to `t`."""
    owner = player if context.game.own_piles else None
    pile = account.pile(owner)
    odds = 1.0 if t - last_flip_at(account) >= flips * QUICKEST_FLIP_S else UNLIKELY
    if account.state.draw[player] == 0:
        odds *= context.rates.missed_clearing
    if account.state.matches:
        odds *= context.rates.missed_match
    if owner is None:
        odds *= context.rates.missed_touch
    if pile is None or pile.track is None:
        place = account.seating.pile_of(owner)
        face_there = place is not None and any(context.widths(face, place) < 2 for face in context.stray_faces)
        return odds * (IF_OCCLUDED if face_there else 1)
    if not account.ruled_pile(owner):
        odds *= context.rates.ignored_ruling
    if pile.track in context.obstructed:
        return odds * IF_OBSTRUCTED
    since = context.occluded.get(pile.track, t)
    if since > t - QUICKEST_FLIP_S:  # a later occlusion is by the hand that acts at `t`
        return odds * IF_UNTOUCHED
    return odds * (IF_OCCLUDED if owner else 1)


def flip_unseen(context: Context, account: Account, player: str, before: float, flips: int) -> Account:
    """The account in which a player flipped an unseen card, as the first of so many evenly spaced acts."""
    last = last_flip_at(account)
    t = max(last + (before - last) / flips, before - (flips - 1) * 3 * QUICKEST_FLIP_S)
    return flipped(context, account, player, t, PlayedCard(None)).did("unseen_flip", t, player)


def last_flip_at(account: Account) -> float:
    """When the latest flip was, or else the start."""
    return next((event.t for _, event in account.ledger.history() if isinstance(event, Flip)), 0.0)


def flipped(context: Context, account: Account, player: str, t: float, played: PlayedCard) -> Account:
    """The account with one more flip, in the ledger and on that player's pile or the centre pile."""
    owner = player if context.game.own_piles else None
    pile, before, in_race = account.pile(owner), len(account.ruled_pile(owner)), account.ledger.in_race(t)
    account = account.logging(Flip(t, player, played.card))
    if in_race and owner is None:
        return account  # it lands on hands, and goes back to its player
    assert isinstance(account.ledger.event, Flip)
    played = replace(played, flip=account.ledger.event)
    goes_on = len(account.ruled_pile(owner)) > before > 0 or account.state.over
    if pile and goes_on:
        heap = replace(pile, runs=(*pile.runs[:-1], (*pile.runs[-1], played)), lifted_at=None, mover=None)
    elif pile and in_race:
        heap = replace(pile, runs=(*pile.runs, (played,)))
    else:
        heap = Heap("pile", owner, ((played,),))
        if pile and before and owner:  # the rules have taken the flip to imply a turnover
            account = after_taking(account, pile, owner)
    account = after_showing(account.with_heaps(heap, without=(pile,)), [played.card], player)
    return replace(account, race=account.race if in_race else None, laying=None)


def _habit(context: Context, account: Account, *, out_of_turn: bool) -> Account:
    aim = 1.0 if out_of_turn else context.rates.out_of_turn
    if abs(aim - account.disorder) < UNLIKELY * context.rates.out_of_turn:
        return account
    step = HABIT * min(1.0, 10 * account.disorder) if out_of_turn else 2 * HABIT
    return replace(account, disorder=account.disorder + step * (aim - account.disorder))
