"""The hand model: from the last frames round a pile, the hands that are at it, whose they are and what they did."""

from pathlib import Path

import cv2
import numpy as np
import onnxslim
import torch
from torch import nn
from torch.nn import functional

from training.drawn.paint import floats
from training.recipes.loop import Losses, half_precision
from training.scenes.clips import TARGETS, Clip
from training.scenes.paint import Random, pick, u8
from training.scenes.shards import Library
from vision.frame import Image
from vision.hands.hand_model import MEMORY, Output
from vision.hands.pile_view import BEARINGS, CHANNELS, RADII, model_input

BATCH = 8
WIDTH = MEMORY[1]
SHADOWS_ALONE = 0.04
"""Of clips: the hands are taken out, and only their shadows are left."""
STEPS_BACK = (1, 2, 4)
"""How many frames back each temporal layer looks. They add up to the length of the memory."""
FRAME_REACH = 7
"""The bearings that the layers for one frame use up at each end."""
_NOISE = np.random.default_rng(0).standard_normal((64, len(BEARINGS), len(RADII), 3), np.float32)


def wrapped(x: torch.Tensor, axis: int, by: int) -> torch.Tensor:
    """Carries on both ends of an axis that goes round the pile."""
    return torch.cat([x.narrow(axis, x.shape[axis] - by, by), x, x.narrow(axis, 0, by)], axis)


def layer(inputs: int, outputs: int, kernel: tuple[int, int], **shape: int | tuple[int, int]) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, bias=False, **shape)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Moment(nn.Module):  # type: ignore[misc]
    """Joins each sector with its neighbours, with the whole ring, and with the frame `back` before."""

    def __init__(self, back: int, apart: int) -> None:
        super().__init__()
        self.near, self._apart = layer(WIDTH, WIDTH, (2 if back else 1, 3), dilation=(max(back, 1), apart)), apart
        self.whole, self.mix, self._back = nn.Conv2d(WIDTH, WIDTH, 1), nn.Conv2d(WIDTH, WIDTH, 1), back

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        near = self.near(wrapped(x, 3, self._apart))
        return x[:, :, self._back :] + self.mix(functional.relu(near + self.whole(near.mean(3, keepdim=True))))


