"""The file of a learned deck. It holds small pictures of the cards, not weights, so that it outlives any one model."""

import base64
import io
import json
from collections.abc import Collection, Iterable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow

from snapref.errors import BadInput
from snapref.formats.text import read_bytes, write_atomically
from snapref.formats.versions import check_version
from vision.cards import CardReader, Example, Shown
from vision.cards.patches import PATCH_HEIGHT, PATCH_WIDTH
from vision.cards.reading import RANKS, SUITS
from vision.frame import Image

FORMAT, VERSION = "snapref deck", 1
MOST_EXAMPLES, MOST_BYTES = 208, 8 * 2**20
CARDS = frozenset(rank + suit for rank in RANKS for suit in SUITS)


def learn_deck(shown: Iterable[Shown], path: Path, mirrored: bool = False, lacking: Collection[str] = ()) -> None:
    """Writes the file of a learned deck. It needs every rank that the deck is not `lacking`."""
    examples = [Example.of(each, mirrored) for each in shown]
    if unknown := sorted({each.card for each in examples} - CARDS):
        raise BadInput(f"{unknown[0]!r} is not a card; name each card by rank and suit, like 10H")
    if missing := [rank for rank in RANKS if rank not in lacking and all(each.card[:-1] != rank for each in examples)]:
        raise BadInput(f"no {', '.join(missing)} was shown; show a whole suit, from Ace to King")
    if len(examples) > MOST_EXAMPLES:
        raise BadInput(f"{len(examples)} cards were shown; show at most {MOST_EXAMPLES}")
    save_examples(examples, path)


def load_card_reader(deck: Path | None, mirrored: bool | None = None) -> CardReader:
    """Returns a card reader that has learned the deck in this file, if one is named."""
    return CardReader(load_examples(deck) if deck else None, mirrored)


def save_examples(examples: list[Example], path: Path) -> None:
    """Writes pictures of known cards as the file of a learned deck."""
    cards = [
        {"card": each.card, "jpeg": base64.b64encode(cv2.imencode(".jpg", each.patch)[1].tobytes()).decode()}
        for each in examples
    ]
    write_atomically(path, json.dumps({"format": FORMAT, "version": VERSION, "cards": cards}, indent=1) + "\n")


def load_examples(path: Path) -> list[Example]:
    """Reads the pictures of a learned deck, or raises `BadInput` if the file is damaged or too new."""
    damaged = BadInput(f'{path}: this is not a learned deck, or it is damaged; use "Learn my deck" again')
    data = read_bytes(path, "a learned deck", MOST_BYTES)
    try:
        stored = json.loads(data)
        if stored["format"] != FORMAT or not isinstance(stored["version"], int | float):
            raise damaged
        check_version(stored["version"], VERSION, path)
        if not 0 < len(stored["cards"]) <= MOST_EXAMPLES or any(each["card"] not in CARDS for each in stored["cards"]):
            raise damaged
        return [Example(each["card"], _decode(each["jpeg"])) for each in stored["cards"]]
    except BadInput:
        raise
    except (ValueError, KeyError, TypeError, OSError, RecursionError, Pillow.DecompressionBombError):
        raise damaged from None


def _decode(text: str) -> Image:
    with Pillow.open(io.BytesIO(base64.b64decode(text)), formats=["JPEG"]) as picture:
        if picture.size != (PATCH_WIDTH, PATCH_HEIGHT):
            raise ValueError(picture.size)
        return np.ascontiguousarray(np.asarray(picture.convert("RGB"))[..., ::-1])
