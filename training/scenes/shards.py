"""Renders scenes into files of JPEGs and labels, and reads them back."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import CACHE
from training.scenes.camera import photograph
from training.scenes.canvas import Canvas, Laid
from training.scenes.layouts import close_scene, table_scene
from training.scenes.paint import u8
from training.scenes.stock import training_stock

SCENES_PER_SHARD = {"table": 6000, "close": 15000}
# A pile or a hand with less than this showing, in card areas, gets no box.
LEAST_BOXED = 0.3


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    card_px: float
    laid: list[Laid]
    """Of a close view, only its subject."""
    boxes: list[tuple[str, int, int, int, int]]
    """Each pile and hand: "face", "back" or "hand", left, top, width, height."""


def shard_path(kind: str, number: int) -> Path:
    return CACHE / "scenes" / f"{kind}-{number:03}.pickle"


def render_shard(kind: str, number: int) -> None:
    path = shard_path(kind, number)
    if path.exists():
        return
    rng = np.random.default_rng([number, len(kind), ord(kind[0])])
    stock, scenes = training_stock(rng), []
    for _ in range(SCENES_PER_SHARD[kind]):
        if kind == "table":
            canvas = table_scene(rng, stock)
            laid, boxed = [item for item in canvas.laid if item.covered < 0.1], boxes(canvas)
        else:
            canvas, subject = close_scene(rng, stock)
            laid, boxed = [subject], []
        scenes.append(Scene(photograph(rng, canvas.picture, canvas.card_px), canvas.card_px, laid, boxed))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(pickle.dumps(scenes))
    path.with_suffix(".part").replace(path)


def boxes(canvas: Canvas) -> list[tuple[str, int, int, int, int]]:
    groups: dict[int, list[Laid]] = {}
    for laid in canvas.laid:
        if laid.name != "thing":
            groups.setdefault(-laid.number if laid.name == "hand" else laid.pile, []).append(laid)
    found = []
    for group in groups.values():
        mask = u8((canvas.owner >= group[0].number) & (canvas.owner <= group[-1].number))
        if cv2.countNonZero(mask) > LEAST_BOXED * 1.4 * canvas.card_px**2:
            left, top, width, height = cv2.boundingRect(mask)
            found.append((group[-1].name if group[-1].name in ("hand", "back") else "face", left, top, width, height))
    return found


class Library:
    """Every scene of one kind rendered so far."""

    def __init__(self, kind: str) -> None:
        self._kind, self._read = kind, set[Path]()
        self.scenes: list[Scene] = []
        self.refresh()

    def refresh(self) -> None:
        for path in sorted(set((CACHE / "scenes").glob(f"{self._kind}-*.pickle")) - self._read):
            self.scenes += pickle.loads(path.read_bytes())
            self._read.add(path)
