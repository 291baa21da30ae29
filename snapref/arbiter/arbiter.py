"""Holds the senses' evidence until all of them have reported past it, then hands it to the rules in order."""

from bisect import insort
from collections.abc import Iterable
from dataclasses import replace
from math import inf

from snapref import rules
from snapref.arbiter.asks import Asks
from snapref.arbiter.books import Books
from snapref.arbiter.calls import Calls
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.eyes import Eyes
from snapref.arbiter.flips import Flips
from snapref.arbiter.seating import Seating
from snapref.arbiter.slaps import TOGETHER_S, Slaps
from snapref.arbiter.stacks import Stack, Stacks
from snapref.hearing import HeardCall, Impact, Report
from vision.changes import Clearing, Evidence, Hover, Landing, Rereading, Touch

_Waiting = Landing | Clearing | Touch | Hover | HeardCall
_DEAF_S = 3.0  # hearing that falls so far behind is not waited for
_KEEP_BOOKS_S = 4.0  # with no flip to prompt it, a pile that has gone is accounted for after this


class Arbiter:
    def __init__(self, clerk: Clerk, seating: Seating, eyes: Eyes) -> None:
        self._clerk, self._seating, self._eyes = clerk, seating, eyes
        self._stacks = Stacks(eyes)
        self._books = Books(clerk, self._stacks, seating, eyes)
        self._flips = Flips(clerk, self._stacks, self._books, seating, eyes)
        self._calls = Calls(clerk, self._stacks, self._books, seating, eyes)
        self._slaps = Slaps(clerk, self._stacks, self._books, seating, eyes)
        self._asks = Asks(clerk, self._stacks, self._books)
        self._waiting: list[_Waiting] = []
        self._judged_early: list[HeardCall] = []
        self._calls_until = self._impacts_until = -inf
        self.listening = False
        self.words = clerk.game.words

    @property
    def stacks(self) -> list[Stack]:
        return [stack for stack in self._stacks if stack.on_table and (stack.flip or self._books.is_in_play(stack))]

    def see(self, evidence: Iterable[Evidence]) -> None:
        for each in sorted(evidence, key=lambda each: not isinstance(each, Touch)):
            if isinstance(each, Rereading):
                self._reread(each)
                continue
            if isinstance(each, Touch):
                self._slaps.notice(each)
            elif isinstance(each, Landing) and not self._clerk.game.own_piles:
                each = self._slaps.explain(each, [touch for touch in self._waiting if isinstance(touch, Touch)])
            self._hold(each)

    def hear(self, report: Report) -> None:
        self._calls_until, self._impacts_until = report.calls_until, report.impacts_until
        for heard in report.heard:
            if isinstance(heard, Impact):
                self._slaps.clock.heard(heard.t)
            elif not self._finishes_earlier(heard):
                self._hold(heard)

    def tell(self, observation: rules.Observation) -> None:
        """Takes the players' word, or a buzzer."""
        self._clerk.log(observation)
        if isinstance(observation, rules.Correction | rules.Recount | rules.Answer):
            self._books.heed_players(observation.t)

    def decide(self, at_end: bool = False) -> None:
        """Logs all that nothing can come before any more. At the end, that is everything."""
        until = inf if at_end else self._watermark()
        self._books.follow_rulings()
        while self._waiting and self._waiting[0].t <= until and (at_end or self._is_ready(self._waiting[0])):
            self._judge(self._waiting.pop(0))
            self._books.follow_rulings()
        until = min([self._eyes.now, until, *(each.t - TOGETHER_S for each in self._waiting[:1])])
        until = max(until, self._clerk.settled)
        self._asks.watch(until, last_chance=at_end)
        overdue = any(until - (stack.lifted_at or until) > _KEEP_BOOKS_S for stack in self._stacks)
        if (overdue or at_end) and not self._clerk.state.ask and not self._clerk.state.over:
            self._books.settle(until)
        self._clerk.advance(until - 0.001)

    def _watermark(self) -> float:
        heard = [self._impacts_until] if not self._clerk.game.own_piles else []
        heard += [self._calls_until] if self.words else []
        return min(self._eyes.until, max(min(heard), self._eyes.now - _DEAF_S) if self.listening and heard else inf)

    def _hold(self, evidence: _Waiting) -> None:
        insort(self._waiting, evidence, key=lambda each: each.t)

    def _reread(self, rereading: Rereading) -> None:
        for index, each in enumerate(self._waiting):
            if isinstance(each, Landing) and each.top.id == rereading.top.id:
                self._waiting[index] = replace(each, top=rereading.top)
        self._flips.reread(rereading)

    def _finishes_earlier(self, heard: HeardCall) -> bool:
        """A call that might grow is reported twice. True if it has been judged already."""
        if heard.may_grow:
            return False
        early = [
            each for each in (*self._judged_early, *self._waiting) if isinstance(each, HeardCall) and each.may_grow
        ]
        first = next((each for each in early if abs(each.t - heard.t) < 1e-6), None)
        if first in self._judged_early and first:
            self._judged_early.remove(first)
            return True
        if first:
            self._waiting.remove(first)
        return False

    def _together_with(self, touch: Touch) -> list[Touch]:
        last = touch.t + self._clerk.game.rules.tie_ms / 1000 + TOGETHER_S
        return [each for each in self._waiting if isinstance(each, Touch) and each.t <= last]

    def _is_ready(self, evidence: _Waiting) -> bool:
        match evidence:
            case Landing():
                return self._flips.is_ready(evidence)
            case Touch():
                return self._slaps.is_ready(evidence)
            case HeardCall():
                return self._calls.is_ready(evidence) or self._eyes.now - evidence.end > _DEAF_S
        return True

    def _judge(self, evidence: _Waiting) -> None:
        t = max(evidence.t, self._clerk.settled + 0.001)
        if self._clerk.referee.state.over:  # the cards are being gathered up, and that must not revive the game
            return
        match evidence:
            case Landing():
                self._land(evidence, max(evidence.t, self._clerk.last_logged))  # one that a hand hid is found late
            case Clearing():
                self._flips.clear(evidence, t)
            case Touch():
                together = self._together_with(evidence)
                self._waiting = [each for each in self._waiting if each not in together]
                self._slaps.judge([evidence, *together], self._clerk.settled + 0.001)
            case Hover():
                self._hover(evidence, t)
            case HeardCall():
                self._calls.judge(evidence, t)
                self._judged_early = [*self._judged_early[-8:], *[evidence] * evidence.may_grow]

    def _land(self, landing: Landing, t: float) -> None:
        if player := self._flips.interpret(landing, t):
            self._asks.watch(t, last_chance=True)
            self._flips.make_up_for_missed(t, player, self._slaps.reached_unseen(landing))
            self._flips.flip(landing, t, player)

    def _hover(self, hover: Hover, t: float) -> None:
        state = self._clerk.state
        if state.centre and not state.ask and t - self._clerk.last_claim > _KEEP_BOOKS_S:
            self._clerk.log(rules.Hover(t, self._seating.owner_of(hover.arm)))
