"""Learn my deck, on photographs of a Dutch deck: `python -m benchmarks.learning`.

Each suit in turn is shown once, and the other three are read. The second trial also moves the names round (the Jack
is taught as a Queen, and so on), which makes a real deck whose courts are all misread at first.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.photographs import DATA, describe, photographs
from benchmarks.piles import tally
from snapref.formats.deck_file import learn_deck, load_card_reader
from vision.cards import SUITS, CardReader, Shown

SOURCE = "minemaarten"
RENAMINGS = {"as printed": str.maketrans("", ""), "courts renamed": str.maketrans("JQK", "QKJ")}


def trial(shown: list[Shown], suit: str, path: Path) -> dict[str, Counter[str]]:
    started = time.process_time()
    learn_deck([each for each in shown if each.card[-1] == suit], path)
    readers = {"before": CardReader(), "after": load_card_reader(path)}
    print(f"  learned from {suit} in {time.process_time() - started:.1f} s")
    totals = {f"{kind} {when}": Counter[str]() for kind in ("courts", "others") for when in readers}
    for when, reader in readers.items():
        for each in shown:
            if each.card[-1] != suit:
                kind = "courts" if each.card[0] in "JQK" else "others"
                totals[f"{kind} {when}"].update(tally(each.card, reader.name(each.image, each.outline)))
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--width", type=int, default=80, help="card width in pixels")
    options = parser.parse_args()
    images = {each.top[0]: each.at_width(options.width) for each in photographs(options.data) if each.source == SOURCE}
    outlines = {card: CardReader().read_picture(image)[0].outline for card, image in images.items()}
    whole_suits = [suit for suit in SUITS if sum(card[-1] == suit for card in images) == 13]
    for name, renaming in RENAMINGS.items():
        shown = [Shown(card.translate(renaming), image, outlines[card]) for card, image in images.items()]
        with tempfile.TemporaryDirectory() as folder:
            trials = [trial(shown, suit, Path(folder) / "deck.json") for suit in whole_suits]
        for key in trials[0]:
            print(f"{name:16}{key:15}{describe(sum((each[key] for each in trials), Counter[str]()))}")


if __name__ == "__main__":
    main()
