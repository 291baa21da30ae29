"""`snapref hear`, and the options and the offer of a model that the other listening commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snapref.cli.options import JsonOption
from snapref.cli.output import for_each_input, print_json, printable, warn
from snapref.errors import BadInput

if TYPE_CHECKING:
    from snapref.hearing import HeardCall, Impact, Listener

EngineOption = Annotated[
    str | None,
    typer.Option(
        "--engine", metavar="vosk|builtin", help="What recognises the words. Default: Vosk, if it has a model."
    ),
]
VoskModelOption = Annotated[
    Path | None, typer.Option("--vosk-model", metavar="FOLDER", help="The folder of a small Vosk model.")
]


def hear(
    files: Annotated[list[Path], typer.Argument(metavar="AUDIO...", help="Sound or video files.")],
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="A table file, for the players' voices.")] = None,
    words: Annotated[str, typer.Option(help="The calls to listen for, with commas between.")] = "snap,snap pot",
    engine: EngineOption = None,
    vosk_model: VoskModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the calls and impacts in sound files."""
    from snapref.formats.table_file import load_table
    from snapref.hearing import Listener, choose_engine

    chosen = choose_engine(engine, vosk_model)
    listener = Listener(words.split(","), load_table(table).seats if table else (), chosen)
    if chosen.note:
        print(chosen.note, file=sys.stderr)

    def report(file: Path) -> None:
        heard = _heard_in(file, listener)
        if as_json:
            print_json({"file": str(file), "heard": [_record(each) for each in heard]})
        else:
            print(printable(str(file)), *(map(_line, heard) if heard else ["  nothing heard"]), sep="\n")

    for_each_input(files, report)


def offer_vosk_model() -> None:
    """Asks whether to fetch the model, if there is none and somebody is at the terminal."""
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    from snapref.hearing import VOSK_OFFER, fetch_vosk_model, vosk_model_folder

    if vosk_model_folder() or not sys.stdin.isatty() or not typer.confirm(f"{VOSK_OFFER} Fetch it?", True, err=True):
        return
    try:
        with Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True)) as bar:
            task = bar.add_task("Fetching the model", total=None)
            fetch_vosk_model(lambda done, total: bar.update(task, completed=done, total=total))
    except BadInput as error:
        warn(str(error))


def _heard_in(file: Path, listener: "Listener") -> "list[HeardCall | Impact]":
    from snapref.capture import FileSource
    from snapref.hearing import NARROW_BAND, Impact

    source = FileSource(file, pictures=False)
    listener.restart()
    reports = [report for block in source.blocks() for report in listener.feed(block)] + listener.finish()
    for warning in source.warnings:
        warn(warning)
    if reports and reports[-1].narrow_band:
        warn(f"{file}: {NARROW_BAND}")
    heard = (each for report in reports for each in report.heard if isinstance(each, Impact) or not each.may_grow)
    return sorted(heard, key=lambda each: each.t)


def _record(heard: "HeardCall | Impact") -> dict[str, object]:
    from snapref.hearing import Impact

    if isinstance(heard, Impact):
        return {"t": round(heard.t, 3), "type": "impact", "strength_db": round(heard.strength_db, 1)}
    said = {"words": heard.words, "player": heard.player, "confidence": round(heard.confidence, 2)}
    return {"t": round(heard.t, 3), "type": "call", **said, "end": round(heard.end, 3)}


def _line(heard: "HeardCall | Impact") -> str:
    from snapref.hearing import Impact

    if isinstance(heard, Impact):
        return f"{heard.t:9.3f} s  impact, {heard.strength_db:.0f} dB above the room"
    return printable(f'{heard.t:9.3f} s  "{heard.words}" from {heard.player or "an unknown player"}')
