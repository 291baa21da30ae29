"""Closes an `ask` with what the players do: somebody takes the cards, or they make a pot."""

from snapref.arbiter.books import Books
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.stacks import Stack, Stacks
from snapref.rules import Answer

_GONE_S = 1.0  # a pile that is on its way to a pot has been put down by then
_POT_RESTS_S = 3.0  # piles that are gathered before being taken have left by then


class Asks:
    def __init__(self, clerk: Clerk, stacks: Stacks, books: Books) -> None:
        self._clerk, self._stacks, self._books = clerk, stacks, books

    def watch(self, t: float, last_chance: bool = False) -> None:
        """With `last_chance`, play is about to go on, so whatever has been done is the answer."""
        asked = (
            next((r for r in reversed(self._clerk.rulings) if r.kind == "ask"), None)
            if self._clerk.state.ask and self._clerk.referee.state.ask
            else None
        )
        if asked is None:
            return
        gone = [s for s in self._stacks if s.cards and s.lifted_at is not None and s.lifted_at > asked.t]
        shifted = [s for s in self._stacks if s.cards and s.on_table and s.moved and s.laid_at > asked.t]
        latest = max((stack.lifted_at or stack.laid_at for stack in (*gone, *shifted)), default=t)
        if shifted and self._clerk.game.own_piles:
            if last_chance or (t - latest >= _POT_RESTS_S and not gone and self._all_are_in(shifted)):
                self._answer(t, None)
        elif (taker := _taker(gone, last_chance)) and (last_chance or t - latest >= _GONE_S):
            self._answer(t, taker)

    def _all_are_in(self, shifted: list[Stack]) -> bool:
        """Whether one pile has been put on another, which is how a pot is finished."""
        own = self._clerk.state.piles
        return any(len(stack.cards) > len(own[stack.owner]) for stack in shifted if stack.owner)

    def _answer(self, t: float, player: str | None) -> None:
        answer = Answer(t, player, "seen")
        if player is None or player in self._clerk.state.players_in:
            self._books.spare(answer)
            self._clerk.log(answer)


def _taker(gone: list[Stack], last_chance: bool) -> str | None:
    """A player who lifts their own pile may be handing it over, so a hand on another's pile counts first."""
    others = {stack.lifted_by for stack in gone if stack.lifted_by not in (None, stack.owner)}
    owners = {stack.lifted_by for stack in gone if stack.lifted_by}
    takers = others or (owners if last_chance else set())
    return takers.pop() if len(takers) == 1 else None
