"""Turns what was heard into calls, and keeps a doubtful one from costing anybody a pile."""

from dataclasses import replace

from snapref.arbiter.books import Books
from snapref.arbiter.clerk import Clerk
from snapref.arbiter.eyes import Eyes
from snapref.arbiter.seating import Seating
from snapref.arbiter.stacks import Stacks
from snapref.hearing import HeardCall
from snapref.hearing.reports import DOUBTFUL
from snapref.rules import Call

_UNCOVER_S = 1.2  # how long a call waits for a hand to leave a pile


class Calls:
    def __init__(self, clerk: Clerk, stacks: Stacks, books: Books, seating: Seating, eyes: Eyes) -> None:
        self._seating = seating
        self._clerk, self._stacks, self._books, self._eyes = clerk, stacks, books, eyes

    def is_ready(self, heard: HeardCall) -> bool:
        if not self._clerk.game.own_piles:
            return True
        if heard.may_grow and self._pot_could_matter():
            return False
        waiting = self._eyes.now - heard.t < _UNCOVER_S and self._a_pile_is_unseen(heard.t)
        return not (waiting and self._clerk.would_cost(self._call(heard, heard.t)))

    def judge(self, heard: HeardCall, t: float) -> Call:
        call = self._call(heard, t)
        if not self._clerk.game.own_piles:
            return self._clerk.log(replace(call, player=None))  # the hand names the player; a wrong voice would void it
        if not self._clerk.in_race(t):
            self._books.put_back_what_stayed(t)
        if self._clerk.would_cost(call) and not self._is_certain(heard, t):
            call = replace(call, player=None)
        self._books.spare(call)
        return self._clerk.log(call)

    def _is_certain(self, heard: HeardCall, t: float) -> bool:
        """Whether the words are sure, and the table is as the rules have it, with no card that was missed."""
        if heard.confidence <= DOUBTFUL or self._a_pile_is_unseen(t):
            return False
        turn = self._clerk.state.turn
        place = self._seating.pile_of(turn) if turn else None
        return place is None or not self._eyes.sees_unknown_face(place)

    def _call(self, heard: HeardCall, t: float) -> Call:
        """Another voice can drown a "pot". Where only a pot can be claimed, the caller has the benefit of the doubt."""
        matches = self._clerk.state.matches
        drowned = heard.confidence <= DOUBTFUL and bool(matches) and all(match.kind != "pair" for match in matches)
        words = "snap pot" if drowned and heard.words == "snap" and self._clerk.game.own_piles else heard.words
        return Call(t, heard.player, words, round(heard.sigma_s * 1000))

    def _pot_could_matter(self) -> bool:
        state = self._clerk.state
        only_a_pair = [match.kind for match in state.matches] == ["pair"]
        return self._clerk.game.menagerie or (bool(state.pots) and not only_a_pair)

    def _a_pile_is_unseen(self, t: float) -> bool:
        """Whether something has been over a pile, which has not been read again since the call began."""
        for stack in self._stacks:
            if stack.cards and self._books.is_in_play(stack):
                unseen = self._eyes.in_doubt(stack.top.id) and (self._eyes.last_seen(stack.top.id) or 0) < t
                if unseen:
                    return True
        return False
