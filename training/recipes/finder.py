"""The corner net: each half of an uncovered card points at all four of its corners.

Corners are counted from the half's own end, so a card turned half round is no different to learn.
"""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.recipes.layers import centred, conv, export
from training.recipes.loop import Losses, half_precision
from training.scenes.art import decode
from training.scenes.canvas import UNIT_SQUARE, turned
from training.scenes.paint import Random, pick, u8
from training.scenes.shards import Library, Scene
from vision.cards.finder import CARD_PX, STRIDE, cell_centres
from vision.cards.reading import Floats
from vision.frame import Image
from vision.nets import brightened

CROP_PX, BATCH = 128, 32
SCALES = (0.72, 1.38)
CELLS = cell_centres(CROP_PX // STRIDE, CROP_PX // STRIDE).reshape(-1, 2)


class CornerNet(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 2, 4), conv(16, 32, 2), conv(32, 32), conv(32, 64, 2), conv(64, 64))
        self.down = conv(64, 96, 2)
        self.coarse = nn.ModuleList(nn.Sequential(conv(96, 96), conv(96, 96)) for _ in range(2))
        self.up = nn.Sequential(conv(96, 64, kernel=1), nn.Upsample(scale_factor=2))
        self.mix = nn.Sequential(conv(64, 64), conv(64, 64))
        self.head = nn.Conv2d(64, 9, 1)
        nn.init.constant_(self.head.bias[:1], -4)

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        """For each cell, a score's logit and the way to each corner in units of CARD_PX."""
        with half_precision() if self.training else torch.no_grad():
            fine = self.fine(centred(pictures))
            coarse = self.down(fine)
            for block in self.coarse:
                coarse = coarse + block(coarse)
            mixed = self.mix(fine + self.up(coarse))
        return self.head(mixed.float()).permute(0, 2, 3, 1)


def build() -> nn.Module:
    return CornerNet()


def sample(rng: Random, scene: Scene) -> tuple[Image, Floats]:
    """A crop, and for each cell its score, the score's weight and the way to the corners."""
    picture = decode(scene.jpeg, cv2.IMREAD_COLOR)
    scale = CARD_PX / scene.card_px * np.exp(rng.uniform(*np.log(SCALES)))
    mirror = pick(rng, [1, -1])
    linear = turned(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)).T * (scale * mirror, scale)
    middle = len(picture) / 2 + rng.uniform(-1, 1, 2) * max(8, len(picture) / 2 - CROP_PX / 2 / scale + 8)
    shift = CROP_PX / 2 - linear @ middle
    crop = cv2.warpAffine(
        picture, np.column_stack([linear, shift]), (CROP_PX, CROP_PX), borderMode=cv2.BORDER_REPLICATE
    )
    target = np.zeros((len(CELLS), 10), np.float32)
    target[:, 1] = 1
    for laid in scene.laid:
        if laid.name not in ("back", "hand", "thing") and laid.covered < 0.015 and laid.under_hand < 0.7:
            corners = (laid.corners @ linear.T + shift).astype(np.float32)[[0, 1, 2, 3] if mirror > 0 else [1, 0, 3, 2]]
            cut_off = max(-corners.min(), corners.max() - CROP_PX) > 0.45 * scene.card_px * scale
            mark(
                target,
                corners,
                doubtful=cut_off or laid.covered > 0.004 or laid.under_hand > 0.55 or laid.in_picture < 0.8,
            )
    return brightened(u8(crop)), target


def mark(target: Floats, corners: Floats, doubtful: bool) -> None:
    across, along = cv2.perspectiveTransform(CELLS[None], cv2.getPerspectiveTransform(corners, UNIT_SQUARE))[0].T
    inside = (np.abs(across) < 0.5) & (np.abs(along) < 0.5)
    if doubtful:
        target[inside, 1] = 0
        return
    from_middle_of_half = np.maximum(np.abs(across) / 0.42, np.abs(np.abs(along) - 0.25) / 0.21)[inside]
    target[inside, 0] = np.clip((1 - from_middle_of_half) / 0.4, 0, 1)
    own_end_first = np.where(along[inside, None, None] < 0, corners, np.roll(corners, 2, axis=0))
    target[inside, 2:] = (own_end_first - CELLS[inside, None]).reshape(-1, 8) / CARD_PX


def step(net: nn.Module, rng: Random, library: Library) -> Losses:
    crops, targets = zip(*(sample(rng, pick(rng, library.scenes)) for _ in range(BATCH)), strict=True)
    target = torch.from_numpy(np.stack(targets))
    score, weight = target[..., 0], target[..., 1]
    output = net(torch.from_numpy(np.stack(crops))).flatten(1, 2)
    surprise = functional.binary_cross_entropy_with_logits(output[..., 0], score, weight, reduction="sum")
    miss = functional.smooth_l1_loss(output[..., 1:], target[..., 2:], beta=0.02, reduction="none").mean(-1)
    return {"score": surprise / (BATCH * 8), "corners": 8 * (miss * score).sum() / score.sum().clamp(min=1)}


def write(net: nn.Module, path: Path) -> None:
    export(net, torch.zeros((1, CROP_PX, CROP_PX, 3), dtype=torch.uint8), ["cells"], [1, 2], path)
