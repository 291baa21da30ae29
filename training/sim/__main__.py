"""Films one game: into a folder, or as a contact sheet. Prints its true log."""

from argparse import ArgumentParser
from pathlib import Path

import cv2
import numpy as np

from snapref.formats.log import to_json
from training.sim.arguments import add_game_flags, chosen_game
from training.sim.film import Film
from training.sim.folder import write_folder
from training.sim.sheet import contact_sheet

SHEET_FRAMES = 20


def main() -> None:
    parser = ArgumentParser(prog="python -m training.sim", description=__doc__)
    add_game_flags(parser)
    parser.add_argument("--folder", type=Path, help="write game.mp4, table.toml, the sample calls and truth.jsonl here")
    parser.add_argument("--sheet", type=Path, help="write a contact sheet to this picture file")
    parser.add_argument("--between", nargs=2, type=float, metavar="T", help="the sheet's first and last time")
    flags = parser.parse_args()
    film = Film(chosen_game(flags, flags.seed))
    if flags.folder:
        write_folder(film, flags.folder)
    if flags.sheet:
        first, last = flags.between or (0, film.duration)
        sheet = contact_sheet(film, np.linspace(first, last, SHEET_FRAMES).clip(0, film.duration).tolist())
        flags.sheet.write_bytes(cv2.imencode(flags.sheet.suffix, sheet)[1].tobytes())
    for line in film.truth:
        print(to_json(line))


if __name__ == "__main__":
    main()
