"""The ultralytics model that boxes face-up piles, face-down decks and hands. It starts from random weights."""

import shutil
import tempfile
from copy import deepcopy
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import nn
from ultralytics import YOLO
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import DetectionModel

from training.recipes.loop import Losses, half_precision
from training.scenes.art import decode
from training.scenes.paint import Random, pick, u8
from training.scenes.shards import Library, Scene
from vision.frame import Image
from vision.nets import brightened
from vision.object_detector import CARD_PX, KINDS

LAYOUT = Path(__file__).with_suffix(".yaml")
# Small crops too, as a crop round one pile shows only part of a hand.
CROPS_PX, BATCH = (96, 128, 128, 160), 32
SCALES = (0.7, 1.45)


def build() -> nn.Module:
    net = DetectionModel(str(LAYOUT), verbose=False)
    net.args, net.names = get_cfg(), dict(enumerate(KINDS))
    return net


def sample(rng: Random, scene: Scene, size: int) -> tuple[Image, list[list[float]]]:
    """A crop, and its boxes as class, centre and size in fractions of it."""
    picture = decode(scene.jpeg, cv2.IMREAD_COLOR)
    scale = max(CARD_PX / scene.card_px * np.exp(rng.uniform(*np.log(SCALES))), 0.9 * size / len(picture))
    linear = np.eye(2)[rng.permutation(2)] * rng.choice([-1, 1], 2) * scale * rng.uniform(0.9, 1.1, 2)
    middle = len(picture) / 2 + rng.uniform(-1, 1, 2) * abs(len(picture) / 2 - size / 2 / scale)
    shift = size / 2 - linear @ middle
    crop = cv2.warpAffine(picture, np.column_stack([linear, shift]), (size, size), borderMode=cv2.BORDER_REPLICATE)
    tint = np.eye(3) * np.exp(rng.normal(0, 0.07, 3)) + rng.normal(0, 0.03, (3, 3))
    boxes = []
    for kind, left, top, width, height in scene.boxes:
        ends = np.sort(np.array([(left, top), (left + width, top + height)]) @ linear.T + shift, axis=0).clip(0, size)
        if (ends[1] - ends[0]).min() > 0.45 * scene.card_px * scale:
            boxes.append([KINDS.index(kind), *ends.mean(axis=0) / size, *(ends[1] - ends[0]) / size])
    return brightened(u8(cv2.transform(crop, tint))), boxes


def step(net: nn.Module, rng: Random, library: Library) -> Losses:
    size = pick(rng, CROPS_PX)
    crops, boxes = zip(*(sample(rng, pick(rng, library.scenes), size) for _ in range(BATCH)), strict=True)
    rows = torch.tensor([[number, *box] for number, found in enumerate(boxes) for box in found], dtype=torch.float32)
    pictures = torch.from_numpy(np.stack(crops)).flip(3).permute(0, 3, 1, 2) / 255
    with half_precision():
        output = net(pictures)
    output = {key: value.float() if torch.is_tensor(value) else value for key, value in output.items()}
    losses, _ = net.loss({"img": pictures, "batch_idx": rows[:, 0], "cls": rows[:, 1:2], "bboxes": rows[:, 2:]}, output)
    box, kind, edges = losses / BATCH
    # What a thing is matters more here than just where its box ends.
    return {"box": box / 2, "class": kind * 3, "edges": edges / 2}


def write_trainable(net: nn.Module, path: Path) -> None:
    """Weights that `YOLO(path)` loads and trains on, in half precision as ultralytics keeps them."""
    copy = deepcopy(net).half().to(memory_format=torch.contiguous_format)
    copy.criterion, copy.yaml["yaml_file"] = None, LAYOUT.name
    torch.save({"model": copy, "train_args": {"task": "detect"}}, path)


def write(net: nn.Module, path: Path) -> None:
    write_trainable(net, path.with_name("survey.pt"))
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "survey.pt"
        torch.save({"model": net, "train_args": {"task": "detect"}}, saved)
        shutil.copyfile(YOLO(saved).export(format="onnx", dynamic=True, imgsz=160, opset=17, simplify=True), path)
    model = onnx.load(path)
    kept = {entry.key: entry.value for entry in model.metadata_props if entry.key not in ("description", "date")}
    onnx.helper.set_model_props(model, kept)
    onnx.save(model, path)
