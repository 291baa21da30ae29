"""Keeps each pause and its end in order, although either may be dated back."""

from collections.abc import Iterable, Iterator
from math import inf

from snapref.rules import Flip, Line, Pause, Resume


class Pauses:
    """The pauses that were asked for, by reason. `start` and `end` give None when there is nothing to change."""

    def __init__(self, standing: Iterable[str], t: float) -> None:
        self._began = dict.fromkeys(standing, t)
        self._ended: dict[str, float] = {}
        self._until_flip: dict[str, float] = {}

    def start(self, t: float, reason: str, until_flip_after: float | None = None) -> Pause | None:
        """With `until_flip_after`, the pause lasts only until a card lands later than that."""
        if self._stands(reason):
            return None
        self._began[reason] = max(t, self._ended.pop(reason, -inf))
        self._until_flip[reason] = inf if until_flip_after is None else until_flip_after
        return Pause(self._began[reason], reason)

    def end(self, t: float, reason: str) -> Resume | None:
        """A pause that has ended can end again earlier, but never before it began."""
        if reason not in self._began or (t := max(t, self._began[reason])) >= self._ended.get(reason, inf):
            return None
        self._ended[reason] = t
        return Resume(t, reason)

    def ended_by(self, lines: Iterable[Line]) -> Iterator[Resume]:
        """The ends that the flips among these lines bring, as of when each card landed."""
        for flip in (line for line in lines if isinstance(line, Flip)):
            for reason, after in self._until_flip.items():
                if flip.t > after and (resume := self.end(flip.t, reason)):
                    yield resume

    def _stands(self, reason: str) -> bool:
        return reason in self._began and reason not in self._ended
