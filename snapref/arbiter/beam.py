"""The likeliest accounts of the table after some evidence, and how they take in the next piece."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from heapq import heapify, heappop, heappush
from itertools import chain, count
from math import inf
from typing import NamedTuple

from calibration.table import Table
from snapref.arbiter.actions import calls, counts, flips, moves, sightings, takes, told, touches, waits
from snapref.arbiter.certainty import REVIEW_S, answered_at, is_agreed, without_doubtful
from snapref.arbiter.context import Context
from snapref.arbiter.inputs import Buzz, Sensed
from snapref.arbiter.model.account import Account, Fork, Option
from snapref.arbiter.model.card_prior import Likelihood
from snapref.arbiter.model.ledger import Ledger, inferred_id
from snapref.arbiter.model.seating import Seating
from snapref.arbiter.rates import Rates
from snapref.hearing.reports import HeardCall
from snapref.rules import Game, Id, Observation
from vision.evidence import (
    Clearing,
    Found,
    Hovering,
    Landing,
    Obstruction,
    Resighting,
    Scale,
    Survey,
    Touch,
    Visibility,
)

WIDTH = 12
"""The most accounts that are kept."""
LEAST_ODDS = 1e-4
"""An account is dropped when it is so much less probable than the best."""
SETTLE_S = 5.0
"""Accounts that have differed from the best for between one and two of these are dropped, to make room."""
USUAL_SIZE = (320, 180)
"""Of the working frame, until the camera says."""
REVIEW_AT_FLIP_S = 0.5
"""A flip this long after a claim shows that play has gone on, so the accounts get no more time to agree."""
ANSWER_REVIEW_S = moves.TAKEN_WITHIN_S + 0.1
"""Only a heap that then stays where it was put is known to be a pot."""
DELAYED = 0.1
"""Of heaps that are on their way somewhere: it takes longer than expected."""


class Review(NamedTuple):
    """The time of a claim or an answer on which the accounts have yet to agree, and by when they must."""

    t: float
    due: float


class Scored(NamedTuple):
    """An account with its probability among those of a beam."""

    probability: float
    account: Account
    ancestor: int = 0
    """The place in the beam, when that last settled, of the account that this one comes from."""


@dataclass(frozen=True)
class Beam:
    """It is never changed, so an earlier one can be taken up again when evidence comes late."""

    context: Context
    table: Table | None
    scored: tuple[Scored, ...]
    """The most probable first."""
    reviews: tuple[Review, ...] = ()
    settled_at: float = 0.0
    counted_at: float = 0.0
    """The count of each deck that was emptied before this has been doubted."""

    @staticmethod
    def start(game: Game, table: Table | None, observations: Iterable[Observation], rates: Rates) -> "Beam":
        """The one account of a new game, or of one that is resumed from its log."""
        context = Context(game, rates)
        seating = Seating.of(game.players, USUAL_SIZE, table)
        account = Account(Ledger.of(game, observations), (), seating, rates.out_of_turn)
        if stale := account.robot_claim:  # nobody could race it while the game was stopped
            account = replace(account, robot_done=stale.id)
        return Beam(context, table, (Scored(1.0, told.with_piles_as_ruled(context, account)),))

    @property
    def best(self) -> Account:
        return self.scored[0].account

    @cached_property
    def next_deadline(self) -> float:
        """When the passing of time alone next changes the beam."""
        expected = (t for each in self.scored for t in each.account.deadlines)
        return min(chain(expected, (each.due for each in self.reviews)), default=inf)

    def until(self, t: float) -> "Beam":
        """The beam if no more evidence comes before this time."""
        beam = self
        while (now := beam.next_deadline) <= t and now < inf:
            if any(now in account.deadlines for _, account in beam):
                beam = beam._explained(partial(_overdue, self.context, now))
            beam = beam._reviewed(now)
        return beam

    def after(self, item: Sensed | Observation, serial: int, impacts: tuple[float, ...]) -> "Beam":
        """The beam with one more piece of evidence, which happened after all before it.

        `serial` tells it from every other, and `impacts` are the times of those that were heard near it.
        """
        beam = self.until(item.t)._settled(item.t)
        context = replace(beam.context, impacts=impacts) if isinstance(item, Touch) else beam.context
        if isinstance(item, Observation):
            return beam._explained(lambda account: [told.told(context, account, item, serial)])
        if isinstance(item, Survey):
            seen = counts.decks_in(context, beam.best.seating, item)
            beam = beam._explained(lambda account: counts.surveys(context, account, item, seen))
            return replace(beam, context=counts.surveyed(context, beam.best, item, seen))._reviewed(-inf)
        if (explain := beam._explainer(context, item, inferred_id(serial))) is None:
            return replace(beam, context=context.after(item))
        asking, beam = any(account.state.ask for _, account in beam), beam._explained(explain)
        reviews = [Review(item.t, item.t + REVIEW_S)] if isinstance(item, Touch | HeardCall | Buzz) else []
        if asking and isinstance(item, Landing | Clearing):
            reviews += (Review(t, item.t + ANSWER_REVIEW_S) for t in sorted(answered_at(list(beam), item.t)))
        earlier = (each for each in beam.reviews if all(each.t != new.t for new in reviews))
        beam = replace(beam, context=context.after(item), reviews=(*earlier, *reviews))
        played_on = isinstance(item, Landing) and any(each.kind == "flip" for each in beam.best.actions[-1:])
        if played_on:
            since = beam.counted_at
            beam = replace(
                beam._explained(lambda each: counts.last_cards(each, since, item.t)), counted_at=item.t + 0.001
            )
        return beam._reviewed(item.t + REVIEW_S - REVIEW_AT_FLIP_S if played_on else -inf)

    def _explainer(self, context: Context, item: Sensed, id: Id) -> Callable[[Account], Iterable[Option | Fork]] | None:
        if isinstance(item, Landing | Found | Resighting):
            reading = Likelihood(item.top.probs, context.game.card_set, context.rates.misread)
        match item:
            case Landing():
                sized = context.sized_by(item)
                return lambda each: chain(
                    flips.flips(sized, each, item, reading), moves.moves(sized, each, item, reading)
                )
            case Found():
                return lambda each: sightings.finds(context.sized_by(item), each, item, reading)
            case Resighting():
                return lambda each: [sightings.resightings(context, each, item, reading)]
            case Obstruction():
                return lambda each: sightings.obstructions(context, each, item)
            case Clearing():
                return lambda each: takes.clearings(context, each, item)
            case Touch() if not context.game.own_piles:
                return lambda each: touches.touches(context, each, item, id)
            case HeardCall():
                return lambda each: calls.calls(context, each, item, id)
            case Buzz():
                return lambda each: calls.buzzes(context, each, item, id)
            case Hovering():
                return lambda each: [Option(1.0, lambda: touches.hovered(context, each, item))]
            case Visibility():
                return lambda each: [Option(1.0, lambda: sightings.lost_sight(each, item))]
            case Scale() if item.size != self.best.seating.size:
                seating = Seating.of(context.game.players, item.size, self.table)
                return lambda each: [Option(1.0, lambda: replace(each, seating=seating))]
        return None

    def _explained(self, explain: Callable[[Account], Iterable[Option | Fork]]) -> "Beam":
        """Keeps the likeliest explanations. Those that come to the same are merged, and their probabilities added."""
        order, kept, least = count(), dict[Hashable, Scored](), 0.0
        queue = [
            (-parent.probability * option.weight, next(order), option, parent)
            for parent in self.scored
            for option in explain(parent.account)
        ]
        heapify(queue)
        while queue and len(kept) < WIDTH and (weight := -queue[0][0]) >= least:
            _, _, option, parent = heappop(queue)
            if isinstance(option, Fork):
                for each in option.options():
                    heappush(queue, (-parent.probability * each.weight, next(order), each, parent))
                continue
            account, least = option.outcome(), max(least, LEAST_ODDS * weight)
            alike = kept.get(signature := account.signature)
            kept[signature] = (
                alike._replace(probability=alike.probability + weight)
                if alike
                else Scored(weight, account, parent.ancestor)
            )
        return self._of(kept.values())

    def _reviewed(self, until: float) -> "Beam":
        """Ends the review of each moment on which the accounts agree, and of each that is due by a time."""
        beam, still_open = self, []
        for t, due in self.reviews:
            if is_agreed(list(beam), t):
                continue
            if due > until:
                still_open.append(Review(t, due))
                continue
            revised = zip(beam.scored, without_doubtful(list(beam), t), strict=True)
            beam = replace(beam, scored=tuple(each._replace(account=account) for each, account in revised))
        return replace(beam, reviews=tuple(still_open)) if len(still_open) < len(self.reviews) else self

    def _settled(self, t: float) -> "Beam":
        if t < self.settled_at + SETTLE_S:
            return self
        family = [each for each in self.scored if each.ancestor == self.scored[0].ancestor]
        renumbered = (each._replace(ancestor=place) for place, each in enumerate(family))
        return replace(self._of(renumbered), settled_at=t)

    def _of(self, scored: Iterable[Scored]) -> "Beam":
        ranked = sorted(scored, key=lambda each: -each.probability)
        total = sum(each.probability for each in ranked)
        return replace(self, scored=tuple(each._replace(probability=each.probability / total) for each in ranked))

    def __iter__(self) -> Iterator[tuple[float, Account]]:
        return ((each.probability, each.account) for each in self.scored)


def _overdue(context: Context, now: float, account: Account) -> Iterator[Option]:
    """What an account expected by now has not been reported, which counts against it."""
    odds = 1.0
    if account.laying and account.laying.due == now:
        odds, account = context.rates.unseen_flip, replace(account, laying=account.laying._replace(due=None))
    for heap in account.heaps:
        if heap.due == now:
            odds, account = odds * DELAYED, account.with_heaps(replace(heap, due=None), without=(heap,))
    yield Option(odds, lambda: waits.when_due(context.game, account, now))
