"""`snapref export`: turns a game or a moment into a regression fixture, a data set or a bug report."""

from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from snapref.cli.hear import EngineOption, VoskModelOption
from snapref.cli.options import DealerOption, GameOption, JsonOption, PlayersOption, RuleOption, overrides
from snapref.cli.output import print_json, printable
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
from snapref.formats.text import write_atomically

if TYPE_CHECKING:
    from snapref.diagnostics.case import Case


class Form(StrEnum):
    """What a game can be exported as."""

    FIXTURE = "fixture"
    DATASET = "dataset"
    REPORT = "report"


_SUFFIXES = {Form.FIXTURE: ".jsonl", Form.DATASET: "", Form.REPORT: ".zip"}

FormOption = Annotated[
    Form,
    typer.Option("--as", case_sensitive=False, help="A regression test, an ultralytics data set, or a bug report."),
]
OutOption = Annotated[
    Path | None, typer.Option("--out", "-o", metavar="PATH", help="Where to write it; a new name here, unless given.")
]
ExpectOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RULING", help='With --at: the right ruling, as in "win north", "tie" or "none"; may be repeated.'
    ),
]


def export(
    source: SourceArgument,
    form: FormOption,
    out: OutOption = None,
    at: AtOption = None,
    expect: ExpectOption = None,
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
) -> None:
    """Turn a game, or one moment of it, into a regression fixture, a data set or a bug report."""
    given = GameSource(source, table, players, overrides(game, rule, dealer), mid_game, engine, vosk_model, afresh)
    time = parse_time(at)
    if expect and form is Form.DATASET:
        raise BadInput("--expect: a data set holds no rulings; leave it out, or export a fixture or a report")
    if expect and time is None:
        raise BadInput("--expect: it is not known which moment is meant; add --at SECONDS")
    path = _destination(form, out, given, force)
    case = given.open(video_for="a data set" if form is Form.DATASET else None)
    facts, sentences = _write(form, case, path, time, expect)
    if as_json:
        print_json({"as": form.value, "path": str(path), **facts})
    else:
        print(*map(printable, [f"Wrote {path}", *sentences]), sep="\n")


def _destination(form: Form, out: Path | None, source: GameSource, force: bool) -> Path:
    """Checked before the slow work. A file that is given only a folder, or nothing, gets a name that is free there."""
    suffix = _SUFFIXES[form]
    if out is None or (suffix and out.is_dir()):
        names = (f"snapref-{form}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
        out = next(path for name in names if not (path := (out or Path()) / name).exists())
    if form is Form.DATASET:
        if out.exists() and not (out.is_dir() and not any(out.iterdir())):
            raise BadInput(f"{out}: it exists and is not an empty folder; choose another, as nothing in it is replaced")
        source.check_output(out / "data.yaml", force=False)
    elif out.suffix.lower() != suffix:
        raise BadInput(f"--out: {out} would be a {form}; end its name with {suffix}, or name a folder that exists")
    else:
        source.check_output(out, force)
    return out


def _write(
    form: Form, case: "Case", path: Path, time: float | None, expect: list[str] | None
) -> tuple[dict[str, object], list[str]]:
    """Returns what there is to say of it, for programs and for people."""
    from snapref.diagnostics.anonymise import Anonymiser
    from snapref.diagnostics.dataset import write_dataset
    from snapref.diagnostics.explanations import explanations, moment_near
    from snapref.diagnostics.fixture_maker import UNMARKED_S, TimeWindow, make_fixture, parse_expectations
    from snapref.diagnostics.report import make_report

    said = parse_expectations(expect, case.game) if expect else None
    moment = None if time is None else TimeWindow.at(time, moment_near(time, explanations(case), case, UNMARKED_S))
    if form is Form.DATASET:
        assert case.video
        pictures = write_dataset(case, case.video, path, moment and span_round(moment.t))
        return {"pictures": pictures}, [
            f"It has {pictures} pictures. The labels are model-labelled, so check them before training.",
            "The pictures may show people: ask them before you share it.",
        ]
    names = Anonymiser(case.game).names
    facts: dict[str, object] = {"t": moment and moment.t, "players": names}
    sentences = [f"It is about the moment at {moment.t:.1f} s."] if moment else []
    sentences += [
        "It holds no picture, sound or name: " + ", ".join(f"{old} is {new}" for old, new in names.items()) + "."
    ]
    if form is Form.REPORT:
        write_atomically(path, make_report(case, moment, said))
        return facts, [*sentences, "Nothing has been sent. Attach the file to your report."]
    if not case.runs:
        raise BadInput("a fixture needs evidence or a video, and this game kept neither; export it --as report")
    fixture = make_fixture(case, moment, said)
    write_atomically(path, fixture.text())
    failures = fixture.failures()
    sentences += (
        ["This version fails it:", *(f"  {each}" for each in failures)] if failures else ["This version passes it."]
    )
    return facts | {"failures": failures}, [*sentences, "The tests run every file in fixtures/regressions/."]
