"""Decides what of the likeliest account is sure enough to be logged, and logs the difference when another leads."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count
from math import inf
from typing import Any, NamedTuple

from snapref.arbiter.actions.flips import HIDES_FOR_S
from snapref.arbiter.actions.slaps import LATER_HANDS_S, dead_heat_s
from snapref.arbiter.beam import Beam
from snapref.arbiter.certainty import CONSEQUENCES, REVIEW_S, SAME_MOMENT_S, is_sure
from snapref.arbiter.model.account import Account
from snapref.arbiter.model.ledger import Ledger, Verdict, is_inferred
from snapref.rules import Call, Correction, Event, Flip, Id, Line, Observation, Referee, Slap

LEAD_TO_CORRECT = 3.0
"""How many times likelier than the logged account another must be, before the log is corrected."""
LEAD_TO_OVERRULE = 12.0
"""The same where that changes a ruling."""
LEAD_TO_RULE_ON_DOUBT = 50.0
"""The same before a ruling is given of which the accounts are not sure, rather than none."""
SURE_EVENT = 0.8
"""The probability from which an event that leads to no ruling is logged."""
PATIENCE_S = REVIEW_S + 0.1
"""An event on which the accounts still differ after this long is logged as the best of them has it."""


class Difference(NamedTuple):
    """How an account's ledger differs from what has been logged."""

    logged: dict[Id | None, Event]
    """The inferred events that were logged after the two parted."""
    ledgers: list[Ledger]
    """The account's own since then, oldest first."""
    verdicts: list[tuple[Ledger, Verdict]]
    """Those in them that have not been given."""
    overrules: bool
    """Whether it lacks a verdict that was given, or has a new one on what has been logged already."""

    @property
    def contradicts(self) -> bool:
        """Whether the account's events do not begin with all that were logged."""
        events = [ledger.event for ledger in self.ledgers if ledger.event and is_inferred(ledger.event)]
        return events[: len(self.logged)] != list(self.logged.values())


