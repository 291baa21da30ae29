"""CPU time to read one pile and to survey a table, on one thread: `python -m benchmarks.reading_speed`."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from training.drawn.animals import draw_animal
from training.scenes.canvas import Canvas
from training.scenes.frames import load_scenes
from training.scenes.layouts import heap
from training.scenes.packs import Face, Pack
from training.scenes.paint import filled, resized
from vision.cards import CardReader, PictureReader
from vision.frame import Image
from vision.object_detector import ObjectDetector

CARD_PX, ROUNDS, PICTURES = 64, 10, 30
MODELS = Path(__file__).resolve().parents[1] / "models"


def milliseconds(jobs: list[Callable[[], object]]) -> str:
    times = []
    for job in jobs * ROUNDS:
        started = time.thread_time()
        job()
        times.append((time.thread_time() - started) * 1000)
    return f"median {np.median(times):5.1f} ms, 95th percentile {np.percentile(times, 95):5.1f} ms"


def picture_piles() -> list[Image]:
    """Untidy piles of a picture deck, one with each picture on top."""
    rng, piles = np.random.default_rng(0), []
    pack = Pack([Face("picture", draw_animal(number)) for number in range(PICTURES)])
    for top in range(PICTURES):
        canvas = Canvas(rng, filled(64, 64, (60, 90, 120)), 4 * CARD_PX, CARD_PX, 15)
        for depth, (at, angle) in enumerate(heap(rng, np.zeros(2, np.float32), rng.uniform(0, 7), 6), -5):
            canvas.lay_card(pack.faces[top + depth], pack, at, angle, 1.4, 1)
        piles.append(canvas.picture)
    return piles


def read_and_match(reader: CardReader, pictures: PictureReader, image: Image) -> object:
    return [pictures.named(image, each) for each in reader.read_pile(image, [len(image) / 2] * 2, CARD_PX)]


def main() -> None:
    cv2.setNumThreads(1)
    reader, detector = CardReader(mirrored=False), ObjectDetector()
    piles = [image for name in ("tall", "fingers", "patterned") for image, _, _ in load_scenes(name)]
    middle = [len(piles[0]) / 2] * 2
    outlines = [(image, found) for image in piles for found in reader.find(image, CARD_PX)[:1]]
    table = resized(np.vstack([np.hstack(piles[row : row + 5]) for row in (0, 5, 10)]), 1280, 720)
    pictures = PictureReader(always=True)
    trials: dict[str, list[Callable[[], object]]] = {
        "read one pile": [partial(reader.read_pile, image, middle, CARD_PX) for image in piles],
        "read and match one pile": [partial(read_and_match, reader, pictures, image) for image in picture_piles()],
        "name an outlined card": [partial(reader.name, image, found) for image, found in outlines],
        "survey one pile": [partial(detector.detect, image, CARD_PX) for image in piles],
        "find all piles at 720p": [partial(reader.find, table, CARD_PX)],
        "survey a table at 720p": [partial(detector.detect, table, CARD_PX)],
    }
    for name, jobs in trials.items():
        print(f"{name:24}{milliseconds(jobs)}")
    print(f"{'all weights':24}{sum(each.stat().st_size for each in MODELS.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
