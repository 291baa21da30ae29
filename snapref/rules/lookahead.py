"""Looking ahead in the log, for level claims (R2), early calls (R6) and a slap's word (C2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from snapref.rules.game import Game
from snapref.rules.observations import Event

WORD_MS = 700
"""How far from a slap its word may be (C2)."""


class TooSoonError(Exception):
    """A rule needs to look further ahead than the camera and microphone have reported (R11)."""


@dataclass(frozen=True, slots=True)
class Lookahead:
    """The observations that follow the one being judged. A cancelled one is None."""

    events: Sequence[Event | None]
    start: int
    watermark: float
    """In ms. Nothing earlier than this is still to come."""
    ends_at: int | None
    """The time limit, in ms. From then on nothing counts (E1)."""

    def until(self, ms: int) -> Iterator[Event]:
        """Yields the observations up to `ms`, then raises `TooSoonError` if more of them may still come.

        It is lazy, so a rule that finds what it needs does not wait for the rest of the window.
        """
        if self.ends_at is not None:
            ms = min(ms, self.ends_at - 1)
        for index in range(self.start, len(self.events)):
            if event := self.events[index]:
                if event.ms > min(ms, self.watermark):
                    break
                yield event
        if self.watermark <= ms:
            raise TooSoonError


def reach_ms(game: Game) -> int:
    """Returns the furthest that any rule of this game looks ahead."""
    level = game.rules.tie_ms + game.most_handicap_ms
    return max(game.rules.early_ms, level + WORD_MS * game.slaps_need_the_word)
