"""The slap step: measures the delay between picture and sound on test slaps."""

from collections import deque

from calibration.av_delay import MAX_DELAY_S, slap_delay_ms
from calibration.table import PicturePoint, Table
from snapref.hearing import Impact, Listener, choose_engine
from snapref.setup.device_loop import SeeingStep
from snapref.setup.table_cards import LoadReader, TableCards
from snapref.sound import Block
from vision.evidence import Touch
from vision.frame import Frame

LEAST_DB = 28
"""Above the room's noise. Speech and cards being laid mostly stay below this; a slap is 35 or more."""
QUIETER_DB = 8
"""What was this much quieter than the loudest slap was only a card or a cup being put down."""
BOUNCE_S = 0.3
"""A weaker sound this soon after a slap belongs to it."""
LEAST_SPEED = 8.0
"""Card widths a second, which is 0.5 m/s: a third of a slap's speed. A slower hand has no sharp moment of landing."""
LEAST_HAND = 0.2
"""The probability of a hand below which a touch is passed over. It is low, as the sound vouches for the slap too."""
_TOUCHES_KEPT = 20


class AvSyncStep(SeeingStep):
    """Pairs each loud impact with the hand that perception saw land on the middle of the table.

    The hand is timed exactly as in a game, so any bias in that timing becomes part of the delay and cancels out.
    """

    def __init__(self, reader: LoadReader, table: Table | None = None) -> None:
        self.delays_ms: tuple[float, ...] = ()
        """For each slap so far, how much later it was heard than seen."""
        self.unseen = False
        """The last slap was heard, but no hand was seen to land."""
        self.target: PicturePoint | None = None
        """Where to slap, once that is known."""
        self.table = TableCards(reader, table, watch_hands=True)
        self._listener = Listener((), (), choose_engine("builtin"))
        self._touched_at: deque[float] = deque(maxlen=_TOUCHES_KEPT)
        self._waiting: deque[Impact] = deque()
        self._measured: list[tuple[float, float]] = []

    def hear(self, block: Block) -> None:
        """Notes loud impacts, to be measured once the picture has caught up."""
        for heard in (heard for report in self._listener.feed(block) for heard in report.heard):
            if isinstance(heard, Impact) and heard.strength_db >= LEAST_DB and not self._is_bounce(heard):
                self._waiting.append(heard)

    def see(self, frame: Frame) -> None:
        """Notes fast touches, and measures each impact for which no more of them can come."""
        for seen in self.table.see(frame):
            if isinstance(seen, Touch) and seen.speed >= LEAST_SPEED and seen.hand >= LEAST_HAND:
                self._touched_at.append(seen.t)
        self.target = self.table.centre
        while self._waiting and self.table.until > self._waiting[0].t + MAX_DELAY_S:
            self._measure(self._waiting.popleft())

    def _is_bounce(self, impact: Impact) -> bool:
        return any(
            impact.t - earlier.t < BOUNCE_S and impact.strength_db < earlier.strength_db + QUIETER_DB
            for earlier in self._waiting
        )

    def _measure(self, impact: Impact) -> None:
        delay = slap_delay_ms(self._touched_at, impact.t)
        self.unseen = delay is None
        if delay is not None:
            self._measured.append((impact.strength_db, delay))
            least = max(self._measured)[0] - QUIETER_DB
            self.delays_ms = tuple(delay for strength, delay in self._measured if strength >= least)
