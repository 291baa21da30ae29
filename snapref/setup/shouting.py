"""Takes one player's sample calls."""

from dataclasses import replace

from snapref.hearing import cut_shouts
from snapref.setup.bench import Task
from snapref.sound import Block, join_blocks

SHOUTS = 3
MEMORY_S = 4.0
CUT_EVERY_S = 0.2


class Shouting(Task):
    def __init__(self, player: str, column: int | None) -> None:
        """`column` is the player's own channel of the sound, if they have one."""
        self.player = player
        self.shouts: tuple[Block, ...] = ()
        self._column = column
        self._blocks: list[Block] = []
        self._cut_at = 0.0

    @property
    def done(self) -> bool:
        return len(self.shouts) >= SHOUTS

    def hear(self, block: Block) -> None:
        if self._column is not None and self._column < block.samples.shape[1]:
            block = replace(block, samples=block.samples[:, [self._column]])
        self._blocks = [old for old in self._blocks if old.t > block.t - MEMORY_S and _alike(old, block)] + [block]
        if block.t >= self._cut_at + CUT_EVERY_S and not self.done:
            self._cut_at = block.t
            for shout in cut_shouts(join_blocks(self._blocks)):
                is_new = not self.shouts or (shout.t + shout.end) / 2 > self.shouts[-1].end
                if is_new and not self.done:
                    self.shouts += (shout,)


def _alike(one: Block, other: Block) -> bool:
    return one.rate == other.rate and one.samples.shape[1] == other.samples.shape[1]
