"""The speaker model's training step and export. Its data and net are in training/voices/."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from snapref.hearing.speaker.direction import FEATURES
from snapref.hearing.speaker.features import BANDS, MODEL_STEP_S, SAMPLE_STEPS, WINDOW_STEPS
from training.recipes.loop import Losses, half_precision
from training.voices.cast import Cast
from training.voices.net import SpeakerNet
from training.voices.races import LEVEL_S, Table
from training.voices.takes import stored

TABLES, RACES = 5, 10
"""In a batch. A table's races share its sample calls, which saves mixing and encoding them."""


@cache
def cast(*, held_out: bool = False) -> Cast:
    """The prepared takes of the training speakers, or of the held-out ones."""
    return Cast(stored("recorded") + stored("synthetic"), held_out=held_out)


def build() -> nn.Module:
    """An untrained net."""
    return SpeakerNet()


def batch(rng: np.random.Generator, speakers: Cast, stereo_share: float = 0.4) -> list[Tensor]:
    """The fields of `Races`, for some tables with the same numbers of parts and samples."""
    parts = int(rng.choice((1, 2, 3, 4, 6), p=(0.05, 0.23, 0.29, 0.39, 0.04)))
    samples = int(rng.choice((1, 2, 3, 5), p=(0.1, 0.17, 0.68, 0.05)))
    tables = [Table(rng, speakers, parts, 1 + (rng.random() < stereo_share)) for _ in range(TABLES)]
    fields = zip(*(vars(table.races(RACES, samples)).values() for table in tables), strict=True)
    return [torch.from_numpy(np.stack(field)) for field in fields]


def step(net: nn.Module, rng: np.random.Generator, _: object) -> Losses:
    """The losses on a freshly mixed batch. A batch that is used twice is partly learned by heart."""
    *inputs, onsets, shares = batch(rng, cast())
    with half_precision():
        answers, stranger = net(*inputs)
    return losses(answers, stranger, onsets, shares)


def losses(answers: Tensor, stranger: Tensor, onsets: Tensor, shares: Tensor) -> Losses:
    """Cross-entropies of who is first, of when, of each part's onset and of each part's share of the sound."""
    when = (1 - (onsets[..., None] / MODEL_STEP_S - torch.arange(WINDOW_STEPS)).abs()).clamp(min=0)
    leading = (onsets < onsets.amin(dim=-1, keepdim=True) + LEVEL_S).float()
    leaders = leading.sum(dim=-1, keepdim=True)
    target = when * (leading / leaders.clamp(min=1))[..., None]
    level = (leaders > 1).float()[..., None]
    wanted = torch.cat([target[:, :, :-1] * (1 - level), target[:, :, :-1] * level, target[:, :, -1:]], dim=2)
    logits = torch.cat([answers[..., 0], answers[..., 1], stranger[:, :, None]], dim=2)
    calling = onsets[..., :-1].isfinite().float()
    called = answers[..., 2].logsumexp(dim=-1)
    return {
        "first": _entropy(logits.logsumexp(dim=-1), wanted.sum(dim=-1)),
        "when": 0.3 * -(logits.log_softmax(dim=-1) * wanted).sum(dim=(2, 3)).mean(),
        "called": functional.binary_cross_entropy_with_logits(called, calling),
        "onset": 0.5 * -(answers[..., 2].log_softmax(dim=-1) * when[:, :, :-1]).sum(dim=-1).mean(),
        "share": 4 * functional.binary_cross_entropy_with_logits(answers[..., 3], shares),
    }


def _entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    """With one more class, of logit zero, that takes what is left of the target."""
    wanted = torch.cat([wanted, 1 - wanted.sum(dim=-1, keepdim=True)], dim=-1)
    return -(functional.pad(logits, (0, 1)).log_softmax(dim=-1) * wanted).sum(dim=-1).mean()


class OneWindow(nn.Module):  # type: ignore[misc]
    """The net as it is shipped: one window of one table at a time."""

    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net = net

    def forward(self, window: Tensor, samples: Tensor, directions: Tensor, unsampled: Tensor) -> tuple[Tensor, Tensor]:
        answers, stranger = self.net(window[None, None], samples[None], directions[None, None], unsampled)
        return answers[0, 0], stranger[0, 0]


def write(net: nn.Module, path: Path) -> None:
    """Exports the net as ONNX."""
    shapes = (2 * WINDOW_STEPS, BANDS), (3, 2, 2 * SAMPLE_STEPS, BANDS), (3, WINDOW_STEPS, FEATURES), (1,)
    torch.onnx.export(
        OneWindow(net).eval(),
        tuple(map(torch.rand, shapes)),
        path,
        input_names=["window", "samples", "directions", "unsampled"],
        output_names=["answers", "stranger"],
        dynamic_axes={"samples": {0: "parts", 1: "takes"}, "directions": {0: "parts"}, "answers": {0: "parts"}},
        opset_version=17,
        dynamo=False,
    )
