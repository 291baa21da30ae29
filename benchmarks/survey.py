"""The survey model on real video and on composites of things that it never saw: `python -m benchmarks.survey`."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.photographs import DATA, HELD_OUT, photographs
from benchmarks.piles import WHOLE_DECKS, unseen_stock
from training.drawn.deck import BACK, draw_card, random_brand
from training.scenes.art import decode
from training.scenes.camera import photograph
from training.scenes.canvas import Canvas
from training.scenes.layouts import Dealer, heap
from training.scenes.paint import Random, pick, resized, u8
from training.scenes.stock import Stock
from vision.frame import Image
from vision.object_detector import Kind, ObjectDetector

THRESHOLDS = (0.25, 0.35, 0.5, 0.7)
# How wide a card would be in each clip, judged from the size of the cards or hands in it.
CLIP_CARD_PX = {"chess": 75, "dice": 330, "blackjack": 52}
CARD_PX = 56

Trial = tuple[str, Kind, Image]
"""What the picture shows, what is looked for, and the picture with cards CARD_PX wide."""


def clip_frames(data: Path, every: int = 3) -> Iterator[Trial]:
    for line in (data / "hands" / "labels.jsonl").read_text().splitlines():
        row = json.loads(line)
        if row["kind"] != "clip":
            continue
        scene = Path(row["file"]).stem.split("_")[0]
        spans = [(span["frames"], f"{span['in_view']} hand") for span in row["labels"]["hands"]]
        spans += [(span["frames"], "no hand") for span in row["labels"]["no_hand"]]
        video, scale = cv2.VideoCapture(str(data / "hands" / row["file"])), CARD_PX / CLIP_CARD_PX[scene]
        # The hand-held clip also shows the room, but only its felt is labelled.
        left, top, right, bottom = row["labels"]["regions"].get("felt", (0, 0, *row["labels"]["size"]))
        for number in range(row["labels"]["n_frames"]):
            shown = [name for (first, last), name in spans if first <= number <= last]
            if video.grab() and shown and number % every == 0:
                frame = u8(video.retrieve()[1])[top:bottom, left:right]
                yield f"{scene}: {shown[0]}", "hand", resized(frame, frame.shape[1] * scale, frame.shape[0] * scale)


def photograph_trials(data: Path) -> Iterator[Trial]:
    for number, each in enumerate(photographs(data)):
        if each.source not in HELD_OUT and each.top and number % 4 == 0:
            image = each.at_width(CARD_PX)
            yield "photographs of cards", "face", image
            if "hand" not in each.tags:
                yield "photographs with no hand", "hand", image
            if "backs" not in each.tags:
                yield "photographs with no back", "back", image


def composites(stock: Stock, count: int) -> Iterator[Trial]:
    rng = np.random.default_rng(2)
    backs = [resized(draw_card(BACK, random_brand(rng))[..., :3].copy(), 160, 224) for _ in range(8)]
    stock = Stock(stock.decks, backs, [], stock.tables, stock.arms, [])
    for _ in range(count):
        for name in ("one hand", "two stacked hands", "blurred hand", "shadow only"):
            yield f"composite: {name}", "hand", composite(rng, stock, name)
        for name in ("deck", "shadow only"):
            yield f"composite: {name}", "back", composite(rng, stock, name)


def composite(rng: Random, stock: Stock, name: str) -> Image:
    canvas, middle = (
        Canvas(rng, pick(rng, stock.tables), 4 * CARD_PX, CARD_PX, rng.uniform(0, 30)),
        np.zeros(2, np.float32),
    )
    Dealer(canvas, stock).pile(heap(rng, middle, rng.uniform(0, 7), 5), face_down=5 * (name == "deck"))
    for _ in range({"deck": 0, "two stacked hands": 2}.get(name, 1)):
        angle, length = rng.uniform(0, 7), rng.uniform(1.9, 3.1)
        tip = np.array([np.sin(angle), -np.cos(angle)]) * length * 0.4
        if name == "shadow only":
            canvas.cast_shadow(pick(rng, stock.arms), tip, angle)
        else:
            canvas.lay_arm(pick(rng, stock.arms), tip, angle, length, 0.5 * (name == "blurred hand"))
    return decode(photograph(rng, canvas.picture, CARD_PX, 0.5), cv2.IMREAD_COLOR)


def report(trials: list[Trial]) -> None:
    surveyor, best = ObjectDetector(), defaultdict[tuple[Kind, str], list[float]](list)
    for name, kind, image in trials:
        found = [thing.confidence for thing in surveyor.detect(image, CARD_PX) if thing.kind == kind]
        best[kind, name].append(max(found, default=0))
    print(f"{'found at confidence':50}" + "".join(f"{level:6}" for level in THRESHOLDS))
    for (kind, name), confidences in sorted(best.items()):
        shares = "".join(f"{np.mean(np.array(confidences) >= level):6.0%}" for level in THRESHOLDS)
        print(f"{kind} in {name:37}{len(confidences):5}{shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    data = parser.parse_args().data
    report([*clip_frames(data), *photograph_trials(data), *composites(unseen_stock(data, WHOLE_DECKS[1:3]), 150)])


if __name__ == "__main__":
    main()
