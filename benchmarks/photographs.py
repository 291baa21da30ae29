"""Top cards named in real photographs, by source: `python -m benchmarks.photographs [--widths 110 42]`."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from snapref.formats.pictures import load_picture
from vision.cards import CardReader, Reading
from vision.frame import Image

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Their licences would allow training, though none was trained on. They hold the fans.
LICENSED = {"edje", "martinabeleda", "foltysm", "guillex7"}
# Kept out of every decision about data, training and thresholds, but for the reader's PART_OF_A_CARD and PANEL.
HELD_OUT = {"baldm", "magnusbrok"}


@dataclass(frozen=True)
class Photograph:
    path: Path
    source: str
    top: list[str]
    partial: list[str]
    """Cut off or mostly hidden: neither a miss nor a false read."""
    tags: list[str]
    card_px: float | None

    @property
    def groups(self) -> list[str]:
        if "foreign_index" in self.tags:
            return ["(foreign indices)"]
        if self.source in LICENSED:
            return ["(licensed)"]
        return ["(unseen)"] + ["(unseen piles)"] * ("pile" in self.tags) + ["(held out)"] * (self.source in HELD_OUT)

    def at_width(self, card_px: float) -> Image:
        image = load_picture(self.path)
        scale = min(1, card_px / (self.card_px or max(image.shape) / 12))
        jpeg = cv2.imencode(".jpg", cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA))[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)

    def tally(self, readings: Iterable[Reading]) -> Counter[str]:
        wanted = [card for card in self.top if card not in self.partial]
        named = [reading.card for reading in readings if reading.top and reading.card]
        want, got, excused = (Counter(card[:-1] for card in cards) for cards in (wanted, named, self.partial))
        right, wrong = (want & got).total(), (got - want - excused).total()
        return Counter(cards=len(wanted), right=right, wrong=wrong, suit=(Counter(wanted) & Counter(named)).total())


def photographs(data: Path) -> Iterator[Photograph]:
    for line in (data / "cards" / "labels.jsonl").read_text().splitlines():
        row = json.loads(line)
        path = data / "cards" / row["file"]
        yield Photograph(path, row["source"], row["top"], row["partial"], row["tags"], row["card_width_px"])


def measure(chosen: Sequence[Photograph], card_px: float) -> dict[str, Counter[str]]:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    reader = CardReader()
    for photograph in chosen:
        tally = photograph.tally(reader.for_another_camera().read_picture(photograph.at_width(card_px)))
        for key in [photograph.source, *photograph.groups]:
            tallies[key].update(tally)
    return tallies


def describe(tally: Counter[str]) -> str:
    cards = max(1, tally["cards"])
    right, suit = f"{tally['right'] / cards:6.1%} right", f"{tally['suit'] / cards:6.1%} with suit"
    return f"{tally['cards']:4} cards {right} {suit} {tally['wrong']:3} wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--widths", type=int, nargs="+", default=[110, 80, 55, 42], help="card widths in pixels")
    options = parser.parse_args()
    for width in options.widths:
        for key, tally in sorted(measure(list(photographs(options.data)), width).items()):
            print(f"{width:3} px  {key:20}{describe(tally)}", flush=True)


if __name__ == "__main__":
    main()
