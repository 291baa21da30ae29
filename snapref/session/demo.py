"""The game that is installed with snapref, to show it without a camera."""

import json
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from calibration.table import Table
from snapref.formats.log import make_game
from snapref.formats.table_file import load_table
from snapref.rules import Game


class Demo(NamedTuple):
    """A video, who plays what in it, and where they sit. The rest is for the referee to find."""

    video: Path
    game: Game
    table: Table


def bundled_demo() -> Demo:
    """Reads the demo's game and table."""
    folder = Path(str(files("snapref.demo")))
    with (folder / "truth.jsonl").open(encoding="utf-8") as truth:
        game = make_game(json.loads(truth.readline()))
    return Demo(folder / "game.mp4", game, load_table(folder / "table.toml"))
