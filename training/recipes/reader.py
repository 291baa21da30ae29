"""The reader net: one branch sees the flattened card whole, another its two index corners, and their votes add up."""

from dataclasses import replace
from itertools import accumulate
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
from training.scenes.canvas import UNIT_SQUARE, Laid, turned, upright
from training.scenes.paint import Random, pick, resized, u8
from training.scenes.shards import Library, Scene
from vision.cards.classifier import MIRROR_ORDER
from vision.cards.patches import CARD_CORNERS, CARD_WIDTH, PATCH_HEIGHT, PATCH_WIDTH, SHOWN_CELL, flatten, to_patch
from vision.cards.reading import LETTERS, RANKS, SUITS, Floats
from vision.frame import Image

BATCH = 48
IGNORE = -100
NO_RANK = len(RANKS)
VOTES = [len(RANKS) + 1, len(SUITS), 1]
OUTPUTS = ["rank", "suit", "mirrored", "top", "corners", "whole", "indices", "index_rank", "letter", "kind", "shown"]
# The labels of a sample, in order.
RANK, SUIT, MIRRORED, TOP, MENDABLE, INDEX_RANK, PIPS_RANK, LETTER, PICTURE, ROUND = range(10)
SHOWN_SIZE = (PATCH_WIDTH // SHOWN_CELL, PATCH_HEIGHT // SHOWN_CELL)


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
        self.letter, self.kind = nn.Linear(128, len(LETTERS)), nn.Linear(192 + 128, 2)
        self.shown = nn.Conv2d(96, 4, 3, padding=1)
        for head in (self.letter, self.kind, self.shown):
            nn.init.zeros_(head.weight)

    def forward(self, patches: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """As in OUTPUTS: logits, the outline's error in tenths of a card width, each branch's features, more logits.

        `kind` is of being a picture card and of being round; `shown` is of the card showing in each cell.
        """
        both_corners = torch.cat([patches[:, 2:66, 4:52], patches[:, -66:-2, -52:-4].flip(1, 2)])
        with half_precision() if self.training else torch.no_grad():
            layers = list(accumulate(self.whole, lambda seen, layer: layer(seen), initial=centred(patches)))
            whole, shown = layers[-1].float(), self.shown(layers[7]).float()
            indices = self.index(centred(both_corners)).float().reshape(2, -1, 128).transpose(0, 1)
        index_votes, both = self.index_votes(indices).sum(1), indices.mean(1)
        return (
            *(self.whole_votes(whole) + index_votes).split(VOTES, 1),
            *(self.top(whole), self.corners(whole), whole, indices),
            *(index_votes[:, : VOTES[0]], self.letter(both), self.kind(torch.cat([whole, both], 1))),
            functional.pixel_shuffle(shown, 2)[:, 0],
        )


def build() -> nn.Module:
    return ReaderNet()


def shaken(rng: Random, laid: Laid) -> tuple[Floats, bool]:
    """An outline with a finder's errors, and whether it is so wrong that it outlines no card."""
    square: NDArray[np.floating] = UNIT_SQUARE.copy()
    picture = laid.name == "picture"
    wrong = rng.random() < (0.13 if picture else 0.05)
    if wrong:
        shift = turned(rng.uniform(0, 7))[0] * rng.uniform(0.3, 0.6)
        askew = {
            "oblong": (square * (1, 1.4)) @ turned(rng.uniform(0.5, np.pi - 0.5)) / (1, 1.4),
            "square": square @ turned(rng.uniform(0.5, 1.05)),
            "round": square + shift,
        }[laid.shape]
        # A picture's panel or one of its figures looks like a small card, and a heap of cards like a large one.
        part = square * rng.uniform(0.3, 0.6) @ turned(rng.uniform(0, 7)) + rng.uniform(-0.25, 0.25, 2)
        panel = square * (rng.uniform(0.7, 0.9), rng.uniform(0.4, 0.55)) + (0, rng.uniform(-0.22, 0.22))
        parts = [part, np.roll(panel, rng.integers(2), axis=0), square * rng.uniform(1.45, 1.9)]
        square = pick(rng, [square + shift, square + shift, askew, square * rng.uniform(0.45, 0.68), *parts])
    elif picture and rng.random() < 0.1:
        square = square * rng.uniform(0.8, 0.95)
    elif rng.random() < (0.4 if laid.covered > 0.05 else 0.06):
        axis, side = rng.integers(2), pick(rng, [1, -1])
        square[square[:, axis] * side > 0, axis] -= side * rng.uniform(0, 0.12 + min(laid.covered, 0.25))
    spread = pick(rng, [0.006, 0.012, 0.02, 0.03, 0.05, 0.08])
    square = square @ turned(rng.normal(0, 2 * spread)) * (1 + rng.normal(0, spread)) + rng.normal(0, spread, 2)
    square = (square + rng.normal(0, min(spread, 0.035), (4, 2)) * (1, 0.75)).astype(np.float32)
    corners = cv2.perspectiveTransform(square[None], cv2.getPerspectiveTransform(UNIT_SQUARE, laid.corners))[0]
    return np.asarray(corners, np.float32), wrong


def turned_at_random(rng: Random, laid: Laid) -> Laid:
    """A square card may be outlined from any side, and a round one at any angle."""
    if laid.shape == "oblong":
        return laid
    angle = rng.uniform(0, 7) if laid.shape == "round" else rng.integers(4) * np.pi / 2
    to_picture = cv2.getPerspectiveTransform(UNIT_SQUARE, laid.corners)
    return replace(laid, corners=cv2.perspectiveTransform((UNIT_SQUARE @ turned(angle))[None], to_picture)[0])


def sample(rng: Random, scene: Scene) -> tuple[Image, list[int], Floats, Image]:
    """A patch; its labels; the outline's error; where the card shows in it."""
    laid, mirrored = turned_at_random(rng, scene.laid[0]), rng.random() < 0.15
    corners, wrong = shaken(rng, laid)
    order = np.roll(MIRROR_ORDER if mirrored else [0, 1, 2, 3], pick(rng, [0, 2]))
    patch, flattening = flatten(decode(scene.jpeg, cv2.IMREAD_COLOR), corners[order]), to_patch(corners[order])
    truth = cv2.perspectiveTransform(laid.corners[order][None], flattening)[0]
    if laid.shape == "round":
        size = CARD_CORNERS[2] - CARD_CORNERS[0]
        truth = upright(truth / size) * size
    error = ((truth - CARD_CORNERS) / CARD_WIDTH * 10).clip(-5, 5).ravel().astype(np.float32)
    halved, half = np.diag([0.5, 0.5, 1]) @ flattening @ np.diag([2, 2, 1]), (PATCH_WIDTH // 2, PATCH_HEIGHT // 2)
    shown = cv2.warpPerspective(decode(scene.shown, cv2.IMREAD_GRAYSCALE), halved, half)
    return patch, labelled(laid, wrong, mirrored, float(np.abs(error).mean())), error, resized(u8(shown), *SHOWN_SIZE)


def labelled(laid: Laid, wrong: bool, mirrored: bool, error: float) -> list[int]:
    labels, no_face = [IGNORE] * (ROUND + 1), laid.name in ("back", "thing")
    if wrong or no_face or laid.covered > 0.015 or laid.under_hand > 0.7:
        labels[TOP] = 0
    elif laid.covered < 0.004 and laid.under_hand < 0.55 and error < 0.9:
        labels[TOP] = 1
    legible = not wrong and laid.covered + laid.under_hand < 0.7
    labels[MENDABLE] = int(legible and laid.name != "thing")
    if not legible:
        return labels
    labels[PICTURE], labels[ROUND] = int(laid.name == "picture"), IGNORE if no_face else int(laid.shape == "round")
    if no_face or laid.name in ("joker", "picture"):
        labels[RANK] = labels[INDEX_RANK] = labels[PIPS_RANK] = NO_RANK
        return labels
    labels[SUIT], labels[MIRRORED] = SUITS.index(laid.name[-1]), int(mirrored)
    labels[RANK] = labels[INDEX_RANK] = labels[PIPS_RANK] = RANKS.index(laid.name[:-1])
    if laid.pips:
        labels[RANK], labels[PIPS_RANK] = IGNORE, RANKS.index(laid.pips)
    if laid.letter or laid.name[0] not in "JQK":
        labels[LETTER] = LETTERS.index(laid.letter) if laid.letter in LETTERS else 0
    return labels


def yes_no_loss(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(functional.pad(logits, (1, 0)), labels)


def naming_loss(votes: list[torch.Tensor], labels: torch.Tensor, ranks: int) -> torch.Tensor:
    rank, suit, mirrored = votes
    named = functional.cross_entropy(rank, labels[:, ranks]) + 0.6 * functional.cross_entropy(suit, labels[:, SUIT])
    return named + 0.3 * yes_no_loss(mirrored, labels[:, MIRRORED])


def step(net: nn.Module, rng: Random, library: Library) -> Losses:
    samples = [sample(rng, pick(rng, library.scenes)) for _ in range(BATCH)]
    patches, labels, errors, showing = (torch.from_numpy(np.array(column)) for column in zip(*samples, strict=True))
    *votes, top, corners, whole, indices, _, letter, kind, shown = net(patches)
    miss = functional.smooth_l1_loss(corners, errors, beta=0.1, reduction="none").mean(1)
    hidden = functional.binary_cross_entropy_with_logits(shown, showing / 255, reduction="none").mean((1, 2))
    return {
        "name": naming_loss(votes, labels, RANK),
        # Each branch must also manage alone, for when fingers or glare hide what the other needs.
        "whole": 0.3 * naming_loss(net.whole_votes(whole).split(VOTES, 1), labels, PIPS_RANK),
        "indices": 0.4 * naming_loss(net.index_votes(indices).sum(1).split(VOTES, 1), labels, INDEX_RANK),
        "top": 2 * yes_no_loss(top, labels[:, TOP]),
        "corners": 3 * (miss * labels[:, MENDABLE]).mean(),
        "letter": 0.4 * functional.cross_entropy(letter, labels[:, LETTER]),
        "kind": 0.8 * yes_no_loss(kind[:, :1], labels[:, PICTURE]) + 0.2 * yes_no_loss(kind[:, 1:], labels[:, ROUND]),
        "shown": 2 * (hidden * labels[:, MENDABLE]).mean(),
    }


def write(net: nn.Module, path: Path) -> None:
    export(net, torch.zeros((1, PATCH_HEIGHT, PATCH_WIDTH, 3), dtype=torch.uint8), OUTPUTS, [], path)
