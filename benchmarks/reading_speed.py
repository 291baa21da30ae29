"""CPU time to read one pile and to survey a table, on one thread: `python -m benchmarks.reading_speed`."""

import time
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from training.scenes.frames import load_scenes
from training.scenes.paint import resized
from vision.cards import CardReader
from vision.nets import weights
from vision.object_detector import ObjectDetector

CARD_PX, ROUNDS = 64, 20


def milliseconds(jobs: list[Callable[[], object]]) -> str:
    times = []
    for job in jobs * ROUNDS:
        started = time.thread_time()
        job()
        times.append((time.thread_time() - started) * 1000)
    return f"median {np.median(times):5.1f} ms, 95th percentile {np.percentile(times, 95):5.1f} ms"


def main() -> None:
    cv2.setNumThreads(1)
    reader, detector = CardReader(mirrored=False), ObjectDetector()
    piles = [image for name in ("tall", "fingers", "patterned") for image, _, _ in load_scenes(name)]
    middle = [len(piles[0]) / 2] * 2
    outlines = [(image, found) for image in piles for found in reader.find(image, CARD_PX)[:1]]
    table = resized(np.vstack([np.hstack(piles[row : row + 5]) for row in (0, 5, 10)]), 1280, 720)
    trials: dict[str, list[Callable[[], object]]] = {
        "read one pile": [partial(reader.read_pile, image, middle, CARD_PX) for image in piles],
        "name an outlined card": [partial(reader.name, image, found) for image, found in outlines],
        "survey one pile": [partial(detector.detect, image, CARD_PX) for image in piles],
        "find all piles at 720p": [partial(reader.find, table, CARD_PX)],
        "survey a table at 720p": [partial(detector.detect, table, CARD_PX)],
    }
    for name, jobs in trials.items():
        print(f"{name:24}{milliseconds(jobs)}")
    print(f"{'all weights':24}{sum(len(weights(name)) for name in ('finder', 'reader', 'survey')) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
