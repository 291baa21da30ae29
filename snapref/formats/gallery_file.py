"""The file in which a picture deck's pictures are kept, beside a table file or in a recording."""

import base64
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from PIL import Image as Pillow
from pydantic import BaseModel, Field

from snapref.errors import BadInput
from snapref.formats.text import read_bytes, write_atomically
from snapref.formats.versions import check_version
from snapref.rules.settings import MAX_CARDS
from vision.cards.appearance import PORTRAIT_PX, SIDE, Appearance
from vision.cards.gallery import MOST_PICTURES, VIEWS_KEPT, Picture
from vision.frame import Image

VERSION, MOST_BYTES = 1, 16 * 2**20
IN_RECORDING = "pictures.json"


class _View(BaseModel):
    portrait: str
    shown: str
    round: bool = False


class _Picture(BaseModel):
    name: str | None = Field(None, pattern="^P[1-9][0-9]{0,3}$")
    deck: int | None = Field(None, ge=2, le=MAX_CARDS)
    has_twin: bool = False
    views: list[_View] = Field(min_length=1, max_length=VIEWS_KEPT)


class _File(BaseModel):
    format: Literal["snapref pictures"]
    version: int
    pictures: list[_Picture] = Field(max_length=MOST_PICTURES)


def beside(table_file: Path) -> Path:
    """Where the pictures that were played with at a table are kept."""
    return table_file.with_name(f"{table_file.stem}-pictures.json")


def portrait_jpeg(view: Appearance) -> bytes:
    """A card as it is shown and kept."""
    return cv2.imencode(".jpg", view.portrait, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def save_pictures(pictures: Sequence[Picture], path: Path) -> None:
    """Writes the pictures, with the names that they have."""
    stored = [
        _Picture(name=each.name, deck=each.deck_size, has_twin=each.has_twin, views=list(map(_stored, each.views)))
        for each in pictures[-MOST_PICTURES:]
    ]
    file = _File(format="snapref pictures", version=VERSION, pictures=stored)
    write_atomically(path, file.model_dump_json(indent=1, exclude_defaults=True) + "\n")


def load_pictures(path: Path) -> list[Picture]:
    """Reads the pictures; none if there is no such file. Raises `BadInput` if it is damaged or too new."""
    if not path.exists():
        return []
    data = read_bytes(path, "a deck's pictures", MOST_BYTES)
    try:
        stored = json.loads(data)
        check_version(stored["version"], VERSION, path)
        return [
            Picture(list(map(_loaded, each.views)), each.name, each.deck, has_twin=each.has_twin)
            for each in _File.model_validate(stored).pictures
        ]
    except BadInput:
        raise
    except (ValueError, KeyError, TypeError, OSError, RecursionError, Pillow.DecompressionBombError):
        raise BadInput(f"{path}: this is not a deck's pictures, or it is damaged; delete it") from None


def _stored(view: Appearance) -> _View:
    portrait, shown = (
        base64.b64encode(each).decode() for each in (portrait_jpeg(view), cv2.imencode(".png", view.shown)[1].tobytes())
    )
    return _View(portrait=portrait, shown=shown, round=view.is_round)


def _loaded(view: _View) -> Appearance:
    portrait = _decoded(view.portrait, "JPEG", "RGB", (PORTRAIT_PX, 2 * PORTRAIT_PX))[..., ::-1].copy()
    return Appearance(portrait, _decoded(view.shown, "PNG", "L", (SIDE, SIDE)), view.round)


def _decoded(text: str, form: str, mode: str, largest: tuple[int, int]) -> Image:
    with Pillow.open(io.BytesIO(base64.b64decode(text)), formats=[form]) as picture:
        if picture.width != largest[0] or not picture.width <= picture.height <= largest[1]:
            raise ValueError(picture.size)
        return np.asarray(picture.convert(mode))
