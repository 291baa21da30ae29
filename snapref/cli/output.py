"""Standard output holds the result, and standard error all else. Users' text is never taken for markup."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import typer

from snapref.errors import BadInput

BAD_INPUT_STATUS = 2

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_Input = TypeVar("_Input")


def prepare_streams() -> None:
    """Lets a name in any script through a terminal or pipe whose encoding lacks it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def print_json(record: Mapping[str, object]) -> None:
    """Prints one line of JSON at once."""
    print(json.dumps(record, separators=(",", ":")), flush=True)


def warn(message: str) -> None:
    """Prints a warning to standard error."""
    print(f"snapref: warning: {printable(message)}", file=sys.stderr, flush=True)


def complain(error: Exception) -> None:
    """Prints the error that ends a command to standard error."""
    print(f"snapref: {printable(str(error))}", file=sys.stderr, flush=True)


def for_each_input(inputs: Iterable[_Input], handle: Callable[[_Input], None]) -> None:
    """A bad input gets its line and does not stop the rest; the command then ends with status 2."""
    failed = False
    for each in inputs:
        try:
            handle(each)
        except BadInput as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(BAD_INPUT_STATUS)
