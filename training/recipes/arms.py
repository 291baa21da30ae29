"""The arm net: which pixels of the plan are arm, given how the resting table looks there."""

from collections import deque
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.recipes.layers import conv, export
from training.recipes.loop import Losses, half_precision
from training.scenes.paint import Random, pick, resized
from training.scenes.reaches import SIZE, Reaches
from training.scenes.shards import Library
from training.scenes.stock import training_stock
from vision.frame import Image

BATCH, FRESH = 32, 6
"""A pair takes longer to paint than to learn from, so most of a batch is earlier pairs, turned."""
POOL: deque[tuple[Image, Image]] = deque(maxlen=12_000)
MISSED_ARM = torch.tensor(1.8)
"""What a missed pixel of arm costs against a false one: fingers are few pixels, and matter most."""
# Brightness, red against green and yellow against blue, each at about unit spread where it matters.
OPPONENTS = torch.tensor([[1 / 3, 1 / 3, 1 / 3], [0, -3, 3], [-2, 1, 1]])


class ArmNet(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.colours = nn.Conv2d(6, 6, 1).requires_grad_(False)
        picture = torch.cat([OPPONENTS / 96, torch.zeros(3, 3)], 1)
        self.colours.weight[:] = torch.cat([picture, torch.cat([OPPONENTS, -OPPONENTS], 1) / 24])[..., None, None]
        self.colours.bias[:] = torch.tensor([-1.7, 0, 0, 0, 0, 0])
        self.fine = nn.Sequential(conv(6, 16, 2, 2), conv(16, 32, 2), conv(32, 16, kernel=1))
        self.middle = nn.Sequential(conv(16, 32, 2), conv(32, 32))
        self.coarse = nn.Sequential(conv(32, 32, 2), conv(32, 32), conv(32, 32), nn.Upsample(scale_factor=2))
        self.up = nn.Sequential(conv(32, 16), nn.Upsample(scale_factor=2))
        self.mix = conv(16, 16)
        self.head = nn.Sequential(nn.Conv2d(16, 4, 1), nn.PixelShuffle(2))

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        """From the picture's and the table's levels, six channels last, to a logit for each two by two pixels."""
        colours = self.colours(pictures.permute(0, 3, 1, 2).float())
        with half_precision() if self.training else torch.no_grad():
            fine = self.fine(colours)
            middle = self.middle(fine)
            mixed = self.mix(fine + self.up(middle + self.coarse(middle)))
        return self.head(mixed.float())[:, 0]


def build() -> nn.Module:
    return ArmNet()


@cache
def reaches(rng: Random) -> Reaches:
    return Reaches(rng, training_stock(rng))


def step(net: nn.Module, rng: Random, _: Library) -> Losses:
    for _fresh in range(max(FRESH, BATCH - len(POOL))):
        picture, table, alpha = reaches(rng).pair()
        POOL.append((np.dstack([picture, table]), resized(alpha, SIZE // 2, SIZE // 2)))
    pairs, alphas = (np.stack(each) for each in zip(*(pick(rng, POOL) for _sample in range(BATCH)), strict=True))
    turn, mirror = int(rng.integers(4)), pick(rng, [1, -1])
    pairs, alphas = (np.ascontiguousarray(np.rot90(each, turn, (1, 2))[:, ::mirror]) for each in (pairs, alphas))
    target = (torch.from_numpy(alphas) / 128 - 0.5).clamp(0, 1)
    logits = net(torch.from_numpy(pairs))
    return {"arm": 4 * functional.binary_cross_entropy_with_logits(logits, target, pos_weight=MISSED_ARM)}


def write(net: nn.Module, path: Path) -> None:
    export(net, torch.zeros((1, SIZE, SIZE, 6), dtype=torch.uint8), ["logits"], [1, 2], path)
