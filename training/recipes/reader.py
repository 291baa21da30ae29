"""The reader net: one branch sees the flattened card whole, another its two index corners, and their votes add up."""

from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from training.recipes.layers import centred, conv, export
from training.recipes.loop import Losses, half_precision
from training.scenes.art import decode
from training.scenes.canvas import UNIT_SQUARE, Laid, turned
from training.scenes.paint import Random, pick
from training.scenes.shards import Library, Scene
from vision.cards.classifier import MIRROR_ORDER
from vision.cards.patches import CARD_CORNERS, CARD_WIDTH, PATCH_HEIGHT, PATCH_WIDTH, flatten, to_patch
from vision.cards.reading import RANKS, SUITS, Floats
from vision.frame import Image

BATCH = 48
IGNORE = -100
NO_RANK = len(RANKS)
VOTES = [len(RANKS) + 1, len(SUITS), 1]
OUTPUTS = ["rank", "suit", "mirrored", "top", "corners", "whole", "indices"]


class ReaderNet(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.whole = nn.Sequential(
            *(conv(3, 16, 2, 4), conv(16, 32, 2), conv(32, 32), conv(32, 64, 2), conv(64, 64)),
            *(conv(64, 96, 2), conv(96, 96), conv(96, 96, 2)),
            *(nn.Flatten(), nn.Linear(96 * 5 * 4, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU()),
        )
        self.index = nn.Sequential(
            *(conv(3, 32, 2, 4), conv(32, 48, 2), conv(48, 48), conv(48, 96, 2), conv(96, 128)),
            *(nn.MaxPool2d((8, 6)), nn.Flatten()),
        )
        self.whole_votes, self.index_votes = nn.Linear(192, sum(VOTES)), nn.Linear(128, sum(VOTES))
        self.top, self.corners = nn.Linear(192, 1), nn.Linear(192, 8)

    def forward(self, patches: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """As in OUTPUTS: logits, the outline's error in tenths of a card width, and each branch's features."""
        both_corners = torch.cat([patches[:, 2:66, 4:52], patches[:, -66:-2, -52:-4].flip(1, 2)])
        with half_precision() if self.training else torch.no_grad():
            whole = self.whole(centred(patches)).float()
            indices = self.index(centred(both_corners)).float().reshape(2, -1, 128).transpose(0, 1)
        votes = self.whole_votes(whole) + self.index_votes(indices).sum(1)
        return *votes.split(VOTES, 1), self.top(whole), self.corners(whole), whole, indices


def build() -> nn.Module:
    return ReaderNet()


def shaken(rng: Random, laid: Laid) -> tuple[Floats, bool]:
    """An outline with a finder's errors, and whether it is so wrong that it outlines no card."""
    square: NDArray[np.floating] = UNIT_SQUARE.copy()
    wrong = rng.random() < 0.05
    if wrong:
        shift = turned(rng.uniform(0, 7))[0] * rng.uniform(0.3, 0.6)
        askew = (square * (1, 1.4)) @ turned(rng.uniform(0.5, np.pi - 0.5)) / (1, 1.4)
        square = pick(rng, [square + shift, square + shift, askew, square * rng.uniform(0.45, 0.68), square * 1.6])
    elif rng.random() < (0.4 if laid.covered > 0.05 else 0.06):
        axis, side = rng.integers(2), pick(rng, [1, -1])
        square[square[:, axis] * side > 0, axis] -= side * rng.uniform(0, 0.12 + min(laid.covered, 0.25))
    spread = pick(rng, [0.006, 0.012, 0.02, 0.03, 0.05, 0.08])
    square = square @ turned(rng.normal(0, 2 * spread)) * (1 + rng.normal(0, spread)) + rng.normal(0, spread, 2)
    square = (square + rng.normal(0, min(spread, 0.035), (4, 2)) * (1, 0.75)).astype(np.float32)
    corners = cv2.perspectiveTransform(square[None], cv2.getPerspectiveTransform(UNIT_SQUARE, laid.corners))[0]
    return np.asarray(corners, np.float32), wrong


def sample(rng: Random, scene: Scene) -> tuple[Image, list[int], Floats]:
    """A patch; its rank, suit, mirroring, being on top and having an outline to mend; the outline's error."""
    laid, mirrored = scene.laid[0], rng.random() < 0.15
    corners, wrong = shaken(rng, laid)
    order = np.roll(MIRROR_ORDER if mirrored else [0, 1, 2, 3], pick(rng, [0, 2]))
    patch = flatten(decode(scene.jpeg, cv2.IMREAD_COLOR), corners[order])
    truth = cv2.perspectiveTransform(laid.corners[order][None], to_patch(corners[order]))[0]
    error = ((truth - CARD_CORNERS) / CARD_WIDTH * 10).clip(-5, 5).ravel().astype(np.float32)
    no_face = laid.name in ("back", "thing")
    if wrong or no_face or laid.covered > 0.015 or laid.under_hand > 0.7:
        top = 0
    else:
        top = 1 if laid.covered < 0.004 and laid.under_hand < 0.55 and np.abs(error).mean() < 0.9 else IGNORE
    legible = not wrong and laid.covered + laid.under_hand < 0.7
    if not legible:
        name = [IGNORE] * 3
    elif no_face or laid.name == "rankless":
        name = [NO_RANK, IGNORE, IGNORE]
    else:
        name = [RANKS.index(laid.name[:-1]), SUITS.index(laid.name[-1]), int(mirrored)]
    return patch, [*name, top, int(legible and laid.name != "thing")], error


def yes_no_loss(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(functional.pad(logits, (1, 0)), labels)


def naming_loss(votes: list[torch.Tensor], labels: torch.Tensor) -> torch.Tensor:
    rank, suit, mirrored = votes
    named = functional.cross_entropy(rank, labels[:, 0]) + 0.6 * functional.cross_entropy(suit, labels[:, 1])
    return named + 0.3 * yes_no_loss(mirrored, labels[:, 2])


def step(net: nn.Module, rng: Random, library: Library) -> Losses:
    samples = [sample(rng, pick(rng, library.scenes)) for _ in range(BATCH)]
    patches, labels, errors = (torch.from_numpy(np.array(column)) for column in zip(*samples, strict=True))
    *votes, top, corners, whole, indices = net(patches)
    miss = functional.smooth_l1_loss(corners, errors, beta=0.1, reduction="none").mean(1)
    return {
        "name": naming_loss(votes, labels),
        # Each branch must also manage alone, for when fingers or glare hide what the other needs.
        "whole": 0.3 * naming_loss(net.whole_votes(whole).split(VOTES, 1), labels),
        "indices": 0.4 * naming_loss(net.index_votes(indices).sum(1).split(VOTES, 1), labels),
        "top": 2 * yes_no_loss(top, labels[:, 3]),
        "corners": 3 * (miss * labels[:, 4]).mean(),
    }


def write(net: nn.Module, path: Path) -> None:
    export(net, torch.zeros((1, PATCH_HEIGHT, PATCH_WIDTH, 3), dtype=torch.uint8), OUTPUTS, [], path)
