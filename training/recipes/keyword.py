"""The keyword model's training step and export. Its data and net are in training/words/."""

from functools import cache
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from snapref.hearing.words.features import BANDS, log_mel
from training.drawn.sounds import RATE
from training.recipes.loop import Losses, half_precision
from training.voices.rooms import Room
from training.words.net import pretrained
from training.words.scenes import Scenes

BATCH_S = 22.0
"""Of sound in a batch."""
PRETRAINED_RATE = 0.05
"""The pretrained layers learn at this share of the usual rate."""


@cache
def scenes() -> Scenes:
    """The prepared takes of the training speakers."""
    return Scenes()


def build() -> nn.Module:
    """A net that has been trained on speech, but gives no phones yet."""
    return pretrained()


class Optimiser:
    """AdamW, as Muon would cost as much as the rest of a step."""

    def __init__(self, net: nn.Module) -> None:
        body = [weight for name, weight in net.named_parameters() if weight.requires_grad and "head" not in name]
        groups = [{"params": body, "share": PRETRAINED_RATE}, {"params": net.head.parameters(), "share": 0.5}]
        self._adam = torch.optim.AdamW(groups, weight_decay=0, betas=(0.9, 0.98), fused=True)

    def step(self, rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = rate * group["share"]
        self._adam.step()


def step(net: nn.Module, rng: np.random.Generator, _: object) -> Losses:
    """The losses on a freshly mixed batch: CTC over the phones, and whether each step is inside a word."""
    length_s = rng.choice((0.96, 1.28, 1.76), p=(0.4, 0.35, 0.25))
    rooms = [Room(rng, 1) for _ in range(4)]
    batch = [scenes().draw(rng, rooms[n % 4], round(length_s * RATE)) for n in range(round(BATCH_S / length_s))]
    spectra = np.stack([log_mel(scene.sound) for scene in batch])
    for each in spectra[::2]:
        hidden = each[rng.integers(BANDS) :][: rng.integers(1, 9)]
        hidden[:] = hidden.mean()
    with half_precision():
        logits = net(torch.from_numpy(spectra))
    phones = functional.ctc_loss(
        logits[..., :-1].log_softmax(dim=-1).transpose(0, 1),
        torch.tensor([phone for scene in batch for phone in scene.phones], dtype=torch.long),
        [logits.shape[1]] * len(batch),
        [len(scene.phones) for scene in batch],
        reduction="sum",
        zero_infinity=True,
    )
    spoken = torch.from_numpy(np.stack([scene.spoken for scene in batch]))
    return {
        "phones": phones / (4 * BATCH_S),
        "spoken": functional.binary_cross_entropy_with_logits(logits[..., -1], spoken),
    }


def write(net: nn.Module, path: Path) -> None:
    """Exports the net as ONNX, with a byte for each weight of its matrices. They become floats again on loading."""
    torch.onnx.export(
        net.eval(),
        (torch.rand(1, BANDS, 100),),
        path,
        input_names=["spectra"],
        output_names=["logits"],
        dynamic_axes={"spectra": {2: "frames"}, "logits": {1: "steps"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    for weight in [each for each in model.graph.initializer if np.prod(each.dims) > 50_000]:
        values, name = onnx.numpy_helper.to_array(weight), weight.name
        scale = np.abs(values).max(axis=0 if values.ndim == 2 else (1, 2), keepdims=True) / 127 + np.float32(1e-12)
        weight.CopyFrom(onnx.numpy_helper.from_array(np.rint(values / scale).astype(np.int8), f"{name}.bytes"))
        model.graph.initializer.append(onnx.numpy_helper.from_array(scale, f"{name}.scale"))
        model.graph.node.insert(0, onnx.helper.make_node("Mul", [f"{name}.whole", f"{name}.scale"], [name]))
        model.graph.node.insert(0, onnx.helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.whole"], to=1))
    onnx.save(model, path)
