"""Draws the frames of the regression tests: `python -m training.scenes.frames`.

Each condition is one strip of square scenes in fixtures/frames/, from the project's own deck, tables and hands.
"""

import json
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from snapref.formats.pictures import load_picture
from training.drawn.deck import BACK, JOKER, Brand, draw_card
from training.drawn.tables import draw_table
from training.scenes.arms import drawn_arm
from training.scenes.art import FACE_SIZE, ROOT
from training.scenes.canvas import Canvas
from training.scenes.layouts import Dealer, fan, neighbour
from training.scenes.packs import Face, Pack
from training.scenes.paint import Random, pick, resized, u8
from training.scenes.stock import Stock
from training.scenes.surfaces import clutter
from training.scenes.trials import SCENE_WIDTHS, Hardship, one_heap, tall_pile
from vision.cards.reading import CARDS
from vision.frame import Image

FOLDER = ROOT / "fixtures" / "frames"
SCENES = 6
USUAL = Brand()


@dataclass(frozen=True)
class Condition:
    layout: str = "pile"
    hardship: Hardship = field(default_factory=Hardship)
    brand: Brand = USUAL
    tables: tuple[str, ...] = ("pine", "walnut", "baize")
    card_px: int = 64
    light: float = 0.95
    blur_px: float = 0.5
    quality: int = 70


CONDITIONS = {
    "tall": Condition(),
    "fingers": Condition(hardship=Hardship(hidden=(0.08, 0.3))),
    "glare": Condition(hardship=Hardship(glare=True)),
    "tilted": Condition(hardship=Hardship(tilt=(35, 35))),
    "four-indices": Condition(brand=replace(USUAL, four_corners=True)),
    "jumbo": Condition(brand=replace(USUAL, index_mm=13, pip_mm=11)),
    "yellowed": Condition(brand=Brand(paper=(185, 215, 230), red=(90, 90, 200), black=(80, 80, 85))),
    "white-table": Condition(tables=("white", "marble")),
    "patterned": Condition(tables=("gingham", "flowered")),
    "small": Condition(card_px=42, blur_px=0.3, quality=80),
    "dim": Condition(light=0.22, quality=85),
    "blurred": Condition(blur_px=1.1),
    "compressed": Condition(quality=25),
    "fan": Condition("fan"),
    "overlap": Condition("overlap"),
    "buried": Condition("buried"),
    "back": Condition("back"),
    "joker": Condition("joker"),
    "clutter": Condition("clutter"),
    "slap": Condition("slap"),
    "shadow": Condition("shadow"),
}


def face(name: str, brand: Brand) -> Image:
    return resized(np.ascontiguousarray(draw_card(name, brand)[3:-3, 3:-3, :3]), *FACE_SIZE)


def drawn_stock(rng: Random, condition: Condition) -> Stock:
    tables = [draw_table(top, (384, 384), rng) for top in condition.tables]
    ring = u8(cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 26, 255, 8))
    return Stock(
        decks=[Pack.of({card: face(card, condition.brand) for card in CARDS})],
        backs=[face(BACK, condition.brand)],
        jokers=[face(JOKER, condition.brand)],
        tables=tables,
        arms=[drawn_arm(rng) for _ in range(SCENES)],
        clutter=[clutter(rng, tables, [ring]) for _ in range(30)],
    )


def arrange(rng: Random, stock: Stock, condition: Condition) -> tuple[Canvas, str | None]:
    """The scene, and the card that may be named as its top."""
    layout, card_px = condition.layout, condition.card_px
    if layout == "pile":
        canvas, top = tall_pile(rng, stock, card_px, condition.hardship)
        return canvas, top.name
    canvas = Canvas(rng, pick(rng, stock.tables), round(SCENE_WIDTHS * card_px), card_px, 10)
    dealer, at, angle = Dealer(canvas, stock), np.zeros(2, np.float32), rng.uniform(0, 7)
    if layout == "clutter":
        for place in rng.uniform(-1.2, 1.2, (3, 2)):
            sprite, width, length = pick(rng, stock.clutter)
            canvas.lay_thing(sprite, place, width, length)
        return canvas, None
    if layout == "fan":
        return canvas, dealer.pile(fan(rng, at, angle, 4)).name
    if layout == "overlap":
        return canvas, dealer.pile([neighbour(rng, (at, angle), dealer.length, 0.4), (at, angle)]).name
    name = dealer.pile(one_heap(rng, at, angle, 5), face_down=5 * (layout == "back")).name
    tip = np.array([np.sin(angle), -np.cos(angle)]) * 1.2
    if layout == "shadow":
        canvas.cast_shadow(pick(rng, stock.arms), tip, angle)
    elif layout == "slap":
        canvas.lay_arm(pick(rng, stock.arms), tip, angle, rng.uniform(2, 3))
    elif layout != "back":
        cover = stock.jokers if layout == "joker" else stock.backs
        canvas.lay_card(Face(layout, cover[0]), dealer.pack, (0.3, 0.2), angle + 0.4, dealer.length, 1)
    return canvas, name if layout in ("shadow", "slap") else None


def load_scenes(condition: str) -> list[tuple[Image, int, str | None]]:
    """Each scene, the width of its cards, and its top card if it has one that may be named."""
    label, strip = (
        json.loads((FOLDER / "labels.json").read_text())[condition],
        load_picture(FOLDER / f"{condition}.jpg"),
    )
    scenes = np.hsplit(strip, SCENES)
    return [(scene.copy(), label["card_px"], top) for scene, top in zip(scenes, label["tops"], strict=True)]


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    labels = {}
    for name, condition in CONDITIONS.items():
        rng = np.random.default_rng(list(name.encode()))
        stock = drawn_stock(rng, condition)
        canvases, tops = zip(*(arrange(rng, stock, condition) for _ in range(SCENES)), strict=True)
        strip = cv2.GaussianBlur(np.hstack([canvas.picture for canvas in canvases]), (0, 0), condition.blur_px)
        strip = u8(strip * condition.light + rng.normal(0, 1.5, strip.shape))
        cv2.imwrite(str(FOLDER / f"{name}.jpg"), strip, [cv2.IMWRITE_JPEG_QUALITY, condition.quality])
        labels[name] = {"card_px": condition.card_px, "tops": tops}
    rows = ",\n".join(f" {json.dumps(name)}: {json.dumps(label)}" for name, label in labels.items())
    (FOLDER / "labels.json").write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    main()
