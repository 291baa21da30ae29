"""The training loop that the models share: one thread, bfloat16, a budget of CPU time."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training.recipes.muon import Muon, has_bfloat16
from training.recipes.shipped import load_shipped
from training.scenes.art import CACHE
from training.scenes.paint import Random
from training.scenes.shards import Library

PEAK_RATE = 4e-3
TUNING = 0.55
"""The share of that rate with which shipped weights are trained further."""
WARM_UP_S, SAVE_EVERY_S = 15, 60
# The rate stays at its peak and falls over this last share of the budget, so a run can be lengthened and resumed.
COOLING = 0.6

Losses = dict[str, torch.Tensor]
Step = Callable[[nn.Module, Random, Library], Losses]


def checkpoint(name: str) -> Path:
    return CACHE / "checkpoints" / f"{name}.pt"


def trained(name: str, net: nn.Module) -> nn.Module:
    """The net with the running average of its weights, ready to export."""
    net.load_state_dict(torch.load(checkpoint(name))["average"])
    return net.eval()


class Optimiser:
    """Muon for the inner weight matrices, and AdamW for the rest."""

    def __init__(self, net: nn.Module) -> None:
        weights = [weight for weight in net.parameters() if weight.requires_grad]
        inner = [w for w in weights if w.ndim > 1 and len(w) >= 32 and w.shape[1] >= 16]
        rest = [weight for weight in weights if not any(weight is each for each in inner)]
        self._muon = Muon(inner)
        self._adam = torch.optim.AdamW(rest, weight_decay=0, betas=(0.9, 0.99), fused=True)

    def step(self, rate: float) -> None:
        self._muon.step(rate)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()


def train(
    name: str,
    net: nn.Module,
    step: Step,
    scenes: str,
    minutes: float,
    optimising: type[Optimiser] = Optimiser,
    start: Path | None = None,
) -> None:
    """Carries on from the checkpoint, if there is one, until `minutes` of CPU time have been spent in all.

    Without a checkpoint it begins from the ONNX file `start`, or else from nothing.
    """
    net.to(memory_format=torch.channels_last)
    spent, steps, library = 0.0, 0, Library(scenes)
    if checkpoint(name).exists():
        saved = torch.load(checkpoint(name))
        net.load_state_dict(saved["net"])
        spent, steps = saved["spent"], saved["steps"]
    elif start:
        first = np.random.default_rng(0)
        load_shipped(net, start, lambda: step(net, first, library))
    net.train()
    peak = PEAK_RATE * (TUNING if start else 1)
    average = {key: value.clone() for key, value in net.state_dict().items()}
    optimiser, rng, history = optimising(net), np.random.default_rng(steps), []
    resumed, started, saved_at = spent, time.process_time(), spent
    while spent < minutes * 60:
        losses = step(net, rng, library)
        net.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5.0)
        cooled = (1 - spent / (minutes * 60)) / COOLING
        optimiser.step(peak * min(1, 0.02 + (spent - resumed) / WARM_UP_S, 0.01 + cooled))
        spent, steps = resumed + time.process_time() - started, steps + 1
        history.append([loss.item() for loss in losses.values()])
        if steps % 4 == 0:
            follow(average, net)
        if spent > min(saved_at + SAVE_EVERY_S, minutes * 60):
            save(name, {"net": net.state_dict(), "average": average, "spent": spent, "steps": steps})
            means = ", ".join(f"{key} {mean:.3f}" for key, mean in zip(losses, np.mean(history, axis=0), strict=True))
            print(f"{name}: {spent / 60:.0f} min, {steps} steps, {len(library.scenes)} scenes: {means}", flush=True)
            library.refresh()
            saved_at, history = spent, []


def follow(average: dict[str, torch.Tensor], net: nn.Module) -> None:
    for key, value in net.state_dict().items():
        if value.is_floating_point():
            average[key].lerp_(value, 0.06)


def save(name: str, state: dict[str, object]) -> None:
    checkpoint(name).parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, checkpoint(name).with_suffix(".part"))
    checkpoint(name).with_suffix(".part").replace(checkpoint(name))


def half_precision() -> torch.autocast:
    """bfloat16 where the CPU has it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
