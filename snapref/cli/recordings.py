"""`snapref recordings`: lists the games that are kept, and deletes them."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snapref.cli.options import JsonOption
from snapref.cli.output import for_each_input, print_json, printable, warn
from snapref.errors import BadInput

if TYPE_CHECKING:
    from snapref.recording import Recording


class RecordingsAction(StrEnum):
    """What `snapref recordings` can be asked to do."""

    LIST = "list"
    DELETE = "delete"


def recordings(
    action: Annotated[RecordingsAction, typer.Argument(help="What to do.")] = RecordingsAction.LIST,
    names: Annotated[list[str] | None, typer.Argument(help="Those to delete, as the list names them.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Delete every recording.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the games that are kept, or delete some."""
    from snapref.recording.folder import recording_folders

    if action == RecordingsAction.LIST and not (names or every):
        _list(as_json)
    elif action == RecordingsAction.DELETE and bool(names) != every:
        for_each_input(names or [folder.name for folder in recording_folders()], lambda name: _delete(name, as_json))
    else:
        raise BadInput("recordings: use `snapref recordings`, `recordings delete NAME...` or `recordings delete --all`")


def _list(as_json: bool) -> None:
    from snapref.recording.folder import open_recordings, recordings_folder

    found = open_recordings()
    for recording in found:
        try:
            if isinstance(recording, BadInput):
                raise recording
            print_json(_record(recording)) if as_json else print(printable(_row(recording)))
        except BadInput as error:
            warn(str(error))
    if not as_json:
        print(printable(f"{'They are' if found else 'No games yet. They will be'} kept in {recordings_folder()}"))


def _record(recording: "Recording") -> dict[str, object]:
    return {
        "name": recording.name,
        "folder": str(recording.folder),
        "started": recording.started.isoformat(timespec="seconds"),
        "game": recording.game.game,
        "players": recording.game.players,
        "finished": recording.finished,
        "winner": recording.winner,
        "video": recording.has_video,
        "bytes": recording.size_bytes,
    }


def _row(recording: "Recording") -> str:
    end = f"{recording.winner} won" if recording.winner else "a draw" if recording.finished else "not finished"
    size = f"{recording.size_bytes / 1e6:7.1f} MB{' with video' if recording.has_video else '':11}"
    return f"{recording.name:28}{size}  {', '.join(recording.game.players)}: {end}"


def _delete(name: str, as_json: bool) -> None:
    """Only what is in the list can be deleted, whatever path is typed."""
    from snapref.recording.folder import delete_recording, recording_folders

    folder = next(
        (each for each in recording_folders() if name == each.name or Path(name).resolve() == each.resolve()), None
    )
    if folder is None:
        raise BadInput(f"{name}: no such recording; `snapref recordings` lists them")
    delete_recording(folder)
    print_json({"deleted": folder.name}) if as_json else print(printable(f"Deleted {folder.name}"))