class HandNet(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.frame = nn.Sequential(
            layer(CHANNELS, 32, (4, 2), stride=2),
            layer(32, 32, (3, 3), padding=(0, 1)),
            layer(32, 48, (3, 3), padding=(0, 1), stride=(1, 2)),
            layer(48, 48, (3, 3), padding=(0, 1)),
            layer(48, WIDTH, (1, len(RADII) // 4)),
        )
        self.moments = nn.ModuleList(Moment(back, apart) for back, apart in zip(STEPS_BACK, (1, 3, 1), strict=True))
        self.last, self.head = Moment(0, 2), nn.Conv2d(WIDTH, len(Output), 1)
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.bias[: Output.AGE] = -3

    def forward(self, channels: torch.Tensor, memory: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Takes each clip's frames in a row. Gives clips by outputs by frames by sectors, and the new memory."""
        kept = []
        with half_precision() if self.training else torch.no_grad():
            pictures = wrapped(channels, 1, FRAME_REACH).permute(0, 3, 1, 2).float() * (1 / 32)
            sectors = self.frame(pictures).permute(0, 2, 3, 1)
            x = sectors.reshape(memory.shape[0], -1, MEMORY[3], WIDTH).permute(0, 3, 1, 2)
            for moment, before, back in zip(self.moments, memory.split(STEPS_BACK, 2), STEPS_BACK, strict=True):
                x = torch.cat([before.to(x.dtype), x], 2).contiguous(memory_format=torch.channels_last)
                kept.append(x[:, :, -back:])
                x = moment(x)
            x = self.last(x)
        return self.head(x.float()), torch.cat(kept, 2)


def build() -> nn.Module:
    return HandNet()


def sample(rng: Random, clip: Clip) -> tuple[np.ndarray, np.ndarray]:
    """The clip as another camera might have seen it, perhaps in a mirror."""
    views, in_picture, targets = clip.views, clip.in_picture, clip.targets.astype(np.float32)
    if rng.random() < 0.5:
        views, in_picture, targets = views[:, ::-1], in_picture[::-1], targets[..., ::-1]
        targets[TARGETS.index("owner")] *= -1
    if rng.random() < SHADOWS_ALONE:
        views, targets = shadows_of(rng, views), np.zeros_like(targets)
        targets[TARGETS.index("counts")] = 1
    colours = np.eye(3)[rng.permutation(3) if rng.random() < 0.15 else [0, 1, 2]]
    colours = (colours + (colours - 1 / 3) * rng.uniform(-0.5, 0.3)) * rng.uniform(0.7, 1.2)
    tint = 170 * (1 - colours.sum(axis=1)) + rng.normal(-10, 18) + rng.normal(0, 4, 3)
    rows = np.ascontiguousarray(views).reshape(-1, len(RADII), 3)
    if rng.random() < 0.3:
        rows = u8(cv2.GaussianBlur(rows, (3, 1), rng.uniform(0.3, 0.8)))
    levels = floats(cv2.transform(floats(rows), np.column_stack([colours, tint]))).reshape(views.shape)
    levels += _NOISE[rng.integers(len(_NOISE) - len(views)) :][: len(views)] * np.float32(3 * rng.random() ** 2)
    levels += rng.normal(0, pick(rng, [0, 0, 1, 3]), (len(views), 1, 1, 1)).astype(np.float32)
    levels *= in_picture[..., None]
    return model_input(levels.clip(0, 255).astype(np.uint8), in_picture, clip.tilt, clip.step_s), targets


def shadows_of(rng: Random, views: Image) -> Image:
    """The first frame, darkened wherever anything then moved over it."""
    moved = floats(np.abs(views.astype(np.int16) - views[1]).max(axis=3) > 14)
    soft = cv2.blur(moved.reshape(-1, len(RADII)), (pick(rng, [1, 3]),) * 2).reshape(moved.shape)
    soft[0] = 0
    return u8(views[1] - soft[..., None] * rng.uniform(15, 65))


def step(net: nn.Module, rng: Random, library: Library) -> Losses:
    clips: list[Clip] = library.scenes  # type: ignore[assignment]
    channels, targets = zip(*(sample(rng, pick(rng, clips)) for _ in range(BATCH)), strict=True)
    memory = torch.zeros(BATCH, *MEMORY[1:])
    outputs, _ = net(torch.from_numpy(np.concatenate(channels)), memory)
    return losses(outputs, dict(zip(TARGETS, torch.from_numpy(np.stack(targets)).unbind(1), strict=True)))


def losses(outputs: torch.Tensor, want: dict[str, torch.Tensor]) -> Losses:
    def chance(output: Output, target: str) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(outputs[:, output], want[target], reduction="none")

    def laplace(output: Output, spread: Output, target: str) -> torch.Tensor:
        log_spread = outputs[:, spread].clamp(min=-3)
        return (
            (outputs[:, output] - want[target]).abs() * (-log_spread).exp() * 2**0.5 + log_spread
        ) * log_spread.detach().exp() ** 0.5

    def mean(loss: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        return (loss * weights).sum() / (weights.sum() + 1)

    own, hand = want["own"], want["hand"] ** 2
    slaps = own * (want["gesture"] == 0)
    gestures = outputs[:, Output.SLAP : Output.REACH + 1]
    return {
        "hand": 6 * chance(Output.HAND, "hand").mean(),
        "contact": 24 * mean(chance(Output.CONTACT, "contact"), want["counts"]),
        "age": 1.5 * mean(laplace(Output.AGE, Output.AGE_SPREAD, "age"), slaps + own / 5),
        "gesture": mean(functional.cross_entropy(gestures, want["gesture"].long(), reduction="none"), own),
        "on_hands": 1.5 * mean(chance(Output.ON_HANDS, "on_hands"), slaps + own / 5),
        "owner": 1.2 * mean(laplace(Output.OWNER, Output.OWNER_SPREAD, "owner"), hand / 2 + own),
        "speed": 0.3 * mean((outputs[:, Output.SPEED] - want["speed"]).abs(), own),
        "cover": 0.4 * mean(chance(Output.COVER, "cover"), own),
        "waiting": 0.3 * mean(chance(Output.WAITING, "waiting"), hand),
    }


def write(net: nn.Module, path: Path) -> None:
    example = torch.zeros((1, len(BEARINGS), len(RADII), CHANNELS), dtype=torch.int8), torch.zeros(MEMORY)
    names = {"input_names": ["channels", "memory"], "output_names": ["hands", "next_memory"]}
    torch.onnx.export(net, example, path, opset_version=17, dynamo=False, **names)
    onnxslim.slim(str(path), str(path))
