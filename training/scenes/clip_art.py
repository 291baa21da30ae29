"""Gathers the drawings and cut-out photographs that invented picture decks show."""

import json
import tempfile
from pathlib import Path

import cv2
import numpy as np

from training.scenes.art import ART, CACHE, decode, rasterise, save, unpack_packages
from vision.frame import Image

PACKAGES = CACHE / "clip-art-packages"
DEBIAN = "tuxpaint-stamps-default"
NPM = """@iconify-json/openmoji@1.2.29 @iconify-json/twemoji@1.2.5 @iconify-json/game-icons@1.2.4
    @iconify-json/fluent-emoji-flat@1.2.6"""
TRAINED_ON = ("openmoji", "twemoji", "game-icons", "tuxpaint")
HELD_OUT = "fluent-emoji-flat"
"""No model is trained on this set, and no threshold fitted to it."""
SUBJECTS = ("Animals", "Food", "Travel", "Activities", "Objects")
SIDE_PX, COLUMNS, MOST_OF_A_SET = 128, 20, 800


def gather_clip_art() -> None:
    if not PACKAGES.is_dir():
        unpack_packages(DEBIAN, NPM, PACKAGES)
    for name in (*TRAINED_ON, HELD_OUT):
        if not _sheet_path(name).exists():
            save(_sheet_path(name), _stamps() if name == "tuxpaint" else _icons(name))


def clip_art(name: str) -> list[Image]:
    """The pictures of one set, with alpha, each cut to its edges."""
    sheet = decode(_sheet_path(name).read_bytes(), cv2.IMREAD_UNCHANGED)
    cells = sheet.reshape(-1, SIDE_PX, COLUMNS, SIDE_PX, 4).swapaxes(1, 2).reshape(-1, SIDE_PX, SIDE_PX, 4)
    boxes = [cv2.boundingRect(np.ascontiguousarray(cell[..., 3])) for cell in cells]
    return [
        cell[y : y + height, x : x + width].copy()
        for cell, (x, y, width, height) in zip(cells, boxes, strict=True)
        if min(width, height) > SIDE_PX / 3
    ]


def _sheet_path(name: str) -> Path:
    return ART / "clip-art" / f"{name}.png"


def _icons(name: str) -> Image:
    folder = PACKAGES / f"iconify-json-{name}" / "package"
    icons, about = (json.loads((folder / file).read_text()) for file in ("icons.json", "metadata.json"))
    groups = about.get("categories", {"Objects": list(icons["icons"])[::5]})
    names = [each for subject in SUBJECTS for group in groups if group.startswith(subject) for each in groups[group]]
    bodies = [icons["icons"][each]["body"] for each in names if each in icons["icons"]][:MOST_OF_A_SET]
    side, rows = icons["width"], -(-len(bodies) // COLUMNS)
    cells = "".join(
        f'<g transform="translate({n % COLUMNS * side} {n // COLUMNS * side})">{body}</g>'
        for n, body in enumerate(bodies)
    )
    with tempfile.TemporaryDirectory() as scratch:
        svg = Path(scratch) / "sheet.svg"
        svg.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {COLUMNS * side} {rows * side}">{cells}</svg>'
        )
        return rasterise(svg, COLUMNS * SIDE_PX, rows * SIDE_PX)


def _stamps() -> Image:
    pictures = (decode(path.read_bytes(), cv2.IMREAD_UNCHANGED) for path in sorted(PACKAGES.rglob("stamps/**/*.png")))
    cut_out = (each for each in pictures if each.ndim == 3 and each.shape[2] == 4)
    sheet = np.zeros((MOST_OF_A_SET // COLUMNS * SIDE_PX, COLUMNS * SIDE_PX, 4), np.uint8)
    for number, picture in zip(range(MOST_OF_A_SET), cut_out, strict=False):
        scale = (SIDE_PX - 1) / max(picture.shape[:2])
        small = cv2.resize(picture, None, None, scale, scale, cv2.INTER_AREA)
        sheet[number // COLUMNS * SIDE_PX :, number % COLUMNS * SIDE_PX :][: len(small), : small.shape[1]] = small
    return sheet
