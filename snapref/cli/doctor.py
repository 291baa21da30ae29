"""`snapref doctor`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snapref.cli.hear import EngineOption, VoskModelOption, offer_vosk_model
from snapref.cli.options import JsonOption
from snapref.cli.output import print_json, printable

if TYPE_CHECKING:
    from snapref.doctor import Finding

_MARKS = {"ok": ("ok", "green"), "warning": ("warning", "yellow"), "problem": ("PROBLEM", "bold red")}


def doctor(
    camera: Annotated[str | None, typer.Option(help="The camera to check: a number, name, address or video.")] = None,
    mic: Annotated[str | None, typer.Option(help="The microphone to check: a number or name.")] = None,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="Check this table's devices and deck.")] = None,
    engine: EngineOption = None,
    vosk_model: VoskModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check camera, microphone, light, models and speed, with messages."""
    from snapref.doctor import examine
    from snapref.formats.table_file import load_table
    from snapref.hearing import choose_engine

    seated = load_table(table) if table else None
    if not as_json and engine != "builtin" and choose_engine(None, vosk_model).note:
        offer_vosk_model()
    findings = examine(camera, mic, seated, choose_engine(engine, vosk_model))
    if as_json:
        for finding in findings:
            said = {"status": finding.status, "message": finding.message, "remedy": finding.remedy}
            print_json({"check": finding.check, **said, **finding.facts})
    else:
        _show(findings)


def _show(findings: "Iterable[Finding]") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console, problems = Console(), []
    for finding in findings:
        lines = Text(printable(finding.message))
        if finding.remedy:
            lines.append(f"\n-> {printable(finding.remedy)}", "cyan")
        if isinstance(found := finding.facts.get("found"), list) and len(found) > 1:
            lines.append(f"\nTo choose from: {printable('; '.join(found))}", "dim")
        row = Table.grid(padding=(0, 2))
        row.add_column(width=7)
        row.add_column(width=10)
        row.add_column(overflow="fold")
        row.add_row(Text(*_MARKS.get(finding.status, ("skipped", "dim"))), finding.check.capitalize(), lines)
        console.print(row)
        problems += [finding.check] if finding.status == "problem" else []
    print(f"\nTo put right: {', '.join(problems)}." if problems else "\nReady. Start with `snapref`.")
