"""`snapref judge`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from snapref import rules
from snapref.cli.options import DealerOption, GameOption, JsonOption, RuleOption, overrides
from snapref.cli.output import for_each_input, warn
from snapref.cli.transcript import printer
from snapref.formats.log import read_log, read_stream


def judge(
    logs: Annotated[list[str], typer.Argument(metavar="LOG...", help="Game logs; - is standard input.")],
    game: GameOption = None,
    rule: RuleOption = None,
    dealer: DealerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rule on the observations in game logs, with no camera or microphone."""
    given = overrides(game, rule, dealer)
    show = printer(as_json)

    def judge_file(name: str) -> None:
        if name == "-":
            found = read_stream(sys.stdin.buffer, "standard input", given, warn)
        else:
            found = read_log(Path(name), given, warn)
        for log in found:
            for line in rules.judge(log.game, log.observations).lines:
                show(line)

    for_each_input(logs, judge_file)
