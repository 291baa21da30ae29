from pathlib import Path

from typer.main import get_command

from snapref.cli import _build_app

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "commands.md"


def test_every_command_and_flag_is_in_the_manual():
    text, commands = MANUAL.read_text(encoding="utf-8"), get_command(_build_app(None)).commands
    flags = {flag for command in commands.values() for each in command.params for flag in each.opts if flag[0] == "-"}
    assert len(flags) > 15
    assert [name for name in commands if f"\n## {name}\n" not in text] == []
    assert [flag for flag in flags if flag not in text] == []
