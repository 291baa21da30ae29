"""`snapref read`: name the cards in pictures."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snapref.cli.output import for_each_input, print_json, printable

if TYPE_CHECKING:
    from vision.cards import Reading


def read(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Photographs of cards.", readable=False)],
    table: Annotated[Path | None, typer.Option(help="A table file, for the deck that was learned with it.")] = None,
    pictures: Annotated[
        bool, typer.Option("--pictures", help="A picture deck: give each picture one number in all the files.")
    ] = False,
    draw: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Also save each picture here, marked up.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each picture.")] = False,
) -> None:
    """Name the cards in pictures."""
    from snapref.formats.deck_file import load_card_reader
    from snapref.formats.pictures import load_picture, save_picture
    from snapref.formats.table_file import load_table
    from vision.cards import PictureReader, advice, draw_readings
    from vision.cards.advice import NEAR_TWINS, NO_RANKS

    reader = load_card_reader(load_table(table).deck if table else None)
    matcher = PictureReader(always=True) if pictures else None

    def read_one(path: Path) -> None:
        image, fresh = load_picture(path), reader.for_another_camera()
        readings = fresh.read_picture(image)
        if matcher:
            readings = [matcher.named(image, reading) for reading in _in_reading_order(readings)]
        tips = [
            f"{tip} Add --pictures." if tip == NO_RANKS else tip for tip in advice(image, readings, pictures=pictures)
        ]
        tips += [NEAR_TWINS] if matcher and matcher.gallery.has_near_twins else []
        if json:
            cards = [_record(reading) for reading in readings]
            print_json({"file": str(path), "cards": cards, "mirrored": fresh.seems_mirrored, "advice": tips})
        else:
            print(f"{printable(str(path))}: {_summary(readings)}{' (mirrored)' * fresh.seems_mirrored}")
            print("".join(f"  {tip}\n" for tip in tips), end="", flush=True)
        if draw:
            save_picture(_unused_name(draw, path), draw_readings(image, readings))

    for_each_input(images, read_one)


def _in_reading_order(readings: Sequence["Reading"]) -> list["Reading"]:
    """Top cards first, in rows from the top left, so that their numbers follow the picture."""
    row = 1.4 * max((each.width for each in readings), default=1)
    return sorted(readings, key=lambda each: (not each.top, each.centre[1] // row, each.centre[0]))


def _record(reading: "Reading") -> dict[str, object]:
    outline = reading.outline.round().astype(int).tolist()
    return {"card": reading.card, "top": reading.top, "confidence": round(reading.confidence, 3), "outline": outline}


def _summary(readings: Sequence["Reading"]) -> str:
    tops = [f"{each.card} ({each.confidence:.0%})" if each.card else "an unread card" for each in readings if each.top]
    covered = [each.card for each in readings if each.card and not each.top]
    return (", ".join(tops) or "no uncovered card") + (f"; partly covered: {', '.join(covered)}" if covered else "")


def _unused_name(folder: Path, picture: Path) -> Path:
    """Never overwrites: two pictures may share a name, and the folder may be the pictures' own."""
    names = (folder / f"{picture.stem[:60]}-read{f'-{number}' * (number > 1)}.jpg" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
