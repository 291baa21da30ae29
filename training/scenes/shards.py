"""Renders scenes into files of JPEGs and labels, and reads them back."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import CACHE
from training.scenes.camera import photograph
from training.scenes.canvas import Canvas, Laid
from training.scenes.layouts import close_scene, table_scene
from training.scenes.paint import Random, u8
from training.scenes.stock import Stock, training_stock

SCENES_PER_SHARD = {"table": 4000, "close": 13000}
# One shard in so many has only picture decks, mostly round and square ones, whose piles are the hardest.
ODD_SHAPES_EVERY = 6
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
    shown: bytes = b""
    """Of a close view, a PNG of half its size that is white where the subject shows."""


def shard_path(kind: str, number: int) -> Path:
    return CACHE / "scenes" / f"{kind}-{number:03}.pickle"


def render_shard(number: int) -> None:
    """Renders both kinds of scene from one stock of decks, which takes a while to invent."""
    if all(shard_path(kind, number).exists() for kind in SCENES_PER_SHARD):
        return
    rng = np.random.default_rng(number)
    stock = training_stock(rng)
    if number % ODD_SHAPES_EVERY == ODD_SHAPES_EVERY - 1:
        odd = [pack for pack in stock.picture_decks if pack.shape != "oblong"]
        odd += [pack for pack in odd if pack.shape == "round"] * 2
        stock = replace(stock, decks=odd, picture_decks=[*stock.picture_decks, *odd])
    for kind, count in SCENES_PER_SHARD.items():
        scenes, path = [_render(rng, stock, kind) for _ in range(count)], shard_path(kind, number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(scenes))
        path.with_suffix(".part").replace(path)


def _render(rng: Random, stock: Stock, kind: str) -> Scene:
    if kind == "table":
        canvas = table_scene(rng, stock)
        laid, boxed, shown = [item for item in canvas.laid if item.covered < 0.1], boxes(canvas), b""
    else:
        canvas, subject = close_scene(rng, stock)
        mask = u8(canvas.owner[::2, ::2] == subject.number) * np.uint8(255 * (subject.name != "thing"))
        laid, boxed, shown = [subject], [], cv2.imencode(".png", mask)[1].tobytes()
    return Scene(photograph(rng, canvas.picture, canvas.card_px), canvas.card_px, laid, boxed, shown)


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