class Publisher:
    """Owns the referee, whose log is the only one that the players see."""

    def __init__(self, referee: Referee, ledger: Ledger) -> None:
        self.referee = referee
        self._ledger = ledger
        """One that holds exactly the inferred events that stand in the log."""
        taken = (each.id for each in referee.observations if isinstance(each.id, int))
        self._numbers = count(1 + max(taken, default=0))
        self._log_ids: dict[Id | None, Id] = {}
        self._inferred_ids: dict[Id, Id] = {}
        self._overruled: set[Id] = set()

    def tell(self, observation: Observation) -> tuple[list[Line], Observation]:
        """Logs the players' word at once. Returns the new lines, and the observation as accounts know its ids."""
        observation = replace(observation, t=round(observation.t, 3))
        if observation.id is None:
            observation = replace(observation, id=next(self._numbers))
        lines: list[Line] = [observation, *self.referee.observe(observation)]
        if not isinstance(observation, Correction):
            return [*lines, *self.referee.advance(observation.t)], observation
        self._overruled.update(observation.of)
        return lines, replace(observation, of=tuple(self._inferred_ids.get(each, each) for each in observation.of))

    def publish(self, beam: Beam, horizon: float, unfinished: Collection[Id | None] = ()) -> list[Line]:
        """Logs what is sure, given that all evidence before `horizon` is in. `unfinished` calls may yet grow."""
        account, difference = self._followed(beam, final=horizon == inf)
        ledgers, lines = difference.ledgers, list[Line]()
        logged = [place for place, each in enumerate(ledgers) if each.event and each.event.id in difference.logged]
        end = len(ledgers) if horizon == inf else self._sure_until(beam, account, difference, horizon, unfinished)
        if end > max(logged, default=-1) and (end or difference.logged):
            changes = list(self._changes(difference, end, min(horizon, max(account.ledger.t, self._ledger.t))))
            lines += [*changes, *self.referee.observe(*changes)] if changes else []
            self._ledger = ledgers[end - 1] if end else self._before(account, ledgers)
        else:
            end = max(logged, default=-1) + 1
        if horizon == inf:
            return lines
        waiting = (each.t for each in ledgers[end:] if each.event and is_inferred(each.event))
        return [*lines, *self.referee.advance(min(horizon, next(waiting, inf)) - 0.001)]

    @staticmethod
    def _before(account: Account, ledgers: list[Ledger]) -> Ledger:
        return (ledgers[0].parent if ledgers else None) or account.ledger

    def _followed(self, beam: Beam, *, final: bool) -> tuple[Account, Difference]:
        """The likeliest account, with a bias against those that would correct the log or rule on doubt."""
        best: tuple[float, Account, Difference] | None = None
        for probability, account in beam:
            if best and (final or probability <= best[0]):
                break
            difference = self._difference(account.ledger)
            if difference.contradicts:
                probability /= LEAD_TO_OVERRULE if difference.overrules else LEAD_TO_CORRECT
            for ledger, verdict in difference.verdicts:
                waits = verdict.kind not in CONSEQUENCES and _under_review(beam, ledger)
                probability /= 1 if waits or is_sure(beam, verdict, ledger.t) else LEAD_TO_RULE_ON_DOUBT
            if best is None or probability > best[0]:
                best = probability, account, difference
        assert best is not None
        return best[1:]

    def _difference(self, ledger: Ledger) -> Difference:
        old, olds, news = self._ledger, [], []
        while old is not ledger and (old.parent or ledger.parent):
            if old.depth >= ledger.depth and old.parent:
                olds.append(old)
                old = old.parent
            elif ledger.parent:
                news.append(ledger)
                ledger = ledger.parent
        logged = {each.event.id: each.event for each in reversed(olds) if each.event and is_inferred(each.event)}
        given = {verdict for each in olds for verdict in each.verdicts}
        due = [(each, verdict) for each in reversed(news) for verdict in each.verdicts]
        fresh = [(each, verdict) for each, verdict in due if verdict not in given]
        withdraws = not given <= {verdict for _, verdict in due}
        return Difference(logged, news[::-1], fresh, withdraws or any(each.t < self._ledger.t for each, _ in fresh))

    def _sure_until(
        self, beam: Beam, account: Account, difference: Difference, horizon: float, unfinished: Collection[Id | None]
    ) -> int:
        """How many of the account's new events can be logged. A sure one brings along those before it."""
        end = 0
        for place, ledger in enumerate(difference.ledgers):
            event = ledger.event
            assert event is not None
            verdicts = [verdict for each, verdict in difference.verdicts if each is ledger]
            age = horizon - event.t
            if not is_inferred(event):
                end += end == place
            elif (event.id in difference.logged and not verdicts) or (end == place > 0 and self._is_rival(ledger)):
                end = place + 1
            elif age < self._window_s(event, ledger) or event.id in unfinished or _may_yet_show(account, event, age):
                break
            elif verdicts:
                unsure = (
                    each for each in verdicts if each.kind not in CONSEQUENCES and not is_sure(beam, each, event.t)
                )
                if _under_review(beam, ledger) and any(unsure):
                    break
                end = place + 1
            elif age >= PATIENCE_S or _agreement(beam, event) >= SURE_EVENT:
                end = place + 1
        return end

    def _is_rival(self, ledger: Ledger) -> bool:
        """Whether a claim came so soon after another that the two must be logged together."""
        before, event = ledger.parent.event if ledger.parent else None, ledger.event
        if not isinstance(event, Call | Slap) or before is None or type(before) is not type(event):
            return False
        return event.ms - before.ms <= self.referee.game.rules.tie_ms

    def _window_s(self, event: Event, ledger: Ledger) -> float:
        """How long after an event the evidence could still change what it leads to."""
        game = self.referee.game
        if not isinstance(event, Call | Slap) or not ledger.verdicts:
            return 0.0
        if ledger.verdicts[0].kind == "miscall" and game.by_shout:
            return game.rules.early_ms / 1000
        if isinstance(event, Slap) and event.player is None:
            return LATER_HANDS_S + dead_heat_s(game.rules)  # the other hands of the race may show whose it was
        handicap_ms = (ledger.parent or ledger).state.handicap_ms.get(event.player or "", 0)
        return handicap_ms / 1000 + (dead_heat_s(game.rules) if isinstance(event, Slap) else game.rules.tie_ms / 1000)

    def _changes(self, difference: Difference, end: int, now: float) -> Iterator[Observation]:
        """The observations that turn the log into the account's, as far as its event number `end`."""
        due = {each.event.id: each.event for each in difference.ledgers[:end] if each.event and is_inferred(each.event)}
        now, withdrawn = round(now, 3), []
        for id, old in difference.logged.items():
            new, log_id = due.get(id), self._log_ids[id]
            if new == old or (new and log_id in self._overruled):
                continue
            fields: dict[str, Any] = {
                name: getattr(new, name)
                for name in ("card", "player", "words")
                if new and getattr(new, name, None) != getattr(old, name, None)
            }
            if new and _same_but_for_precision(replace(old, **fields), new):
                if fields:
                    yield Correction(now, (log_id,), source="seen", id=next(self._numbers), **fields)
            else:
                withdrawn.append(self._log_ids.pop(id))
                del self._inferred_ids[log_id]
        if withdrawn:
            yield Correction(now, tuple(withdrawn), cancel=True, source="seen", id=next(self._numbers))
        for id, event in due.items():
            if id is not None and id not in self._log_ids:
                self._log_ids[id] = number = next(self._numbers)
                self._inferred_ids[number] = id
                yield replace(event, id=number)


def _same_but_for_precision(old: Event, new: Event) -> bool:
    if isinstance(old, Call | Slap) and isinstance(new, Call | Slap):
        return replace(old, sigma_ms=new.sigma_ms) == new
    return old == new


def _under_review(beam: Beam, ledger: Ledger) -> bool:
    return any(abs(each.t - ledger.t) <= SAME_MOMENT_S for each in beam.reviews)


def _may_yet_show(account: Account, event: Event, age: float) -> bool:
    """Whether an event is the latest flip, and its card may still come out from under a hand."""
    if not isinstance(event, Flip) or event.card or age >= HIDES_FOR_S:
        return False
    latest = next(each for _, each in account.ledger.history() if isinstance(each, Flip))
    unseen = any(
        heap.last and heap.last.flip == event and heap.last.probs is None
        for heap in account.heaps
        if heap.tracked or not heap.top
    )
    return latest is event and unseen


def _agreement(beam: Beam, event: Event) -> float:
    """The total probability of the accounts in which the same thing happens at about the same time."""

    def same(other: Event) -> bool:
        if type(other) is not type(event) or abs(other.t - event.t) > SAME_MOMENT_S:
            return False
        return other is event or replace(other, t=event.t, id=event.id) == event

    since = event.t - SAME_MOMENT_S
    return sum(share for share, account in beam if any(same(other) for _, other in account.ledger.history(since)))
