"""Finds face-up piles, face-down decks and hands with the ultralytics model."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.frame import Image
from vision.nets import prepared, shipped

Kind = Literal["face", "back", "hand"]
KINDS: tuple[Kind, ...] = ("face", "back", "hand")
CARD_PX = 28
"""The card width that the model works at. It was trained on 0.7 to 1.45 times this."""
STRIDE = 32
LEAST_CONFIDENCE = 0.25  # the default of ultralytics
SAME_THING_IOU = 0.5  # intersection over union from which two boxes are of one thing


@dataclass(frozen=True)
class BoxedObject:
    """One thing in a picture, with the model's confidence from 0 to 1."""

    kind: Kind
    box: tuple[float, float, float, float]
    """Left, top, right and bottom in pixels, round what shows of a whole pile, or of a hand without its forearm."""
    confidence: float

    @property
    def centre(self) -> tuple[float, float]:
        """The middle of the box."""
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2


class ObjectDetector:
    """Runs the model `survey.onnx` on a picture."""

    def __init__(self) -> None:
        self._net = shipped("survey")

    def detect(self, image: Image, card_px: float, least: float = LEAST_CONFIDENCE) -> list[BoxedObject]:
        """What is in a picture or a crop whose cards are about `card_px` wide, surest first."""
        scale = CARD_PX / card_px
        batch = cv2.dnn.blobFromImage(prepared(image, scale, STRIDE), 1 / 255, swapRB=True)
        rows = self._net(batch)[0][0].T
        centres, sizes = rows[:, :2] / scale, rows[:, 2:4] / scale
        boxes, limit = np.hstack([centres - sizes / 2, sizes]), image.shape[1::-1]
        found = []
        for kind, scores in zip(KINDS, rows[:, 4:].T, strict=True):
            for row in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), least, SAME_THING_IOU):
                ends = np.clip([boxes[row, :2], boxes[row, :2] + sizes[row]], 0, limit)
                left, top, right, bottom = ends.ravel().tolist()
                found.append(BoxedObject(kind, (left, top, right, bottom), float(scores[row])))
        return sorted(found, key=lambda thing: -thing.confidence)
