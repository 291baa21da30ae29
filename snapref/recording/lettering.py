"""Words and animals for films. The page draws them, as only a browser has a font for every script."""

import struct
from collections.abc import Mapping
from typing import Literal, NamedTuple

import cv2
import numpy as np

from snapref.errors import BadInput
from vision.frame import Image

LARGEST_LABEL = (8192, 512)
"""Width and height in pixels."""
_PNG = b"\x89PNG\r\n\x1a\n"


class Label(NamedTuple):
    """Some words, a player's animal (`face`), or their animal and name (`tag`)."""

    kind: Literal["words", "tag", "face"]
    text: str


class Lettering:
    """Stamps labels on pictures. One that the page has not drawn is written in a plain font."""

    def __init__(self, drawn: Mapping[Label, bytes] | None = None) -> None:
        """`drawn` holds a PNG with transparency for each label. Raises BadInput for anything else."""
        self._pictures = {label: _decode(png) for label, png in (drawn or {}).items()}

    def width(self, label: Label, height: int) -> int:
        """How wide a label is at this height."""
        picture = self._picture(label)
        return round(float(picture.shape[1] * height / picture.shape[0]))

    def stamp(
        self, image: Image, label: Label, at: tuple[float, float], height: int, room: int, align: float = 0.5
    ) -> None:
        """`at` is half-way up the label, and `align` of the way along it. It shrinks to be no wider than `room`."""
        shrink = min(1.0, room / max(self.width(label, height), 1))
        width, height = max(1, round(self.width(label, height) * shrink)), max(1, round(height * shrink))
        left, top = max(0, round(at[0] - align * width)), max(0, round(at[1] - height / 2))
        under = image[top : top + height, left : left + width]
        sized = cv2.resize(self._picture(label), (width, height), interpolation=cv2.INTER_AREA)
        sized = sized[: under.shape[0], : under.shape[1]]
        under[:] = sized[..., :3] + (1 - sized[..., 3:] / 255) * under

    def _picture(self, label: Label) -> Image:
        if label not in self._pictures:
            self._pictures[label] = _plain(label.text[:1] if label.kind == "face" else label.text)
        return self._pictures[label]


def _decode(png: bytes) -> Image:
    """With its colours multiplied by its opacity, so that shrinking leaves no dark fringe."""
    size = struct.unpack(">II", png[16:24]) if png.startswith(_PNG) and len(png) >= 24 else None
    fits = size and all(0 < side <= most for side, most in zip(size, LARGEST_LABEL, strict=True))
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED) if fits else None
    if picture is None or picture.dtype != np.uint8 or picture.shape[2:] != (4,):
        raise BadInput("A label of the film is not a small PNG picture with transparency.")
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA), np.uint8)


def _plain(text: str) -> Image:
    font, scale, thickness = cv2.FONT_HERSHEY_DUPLEX, 2.6, 5
    (width, _), _ = cv2.getTextSize(text, font, scale, thickness)
    ink = np.zeros((112, width + 8), np.uint8)
    cv2.putText(ink, text, (4, 82), font, scale, (255,), thickness, cv2.LINE_AA)
    return np.dstack([ink] * 4)
