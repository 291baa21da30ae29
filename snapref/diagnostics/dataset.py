"""Writes frames of a game as an ultralytics data set for the survey model, labelled by snapref's own models."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from importlib import metadata
from math import inf
from pathlib import Path

import cv2
import numpy as np

from snapref.diagnostics.case import Case
from snapref.diagnostics.evidence_index import EvidenceIndex
from snapref.errors import BadInput
from snapref.recording.segments import Video
from vision.evidence import Landing, Touch
from vision.frame import Frame
from vision.object_detector import CARD_PX, KINDS, STRIDE, Kind, ObjectDetector

Box = tuple[float, float, float, float]

GAME_STEP_S, MOMENT_STEP_S = 1.0, 0.2
"""The longest time between two pictures, of a whole game and of one moment."""
LEAST_CONFIDENCE = 0.5
"""Below this the detector takes wood grain and cloth for hands and decks (models/survey.md)."""
VALIDATION_SHARE = 0.2
"""The last pictures are held out together, as neighbouring frames are nearly the same picture."""
_AFTER_EVENT_S = 0.05
_READ_ME = """\
# Frames of a card game, for ultralytics

{train} pictures to train on, and the last {val} to validate on, from one game. Each is named for its millisecond.

**The labels are model-labelled: no person has checked them.** They are the boxes of snapref {version}'s own survey
model, and the top cards that its tracker followed where that model missed them. They hold those models' mistakes, so
put them right in a labelling tool before training, and do not measure a model on them as they are.

| class | what is boxed |
|---|---|
| face | a face-up pile |
| back | a face-down deck |
| hand | a hand, without its forearm |

The survey model works with cards about {card_px} px wide, which these pictures give at `imgsz={size}`.

**The pictures may show people and their home.** Ask them before you share this folder.
"""


def write_dataset(case: Case, video: Video, folder: Path, span: tuple[float, float] | None = None) -> int:
    """Fills a folder that is new or empty, wholly or not at all. Returns the number of pictures."""
    try:
        folder.absolute().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.absolute().parent) as scratch:
            count = _fill(Path(scratch), case, video, span)
            folder.mkdir(exist_ok=True)
            for part in list(Path(scratch).iterdir()):
                shutil.move(part, folder / part.name)
            return count
    except OSError as error:
        cause = f"{folder}: cannot be written ({error.strerror})"
        raise BadInput(f"{cause}; free some space or choose another place") from None


def _fill(folder: Path, case: Case, video: Video, span: tuple[float, float] | None) -> int:
    index, detector, names, size = EvidenceIndex(case), ObjectDetector(), [], 0.0
    for kind in ("images", "labels"):
        for split in ("train", "val"):
            (folder / kind / split).mkdir(parents=True)
    for frame in _chosen_frames(video, index, span):
        if card_px := index.card_px(frame):
            names.append(name := f"{round(frame.t * 1000):09d}")
            size = max(frame.width, frame.height) * CARD_PX / card_px
            rows = (_row(kind, box, frame) for kind, box in _boxes(frame, card_px, index, detector))
            (folder / "images/train" / f"{name}.jpg").write_bytes(cv2.imencode(".jpg", frame.image)[1].tobytes())
            (folder / "labels/train" / f"{name}.txt").write_text("".join(rows))
    if len(names) < 2:
        raise BadInput("the table can be seen in fewer than two pictures; choose another time, or a longer video")
    held_out = names[-max(1, round(VALIDATION_SHARE * len(names))) :]
    for name in held_out:
        for kind, suffix in (("images", "jpg"), ("labels", "txt")):
            (folder / kind / "train" / f"{name}.{suffix}").rename(folder / kind / "val" / f"{name}.{suffix}")
    classes = "".join(f"  {number}: {kind}\n" for number, kind in enumerate(KINDS))
    header = "# Model-labelled: no person has checked these labels. See README.md.\n"
    (folder / "data.yaml").write_text(f"{header}train: images/train\nval: images/val\nnames:\n{classes}")
    counts = {"train": len(names) - len(held_out), "val": len(held_out)}
    size = STRIDE * max(1, round(size / STRIDE))
    read_me = _READ_ME.format(**counts, version=metadata.version("snapref"), card_px=CARD_PX, size=size)
    (folder / "README.md").write_text(read_me)
    return len(names)


def _chosen_frames(video: Video, index: EvidenceIndex, span: tuple[float, float] | None) -> Iterator[Frame]:
    """At even steps, and just after each landing and touch, as those show the hands that matter."""
    (start, end), step, last = span or (0.0, inf), MOMENT_STEP_S if span else GAME_STEP_S, -inf
    with closing(video.frames(start)) as frames:
        for frame in frames:
            if frame.t > end:
                return
            since = max(last, start) - _AFTER_EVENT_S, frame.t - _AFTER_EVENT_S
            eventful = any(index.between(*since, kind) for kind in (Touch, Landing))
            if frame.t - last >= (MOMENT_STEP_S if eventful else step) - 0.001 and not index.fault(frame.t):
                last = frame.t
                yield frame


def _boxes(frame: Frame, card_px: float, index: EvidenceIndex, detector: ObjectDetector) -> list[tuple[Kind, Box]]:
    boxes = [(each.kind, each.box) for each in detector.detect(frame.image, card_px, LEAST_CONFIDENCE)]
    for lying in index.tops(frame.t):
        corners = np.clip(index.in_picture(lying.top.outline, frame), 0, (frame.width, frame.height))
        (left, top), (right, bottom), (x, y) = corners.min(axis=0), corners.max(axis=0), corners.mean(axis=0)
        found = any(kind == "face" and box[0] <= x <= box[2] and box[1] <= y <= box[3] for kind, box in boxes)
        if not (found or lying.occluded):
            boxes.append(("face", (left, top, right, bottom)))
    return [(kind, box) for kind, box in boxes if box[2] - box[0] >= 1 and box[3] - box[1] >= 1]


def _row(kind: Kind, box: Box, frame: Frame) -> str:
    left, top, right, bottom = np.divide(box, (frame.width, frame.height) * 2)
    return (
        f"{KINDS.index(kind)} {(left + right) / 2:.5f} {(top + bottom) / 2:.5f} {right - left:.5f} {bottom - top:.5f}\n"
    )
