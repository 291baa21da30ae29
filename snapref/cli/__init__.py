"""The command line: one module for each command, holding a function of the same name."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from snapref.cli.output import BAD_INPUT_STATUS, complain, prepare_streams
from snapref.errors import BadInput, VisionError
from vision.onnx_runtime import RuntimeMissingError

COMMANDS = ("play", "replay", "demo", "calibrate", "doctor", "recordings", "read", "hear", "judge", "explain", "export")
FAILURE_STATUS, INTERRUPTED_STATUS = 1, 130


def main(arguments: list[str] | None = None) -> int:
    """Runs a command and returns its exit status."""
    prepare_streams()
    given = sys.argv[1:] if arguments is None else arguments
    if not given:
        given = arguments = ["play", "--desktop"]
    command = given[0] if given and given[0] in COMMANDS else None
    try:
        # Left to read the arguments itself, Typer also expands wildcards, which Windows shells do not.
        status = _build_app(command)(arguments, prog_name="snapref", standalone_mode=False)
    except BadInput as error:
        complain(error)
        return BAD_INPUT_STATUS
    except (VisionError, RuntimeMissingError) as error:
        complain(error)
        return FAILURE_STATUS
    except typer.TyperException as error:
        cause = " ".join(error.format_message().split()).rstrip(".")
        complain(BadInput(f"{cause}; see `{' '.join(filter(None, ('snapref', command)))} --help`"))
        return BAD_INPUT_STATUS
    except (typer.Abort, KeyboardInterrupt):
        return INTERRUPTED_STATUS
    return status if isinstance(status, int) else 0


def _build_app(command: str | None) -> typer.Typer:
    """Imports only the command that is asked for, so that each starts as fast as it can."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_snapref)
    for name in [command] if command else COMMANDS:
        app.command(name)(getattr(import_module(f"snapref.cli.{name}"), name))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"snapref {version('snapref')}")
        raise typer.Exit


def _snapref(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    models: Annotated[
        Path | None,
        typer.Option(envvar="SNAPREF_MODELS", metavar="FOLDER", help="Use the vision models in this folder."),
    ] = None,
) -> None:
    """A camera referee for Snap, Slapjack, Egyptian Ratscrew and Beggar-My-Neighbour.

    With no command, it opens in the browser.
    """
    if models:
        from snapref.cli.own_models import use_models

        use_models(models)
