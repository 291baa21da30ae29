"""The voices step: takes one player's sample calls."""

import numpy as np

from snapref.hearing import cut_shouts, is_like, is_word
from snapref.setup.device_loop import Step
from snapref.sound import Block, join_blocks

WORD = "snap"
SHOUTS = 3
NOISE_SHOUTS = 2
"""Fewer of each of Menagerie's noises, as every player has to make them all."""
MEMORY_S = 3.0
"""Room for the longest shout, with the quiet on either side of it."""
CUT_EVERY_S = 0.3
QUIETER = 0.35
"""A word with less than this of the loudest one's peak (9 dB down) was a parent's "go on", and no shout."""


class VoiceStep(Step):
    """Cuts shouts out of the sound until it has enough of one word, all about as loud.

    With `own_way`, the word is whatever the player makes of it, and the shouts need only be like one another.
    """

    def __init__(self, player: str, word: str = WORD, *, own_way: bool = False) -> None:
        self.player, self.word, self.own_way = player, word, own_way
        self.wanted = SHOUTS if word == WORD else NOISE_SHOUTS
        self.shouts: tuple[Block, ...] = ()
        self.refused = False
        """The latest shout was not the word, or with `own_way` not like those before it."""
        self._blocks: list[Block] = []
        self._cut_at = 0.0
        self._heard_until = 0.0

    @property
    def done(self) -> bool:
        """Whether it has enough shouts."""
        return len(self.shouts) >= self.wanted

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
        if self.own_way:
            self.refused = bool(self.shouts) and not is_like(shout, self.shouts, leniently=True)
            taken = (shout,) if self.refused else (*self.shouts, shout)
        else:
            self.refused = not is_word(shout, self.word, self.shouts)
            taken = self.shouts if self.refused else (*self.shouts, shout)
        peaks = {each: float(np.abs(each.samples).max()) for each in taken}
        self.shouts = tuple(each for each, peak in peaks.items() if peak >= QUIETER * max(peaks.values()))


def _alike(one: Block, other: Block) -> bool:
    return one.rate == other.rate and one.samples.shape[1] == other.samples.shape[1]
