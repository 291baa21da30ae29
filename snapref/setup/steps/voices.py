"""The voices step: takes one player's sample calls."""

import numpy as np

from snapref.hearing import cut_shouts, is_like, is_word
from snapref.setup.device_loop import Step
from snapref.sound import Block, join_blocks

WORD = "snap"
SHOUTS = 3
MEMORY_S = 3.0
"""Room for the longest shout, with the quiet on either side of it."""
CUT_EVERY_S = 0.3
QUIETER = 0.35
"""A word with less than this of the loudest one's peak (9 dB down) was a parent's "go on", and no shout."""


class VoiceStep(Step):
    """Cuts shouts out of the sound until it has `SHOUTS` of the call word, all about as loud.

    The engine cannot make out every child, so the same other sound `SHOUTS` times in a row is taken to be their call.
    """

    def __init__(self, player: str) -> None:
        self.player = player
        self.shouts: tuple[Block, ...] = ()
        self.refused: tuple[Block, ...] = ()
        """The latest shouts, if they were not the call word."""
        self._blocks: list[Block] = []
        self._cut_at = 0.0
        self._heard_until = 0.0

    @property
    def done(self) -> bool:
        """Whether it has enough shouts."""
        return len(self.shouts) >= SHOUTS

    def hear(self, block: Block) -> None:
        """Keeps the last few seconds of sound, and looks in them for new shouts."""
        self._blocks = [old for old in self._blocks if old.t > block.t - MEMORY_S and _alike(old, block)] + [block]
        if block.t >= self._cut_at + CUT_EVERY_S and not self.done:
            self._cut_at = block.t
            for shout in cut_shouts(join_blocks(self._blocks)):
                if (shout.t + shout.end) / 2 > self._heard_until and not self.done:
                    self._add(shout)

    def _add(self, shout: Block) -> None:
        self._heard_until = shout.end
        taken = (*self.shouts, shout)
        if not (is_word(shout, WORD) or is_like(shout, self.shouts)):
            taken = (*self.refused, shout) if is_like(shout, self.refused) else (shout,)
            if len(taken) < SHOUTS:
                self.refused = taken
                return
        self.refused = ()
        peaks = {each: float(np.abs(each.samples).max()) for each in taken}
        self.shouts = tuple(each for each, peak in peaks.items() if peak >= QUIETER * max(peaks.values()))


def _alike(one: Block, other: Block) -> bool:
    return one.rate == other.rate and one.samples.shape[1] == other.samples.shape[1]
