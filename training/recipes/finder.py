"""The corner net: each half of an uncovered card points at all four of its corners.

Corners are counted from the half's own end, so a card turned half round is no different to learn. A square
card has four such parts. A round one has no corners, and is given those of an upright square round it.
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
from training.scenes.canvas import UNIT_SQUARE, Laid, turned, upright
from training.scenes.packs import Shape
from training.scenes.paint import Random, pick, u8
from training.scenes.shards import Library, Scene
from vision.cards.classifier import MIRROR_ORDER
from vision.cards.finder import CARD_PX, STRIDE, cell_centres
from vision.cards.reading import Floats
from vision.frame import Image
from vision.nets import brightened

# Most crops are small and round a hard pile; the rest show any stretch of table.
PILE_PX, TABLE_PX = 96, 128
SCALES = (0.72, 1.38)
# A photograph is searched at every size. So this share of the crops of picture cards are far too small or too large,
# and teach that neither a whole pile nor a picture's panel is a card.
OFF_SIZE = 0.14
# The quarter turns by which a card's corners may be counted otherwise and still be right.
SYMMETRY = {"oblong": 2, "square": 1, "round": 4}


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


def is_top(laid: Laid) -> bool:
    return laid.name not in ("back", "hand", "thing") and laid.covered < 0.015 and laid.under_hand < 0.7


def hard_pile(rng: Random, library: Library) -> tuple[Scene, Floats]:
    """A scene and the middle of a top card in it; the taller the pile and the more fingers on it, the likelier."""
    while True:
        scene = pick(rng, library.scenes)
        # A scene lists only what is uncovered, so the gaps in its numbers are the buried cards.
        for laid, depth in zip(scene.laid, np.diff([0, *(laid.number for laid in scene.laid)]), strict=True):
            chance = min(depth, 10) / 10 * (0.3 if laid.under_hand > 0.05 else 0.12)
            chance *= 1 if laid.name != "picture" else 1.5 if laid.shape == "oblong" else 2.5
            if rng.random() < chance and is_top(laid) and laid.in_picture > 0.9:
                return scene, laid.corners.mean(axis=0)


def sample(rng: Random, library: Library, size: int) -> tuple[Image, Floats]:
    """A crop, and for each cell its score, the score's weight, the way to the corners and the card's symmetry."""
    scene, focus = hard_pile(rng, library) if size == PILE_PX else (pick(rng, library.scenes), None)
    picture = decode(scene.jpeg, cv2.IMREAD_COLOR)
    zoom = np.log(SCALES) * (1 if focus is None else 0.6)
    scale, mirror = CARD_PX / scene.card_px * np.exp(rng.uniform(*zoom)), pick(rng, [1, -1])
    off_size = focus is not None and scene.laid[-1].name == "picture" and rng.random() < OFF_SIZE
    scale = CARD_PX / scene.card_px * pick(rng, [rng.uniform(0.45, 0.6), rng.uniform(1.7, 2.5)]) if off_size else scale
    linear = turned(rng.uniform(0, 7)).T * (scale * mirror, scale)
    if focus is None:
        middle = len(picture) / 2 + rng.uniform(-1, 1, 2) * max(8, len(picture) / 2 - size / 2 / scale + 8)
    else:
        middle = rng.uniform(-18, 18, 2) / scale + focus.astype(float)
    shift = size / 2 - linear @ middle
    crop = cv2.warpAffine(picture, np.column_stack([linear, shift]), (size, size), borderMode=cv2.BORDER_REPLICATE)
    cells = cell_centres(size // STRIDE, size // STRIDE).reshape(-1, 2)
    target = np.zeros((len(cells), 11), np.float32)
    target[:, 1] = 1
    for laid in filter(is_top, () if off_size else scene.laid):
        corners = (laid.corners @ linear.T + shift).astype(np.float32)[[0, 1, 2, 3] if mirror > 0 else MIRROR_ORDER]
        cut_off = max(-corners.min(), corners.max() - size) > 0.45 * scene.card_px * scale or laid.in_picture < 0.8
        corners = upright(corners) if laid.shape == "round" else corners
        mark(target, cells, corners, laid.shape, doubtful=cut_off or laid.covered > 0.004 or laid.under_hand > 0.55)
    return brightened(u8(crop)), target


def mark(target: Floats, cells: Floats, corners: Floats, shape: Shape, doubtful: bool) -> None:
    on_card = cv2.perspectiveTransform(cells[None], cv2.getPerspectiveTransform(corners, UNIT_SQUARE))[0]
    across, along = np.asarray(on_card, np.float64).T
    inside = (np.abs(across) < 0.5) & (np.abs(along) < 0.5)
    if doubtful:
        target[inside, 1] = 0
        return
    across, along = across[inside], along[inside]
    if shape == "oblong":
        off_middle = np.maximum(np.abs(across) / 0.42, np.abs(np.abs(along) - 0.25) / 0.21)
        score, first = (1 - off_middle) / 0.4, 2 * (along >= 0)
    elif shape == "square":
        near, far = np.sort(np.abs([across, along]), axis=0)
        score = np.minimum((far - near) / 0.1, (0.5 - far) / 0.08)
        first = np.where(np.abs(along) > np.abs(across), 2 * (along > 0), 1 + 2 * (across < 0))
    else:
        score, first = (0.42 - np.sqrt(across**2 + along**2)) / 0.14, np.zeros(len(along), int)
    own_side_first = corners[(first[:, None] + np.arange(4)) % 4]
    target[inside, 0], target[inside, 10] = np.clip(score, 0, 1), SYMMETRY[shape]
    target[inside, 2:10] = (own_side_first - cells[inside, None]).reshape(-1, 8) / CARD_PX


def step(net: nn.Module, rng: Random, library: Library) -> Losses:
    size, batch = (PILE_PX, 56) if rng.random() < 0.7 else (TABLE_PX, 32)
    crops, targets = zip(*(sample(rng, library, size) for _ in range(batch)), strict=True)
    target = torch.from_numpy(np.stack(targets))
    score, weight = target[..., 0], target[..., 1]
    output = net(torch.from_numpy(np.stack(crops))).flatten(1, 2)
    surprise = functional.binary_cross_entropy_with_logits(output[..., 0], score, weight, reduction="sum")
    # Where a card's sides cannot be told apart, any order of its corners will do.
    on_card = score > 0
    found, wanted, symmetry = output[on_card][:, 1:], target[on_card][:, 2:10], target[on_card][:, 10]
    misses = [
        functional.smooth_l1_loss(found, wanted.roll(2 * turns, -1), beta=0.02, reduction="none").mean(-1)
        + 100 * (turns % symmetry != 0)
        for turns in range(4)
    ]
    miss = (torch.stack(misses).amin(0) * score[on_card]).sum() / score.sum().clamp(min=1)
    return {"score": surprise / (batch * 8), "corners": 12 * miss}


def write(net: nn.Module, path: Path) -> None:
    export(net, torch.zeros((1, TABLE_PX, TABLE_PX, 3), dtype=torch.uint8), ["cells"], [1, 2], path)
