"""`snapref calibrate`: set-up in the browser, without a game after it."""

from pathlib import Path
from typing import Annotated

import typer

from snapref.cli import INTERRUPTED_STATUS
from snapref.cli.options import PlayersOption, split_players
from snapref.cli.output import printable
from snapref.cli.play import CameraOption, MicOption
from snapref.cli.runtime import LanOption, NoBrowserOption, PageOptions, PortOption, Terminal
from snapref.errors import BadInput
from snapref.formats.table_file import load_table

NOT_SAVED_STATUS = 1


def calibrate(
    table: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The table file to write or change. Default: a remembered table."),
    ] = None,
    camera: CameraOption = None,
    mic: MicOption = None,
    players: PlayersOption = None,
    lan: LanOption = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Learn a table and its players in the browser, and write the table file."""
    from snapref.screen import LaunchOptions, serve_calibrate

    if table and not table.parent.is_dir():
        raise BadInput(f"{table}: there is no folder {table.parent}; make it, or name another file")
    before = load_table(table) if table and table.exists() else None
    launch = LaunchOptions(before, split_players(players), camera=camera, mic=mic, table_path=table)
    saved = None
    with Terminal(as_json=False, timing=False) as terminal:
        saved = serve_calibrate(launch, PageOptions(lan, port, no_browser, as_json=False).access)
    print(printable(f"The table is saved in {saved}") if saved else "Set-up was not finished, so nothing was saved.")
    if not saved:
        raise typer.Exit(INTERRUPTED_STATUS if terminal.interrupted else NOT_SAVED_STATUS)
