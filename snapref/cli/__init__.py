"""The command line: one module for each command, holding a function of the same name."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from calibration.errors import BadInput
from snapref.cli.output import BAD_INPUT_STATUS, complain, prepare_streams

COMMANDS = ("play", "replay", "demo", "calibrate", "doctor", "recordings", "read", "hear", "judge")


def build_app(arguments: list[str]) -> typer.Typer:
    """Imports only the command that is asked for, if one is, so that each starts as fast as it can."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="A camera referee for Snap and Slapjack.")(lambda: None)
    for name in [name for name in COMMANDS if [name] == arguments[:1]] or COMMANDS:
        if find_spec(f"snapref.cli.{name}"):
            app.command(name)(getattr(import_module(f"snapref.cli.{name}"), name))
    return app


def main(arguments: list[str] | None = None) -> int:
    """Runs a command and returns its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    prepare_streams()
    try:
        build_app(arguments)(arguments, prog_name="snapref")
    except BadInput as error:
        complain(error)
        return BAD_INPUT_STATUS
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0
