"""The face-up piles as they really lie, which may not be as the rules have them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from snapref.arbiter.eyes import Eyes
from snapref.arbiter.naming import mask_of
from snapref.rules import Flip, Pile, Ruling
from vision.changes import CardProbs, Landing, Top

# The odds of seeing again a card of a pile that hands have been at, against any one new card.
_TOP_AGAIN = 20.0
_TOP_SHIFTED = 0.5  # in play, a pile is seldom put down somewhere else
_BARED = 10.0
_BARED_IN_PLAY = 0.03  # nothing is being cleared away, so a buried card is more likely a misread new one
_KEPT = 24  # far more piles than a table holds


@dataclass(eq=False)
class Stack:
    top: Top
    cards: Pile
    kind: Literal["own", "centre", "loose"]
    owner: str | None = None
    flip: Flip | None = None
    """That of the top card."""
    odds: CardProbs | None = None
    """The hints that the top card was named with."""
    presumed: bool = False
    """The last card was never seen, so `top` is the one under it."""
    laid_at: float = 0.0
    """When it came to lie where it does."""
    moved: bool = False
    """It has been put down somewhere else since its last flip."""
    lifted_at: float | None = None
    """When it left the table, if it is not there now."""
    lifted_by: str | None = None
    won: Ruling | None = None
    """The win that took it off the table, as far as the rules go."""
    awaited: bool = False
    """The players have undone the ruling that took it away, so it is expected back."""
    accounted: bool = False
    """Who took it has been checked against who won it."""

    @property
    def on_table(self) -> bool:
        return self.lifted_at is None

    @property
    def played_at(self) -> float:
        return self.flip.t if self.flip else 0.0


class Stacks:
    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self._stacks: list[Stack] = []

    def __iter__(self) -> Iterator[Stack]:
        return iter(list(self._stacks))

    def add(self, stack: Stack) -> Stack:
        self._stacks = [*self._stacks[-_KEPT:], stack]
        return stack

    def drop(self, stack: Stack) -> None:
        self._stacks = [each for each in self._stacks if each is not stack]

    def under(self, top_id: int) -> Stack | None:
        return next((stack for stack in self._stacks if stack.top.id == top_id), None)

    def covered_by(self, landing: Landing) -> list[Stack]:
        """Newest first, and piles in play before loose cards."""
        covered = [stack for stack in self._stacks if stack.top.id in landing.covers]
        return sorted(covered, key=lambda stack: (stack.kind == "loose", -stack.played_at))

    def pile(self, player: str | None) -> Stack | None:
        """A player's own pile, or with None the centre pile."""
        return next((each for each in self._stacks if each.kind != "loose" and each.owner == player), None)

    def source_of(self, landing: Landing, clearing_up: bool) -> Stack | None:
        """The pile that a card was already part of, if it is more likely that than a new card."""
        shares = {stack: self._share(stack, landing, clearing_up) for stack in self._stacks}
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] > 0.5 else None

    def _share(self, stack: Stack, landing: Landing, clearing_up: bool) -> float:
        """The probability that a card is one of this pile's, and not a new one."""
        covered = stack.top.id in landing.covers
        if not covered and self._eyes.last_seen(stack.top.id) is not None and not self._eyes.in_doubt(stack.top.id):
            return 0.0  # nothing has touched it
        handled = clearing_up or not stack.on_table
        top_odds = _TOP_AGAIN if handled else _BARED_IN_PLAY if covered else _TOP_SHIFTED
        buried_odds = _BARED if handled or landing.bared else _BARED_IN_PLAY
        top = np.maximum(mask_of(stack.cards[-1:]), stack.top.chances * (stack.top.chances > 0.5))
        known = np.maximum(top, mask_of(stack.cards))
        again = float((landing.top.chances * np.maximum(top * top_odds, known * buried_odds)).sum())
        return again / (again + float((landing.top.chances * (1 - known)).sum()) + 1e-9)

    def move(self, stack: Stack, landing: Landing) -> None:
        """A known card has come to rest: its pile has been shifted, put on another, or partly taken away."""
        for other in self.covered_by(landing):
            if other is not stack:
                stack.cards = (*other.cards, *stack.cards)
                self.drop(other)
        stack.presumed = stack.awaited = False
        stack.moved |= stack.top.id not in landing.covers
        stack.top, stack.laid_at, stack.lifted_at = landing.top, landing.t, None
