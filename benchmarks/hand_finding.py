"""In how many labelled frames of real clips a hand is found, by snapref and by MediaPipe, in one run."""

import json
import subprocess
import tomllib
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.photographs import DATA
from benchmarks.reaches import CARD_WIDTHS
from snapref.capture import FileSource
from vision.cards import CardReader
from vision.hands.verification import hands_among
from vision.piles.detector import CropDetector
from vision.scene.background import BackgroundModel

CONFIDENCE = 0.35
"""The object detector's, at which the referee is 92% sure of a hand."""
MEDIAPIPE = """
import json, sys, cv2, mediapipe
assert mediapipe.__version__ == "0.10.14", mediapipe.__version__
hands, video, found = mediapipe.solutions.hands.Hands(max_num_hands=4), cv2.VideoCapture(sys.argv[1]), []
while (frame := video.read()[1]) is not None:
    found.append(bool(hands.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).multi_hand_landmarks))
print(json.dumps(found))
"""


class Clip(NamedTuple):
    """A video, the width of a card as a share of its own, and what each labelled frame shows."""

    path: Path
    card_width: float
    labels: dict[int, str]


def clips(data: Path) -> Iterator[Clip]:
    """Frames of `footage` have no labels for hands, so those in which an arm lays a card stand for them."""
    for row in _rows(data / "hands"):
        if row["kind"] == "clip":
            spans = [(span["frames"], f"{span['in_view']} hand") for span in row["labels"]["hands"]]
            spans += [(span["frames"], "no hand") for span in row["labels"]["no_hand"]]
            labels = {number: name for (first, last), name in spans for number in range(first, last + 1)}
            path = data / "hands" / row["file"]
            yield Clip(path, CARD_WIDTHS[path.name.split("_")[0]], labels)
    for row in _rows(data / "footage"):
        if laid := [each["t"] for each in row["landings"] if each.get("arm")]:
            path = data / "footage" / row["file"]
            labels = dict.fromkeys((round(t * FileSource(path).fps) for t in laid), "hand that lays a card")
            yield Clip(path, tomllib.loads(row["table"])["card_width"], labels)


def found_by_snapref(clip: Clip) -> dict[int, bool]:
    """The referee's own test: the object detector boxes a hand, and the arm mask bears it out."""
    source, found = FileSource(clip.path), {}
    background = BackgroundModel(source.frame_at(0))
    detector = CropDetector(CardReader(), background.size, clip.card_width)
    for number, frame in enumerate(source.frames()):
        scene = background.see(frame)
        if number in clip.labels:
            detector.set_frame(frame, scene.registration)
            found[number] = bool(hands_among(detector.all_objects(CONFIDENCE), scene))
    return found


def found_by_mediapipe(python: str, clip: Clip) -> list[bool]:
    """With its default confidence, tracking from frame to frame."""
    printed = subprocess.check_output([python, "-c", MEDIAPIPE, str(clip.path)], text=True, stderr=subprocess.DEVNULL)
    return list(json.loads(printed))


def _rows(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.hand_finding", description=__doc__)
    parser.add_argument("mediapipe", metavar="PYTHON", help="a Python that has mediapipe 0.10.14")
    parser.add_argument("--data", type=Path, default=DATA, help="holds hands/ and footage/")
    flags = parser.parse_args()
    results = defaultdict[str, list[tuple[bool, bool]]](list)
    for clip in clips(flags.data):
        theirs = found_by_mediapipe(flags.mediapipe, clip)
        for number, ours in found_by_snapref(clip).items():
            results[clip.labels[number]].append((ours, theirs[number]))
    print(f"{'frames with':24}{'frames':>7}{'snapref':>9}{'MediaPipe':>11}")
    for name, pairs in sorted(results.items()):
        by_us, by_them = map(fmean, zip(*pairs, strict=True))
        print(f"{name:24}{len(pairs):7}{by_us:9.1%}{by_them:11.1%}")


if __name__ == "__main__":
    main()
