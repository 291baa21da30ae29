"""Looking ahead in the log, which R2, R6 and C2 need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from snapref.rules.game import Game
from snapref.rules.observations import Event

WORD_MS = 700
"""C2. How far from a slap its word may be."""


class TooSoonError(Exception):
    """R11. The senses have not yet reported all of a window that could change the ruling."""


@dataclass(frozen=True, slots=True)
class Lookahead:
    """The observations that follow the one being judged. A cancelled one is None."""

    events: Sequence[Event | None]
    start: int
    watermark: float
    """In ms. Nothing earlier than this is still to come."""
    ends_at: int | None
    """E1. From the time limit on, nothing counts."""

    def until(self, ms: int) -> Iterator[Event]:
        """Lazy, so a rule that finds what it needs does not wait for the rest of the window."""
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
    """The furthest that any rule looks ahead."""
    level = game.rules.tie_ms + max(map(game.handicap_ms, game.players))
    return max(game.rules.early_ms, level + WORD_MS * game.slaps_need_the_word)
