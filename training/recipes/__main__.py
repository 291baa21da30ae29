"""Rebuilds the shipped models: `python -m training.recipes`. Every stage carries on from where it was stopped."""

import argparse
import os
from importlib import import_module
from math import ceil
from pathlib import Path

import cv2
import numpy as np
import torch

from training.recipes import matcher
from training.recipes.loop import Optimiser, checkpoint, train, trained
from training.scenes.art import ROOT, gather
from training.scenes.clip_art import gather_clip_art
from training.scenes.clips import render_clips
from training.scenes.shards import render_shard
from training.scenes.stock import training_stock
from training.voices.prepare import prepare_takes

SHARDS = 12
# Each model's scenes, and its minutes of CPU time on one core with bfloat16.
MODELS = {"finder": ("table", 64), "reader": ("close", 60), "survey": ("table", 15), "arms": ("none", 13)}
MODELS["speaker"] = ("none", 160)
MODELS["keyword"] = ("none", 41)
MODELS["hands"] = ("clips", 74)
CLIP_SHARDS = 32
FROM_SHIPPED = ("finder", "reader", "hands", "speaker", "keyword")
STAGES = ["art", "scenes", "takes", *MODELS, "export", "matcher"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.recipes", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES, help="the stages to run")
    parser.add_argument(
        "--data", type=Path, default=ROOT.parent / "shared" / "data", help="holds art/, hands/, voices/"
    )
    parser.add_argument("--longer", type=float, default=1, help="multiplies the training time; below 1, the scenes too")
    parser.add_argument("--from-shipped", action="store_true", help=f"start {FROM_SHIPPED} from models/")
    options = parser.parse_args()
    os.environ |= {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false"}
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    if "art" in options.only:
        gather(options.data)
        gather_clip_art()
    if "scenes" in options.only:
        for render, shards in (render_shard, SHARDS), (render_clips, CLIP_SHARDS):
            for number in range(ceil(shards * min(options.longer, 1))):
                render(number)
    if "takes" in options.only:
        prepare_takes(options.data / "voices")
    for name, (scenes, minutes) in MODELS.items():
        if name in options.only:
            recipe = import_module(f"training.recipes.{name}")
            start = ROOT / "models" / f"{name}.onnx" if options.from_shipped and name in FROM_SHIPPED else None
            optimising = getattr(recipe, "Optimiser", Optimiser)
            train(name, recipe.build(), recipe.step, scenes, minutes * options.longer, optimising, start=start)
        if "export" in options.only and checkpoint(name).exists():
            export(name)
    if "matcher" in options.only:
        rng = np.random.default_rng(SHARDS)
        matcher.write(rng, training_stock(rng), ROOT / "models" / "matcher.json")


def export(name: str) -> None:
    recipe, path = import_module(f"training.recipes.{name}"), ROOT / "models" / f"{name}.onnx"
    unfinished = path.with_suffix(".part.onnx")
    recipe.write(trained(name, recipe.build()), unfinished)
    unfinished.replace(path)


if __name__ == "__main__":
    main()
