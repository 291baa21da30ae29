"""`snapref explain`: says why the referee ruled as it did."""

import sys
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from snapref.cli.hear import EngineOption, VoskModelOption
from snapref.cli.options import DealerOption, GameOption, JsonOption, PlayersOption, RuleOption, overrides
from snapref.cli.output import print_json, printable, warn
from snapref.cli.runtime import TableOption
from snapref.cli.source import (
    AfreshOption,
    AtOption,
    ForceOption,
    GameSource,
    MidGameOption,
    SourceArgument,
    parse_time,
    span_round,
)
from snapref.errors import BadInput

DrawOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE.mp4", help="Also write the video with cards, hands, owners and confidences drawn on."),
]


def explain(
    source: SourceArgument,
    at: AtOption = None,
    draw: DrawOption = None,
    force: ForceOption = False,
    afresh: AfreshOption = False,
    table: TableOption = None,
    players: PlayersOption = None,
    game: GameOption = None,
    rule: RuleOption = None,
    dealer: DealerOption = None,
    mid_game: MidGameOption = False,
    engine: EngineOption = None,
    vosk_model: VoskModelOption = None,
    as_json: JsonOption = False,
    timing: Annotated[bool, typer.Option("--timing", hidden=True)] = False,
    lan: Annotated[bool, typer.Option("--lan", hidden=True)] = False,
    port: Annotated[int | None, typer.Option(hidden=True)] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", hidden=True)] = False,
) -> None:
    """Say why each ruling was given, and why a call or slap got none."""
    from snapref.diagnostics.explanations import explanation_record, explanations, moment_near, of_moment
    from snapref.diagnostics.wording import in_words, nothing_there

    given = GameSource(source, table, players, overrides(game, rule, dealer), mid_game, engine, vosk_model, afresh)
    time = parse_time(at)
    if timing or lan or port is not None:  # They are taken so that any `replay` command can be turned into this one.
        warn("explain serves no page and times nothing, so --lan, --port and --timing have no effect")
    if draw:
        if draw.suffix.lower() != ".mp4":
            raise BadInput(f"--draw: {draw} would be an MP4 video; end its name with .mp4")
        given.check_output(draw, force)
    case = given.open(video_for="--draw" if draw else None)
    everything = explanations(case)
    moment = None if time is None else moment_near(time, everything, case)
    found = everything if time is None else of_moment(moment, everything)
    for explanation in found if as_json else ():
        print_json(explanation_record(explanation, case.log))
    for line in nothing_there(time, case) if not found else () if as_json else in_words(found, case):
        print(printable(line), file=sys.stderr if as_json else sys.stdout)
    if draw and case.video:
        from snapref.diagnostics.drawn_video import write_drawn_video
        from snapref.diagnostics.overlay import Overlay

        span = (0.0, inf) if time is None else span_round(time if moment is None else moment)
        write_drawn_video(case.video, Overlay(case, everything).drawn_on, draw, *span)
        print(printable(f"Wrote {draw}"), file=sys.stderr)
