"""Tall piles composed of photographed cards, hands and tables that no model has seen: `python -m benchmarks.piles`."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.photographs import DATA, HELD_OUT, describe, photographs
from training.scenes.arms import HAND_PX, Arm, with_forearm
from training.scenes.art import FACE_SIZE, decode
from training.scenes.camera import photograph
from training.scenes.canvas import UNIT_SQUARE
from training.scenes.packs import Pack
from training.scenes.paint import u8
from training.scenes.stock import Stock, read_all
from training.scenes.trials import Hardship, tall_pile
from vision.cards import RANKS, CardReader, Reading
from vision.cards.reading import Floats
from vision.frame import Image

WHOLE_DECKS = ("avgustine13", "kentdoan", "rd-pong", "baldm")
HARDSHIPS = {
    "clear": Hardship(),
    "fingers": Hardship(hidden=(0.08, 0.3)),
    "half a hand": Hardship(hidden=(0.3, 0.5)),
    "mostly hidden": Hardship(hidden=(0.5, 0.9)),
    "glare": Hardship(glare=True),
}
# The photographs already hold one camera's blur and noise.
HARSHNESS = 0.5


def photographed_deck(data: Path, source: str) -> dict[str, Image]:
    """Each card cut out along the outline that the reader finds, however it then names it."""
    deck = {}
    for each in photographs(data):
        if each.source == source and len(each.top) == 1 and each.top[0] not in deck:
            image = each.at_width(FACE_SIZE[0])
            if found := CardReader().read_pile(image, np.array(image.shape[1::-1]) / 2, FACE_SIZE[0]):
                deck[each.top[0]] = cut_out(image, found[0].outline)
    return deck


def cut_out(image: Image, outline: Floats) -> Image:
    """A little inside the outline, so that none of the photograph's table is left as a tell-tale edge."""
    frame = ((UNIT_SQUARE * 1.03 + 0.5) * FACE_SIZE).astype(np.float32)
    face = cv2.warpPerspective(image, cv2.getPerspectiveTransform(outline, frame), FACE_SIZE)
    return u8(face * (240 / np.percentile(face, 85, axis=(0, 1))))


def unseen_stock(data: Path, sources: Collection[str]) -> Stock:
    decks = [Pack.of(photographed_deck(data, source)) for source in sources]
    hands = [hand for name, hand in read_all(data / "hands" / "cutouts").items() if name.startswith("back_")]
    tables = list(read_all(data / "hands" / "tables").values())
    return Stock(decks, [tables[0]], [], tables, [Arm(with_forearm(hand), HAND_PX) for hand in hands], [])


def piles(stock: Stock, hardship: Hardship, card_px: float, count: int) -> Iterator[tuple[Image, str, Floats]]:
    rng = np.random.default_rng(1)
    for _ in range(count):
        canvas, top = tall_pile(rng, stock, card_px, hardship)
        yield decode(photograph(rng, canvas.picture, card_px, HARSHNESS), cv2.IMREAD_COLOR), top.name, top.corners


def read_top(reader: CardReader, image: Image, card_px: float) -> Reading | None:
    return next((each for each in reader.read_pile(image, [len(image) / 2] * 2, card_px) if each.top), None)


def tally(card: str, reading: Reading | None) -> Counter[str]:
    named = reading.card if reading else None
    right = named is not None and named[:-1] == card[:-1]
    return Counter(cards=1, right=right, suit=named == card, wrong=named is not None and not right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--widths", type=int, nargs="+", default=[80], help="card widths in pixels")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--held-out", action="store_true", help="use the deck that was kept out of all tuning")
    options = parser.parse_args()
    stock = unseen_stock(options.data, [name for name in WHOLE_DECKS if (name in HELD_OUT) == options.held_out])
    print(f"decks of {[len(set(deck.faces)) for deck in stock.decks]} cards")
    reader, by_confidence = CardReader(mirrored=False), defaultdict[float, list[bool]](list)
    for width in options.widths:
        for name, hardship in HARDSHIPS.items():
            total, errors = Counter[str](), []
            for image, card, corners in piles(stock, hardship, width, options.count):
                total.update(tally(card, reading := read_top(reader, image, width)))
                if reading:
                    errors.append(corner_error(reading.outline, corners) / width)
                    floor = max(level for level in (0, 0.5, 0.8, 0.95, 0.99) if reading.confidence >= level)
                    by_confidence[floor].append(RANKS[reading.rank_probs.argmax()] == card[:-1])
            print(f"{width:3} px  {name:14}{describe(total)}; corners off by {np.median(errors):.1%} of a width")
    for floor, rights in sorted(by_confidence.items()):
        print(f"confidence from {floor:.2f}: {len(rights):5} readings, {np.mean(rights):.1%} right")


def corner_error(outline: Floats, corners: Floats) -> float:
    return min(float(np.linalg.norm(np.roll(outline, turn, axis=0) - corners, axis=1).mean()) for turn in (0, 2))


if __name__ == "__main__":
    main()
