"""What `explain` and `export` share: opening their source, their options, and taking care over what they write."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from calibration.table import Table
from snapref.cli.output import warn
from snapref.cli.runtime import WATCH_S, who_plays
from snapref.errors import BadInput
from snapref.formats.log import Overrides
from snapref.rules import State, standing_rulings

if TYPE_CHECKING:
    from snapref.diagnostics.case import Case
    from snapref.engine import FrameHook
    from snapref.recording.segments import Video
    from snapref.session import Session

SourceArgument = Annotated[
    Path, typer.Argument(help="A video, a recording's folder or name, or a fixture or report that `export` made.")
]
AtOption = Annotated[
    str | None,
    typer.Option("--at", metavar="SECONDS", help="Keep to the moment nearest to this time, such as 75 or 1:15."),
]
MidGameOption = Annotated[bool, typer.Option("--mid-game", help="The video starts after the game did.")]
AfreshOption = Annotated[
    bool, typer.Option("--afresh", help="Look at a recording's video again, in place of the evidence that was kept.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]

BEFORE_S, AFTER_S = 4.0, 4.0
"""How much of the video belongs to one moment."""


def parse_time(text: str | None) -> float | None:
    """The seconds that `--at` gives, or None if it was not given."""
    if text is None:
        return None
    try:
        parts = [float(part) for part in text.strip().removesuffix("s").split(":")]
    except ValueError:
        parts = []
    if not 1 <= len(parts) <= 3 or not all(math.isfinite(part) and math.copysign(1, part) > 0 for part in parts):
        raise BadInput(f"--at: {text[:40]!r} is not a time; give the seconds from the start, such as 75 or 1:15")
    return sum(part * 60.0**place for place, part in enumerate(reversed(parts)))


def span_round(t: float) -> tuple[float, float]:
    """The part of the video that shows the moment at `t`."""
    return max(0.0, t - BEFORE_S), t + AFTER_S


@dataclass(frozen=True)
class GameSource:
    """A game as the command line names it. The flags mean what they mean to `replay`."""

    path: Path
    table_file: Path | None
    players: str | None
    overrides: Overrides
    mid_game: bool
    engine: str | None
    vosk_model: Path | None
    afresh: bool

    @property
    def located(self) -> Path:
        """The file or folder, which for a recording's name lies in the data folder."""
        from snapref.recording import recordings_folder

        kept = recordings_folder() / self.path
        return kept if not self.path.exists() and kept.is_dir() else self.path

    def check_output(self, path: Path, force: bool) -> None:
        """Raises BadInput unless a file may be written there."""
        source = self.located.resolve()
        if (
            path.resolve() == source
            or source in path.resolve().parents
            or (path.exists() and source.exists() and path.samefile(source))
        ):
            raise BadInput(f"{path}: this is the source, or lies inside it; choose another name")
        if path.is_dir():
            raise BadInput(f"{path}: this is a folder; name a file")
        if (path.exists() or path.is_symlink()) and not force:
            raise BadInput(f"{path}: it exists already; choose another name, or add --force to replace it")

    def open(self, video_for: str | None = None) -> "Case":
        """Judges the game. `video_for` names the option that needs its video, if one does."""
        from snapref.diagnostics.case import case_of_evidence
        from snapref.diagnostics.fixture import read_fixture
        from snapref.diagnostics.report import case_of_report

        path, (table, names) = self.located, who_plays(self.table_file, self.players)
        video_for = video_for or ("--afresh" if self.afresh else None)
        if path.is_dir():
            return self._recording(path, table, video_for)
        if path.suffix.lower() not in (".jsonl", ".zip"):
            return self._video(path, table, names)
        if video_for:
            raise BadInput(f"{path}: it holds no video, which {video_for} needs; name the video or the recording")
        if names:
            raise BadInput(f"{path}: it has its own players and seats; leave out --players and --table")
        if path.suffix.lower() == ".zip":
            return case_of_report(path, self.overrides)
        fixture = read_fixture(path)
        return case_of_evidence(fixture.runs, str(path), self.overrides, first_time=fixture.corrected)

    def _recording(self, folder: Path, table: Table | None, video_for: str | None) -> "Case":
        from snapref.diagnostics.case import case_of_recording
        from snapref.hearing import choose_engine
        from snapref.recording import Recording
        from snapref.session import differences, replay_recording

        recording = Recording(folder)
        if video_for and not recording.video():
            raise BadInput(f"{folder}: it has no video, which {video_for} needs; `snapref play --record` keeps one")
        if recording.video() and (self.afresh or not recording.evidence):
            speech = choose_engine(self.engine, self.vosk_model)
            case = _watch(
                lambda hook: replay_recording(recording, self.overrides, table, speech, on_frame=hook),
                recording.video(),
            )
            case = replace(case, original=recording.log.lines) if case.game == recording.game else case
        else:
            case = case_of_recording(recording, self.overrides, table)
        if not case.runs:
            warn(f"{folder}: this game kept neither evidence nor video, so there is only its log to go by")
        for each in differences(standing_rulings(case.original), standing_rulings(case.log)):
            warn(f"at {each.t:.1f} s this is not what was ruled during the game; `snapref replay` shows both")
        return case

    def _video(self, path: Path, table: Table | None, names: tuple[str, ...]) -> "Case":
        from snapref.capture import FileSource
        from snapref.hearing import choose_engine
        from snapref.session import replay_video

        video = FileSource(path)
        if not names:
            remedy = "give --players north,south (in the order of their first flips), or --table FILE"
            raise BadInput(f"{path}: it is not known who plays; {remedy}")
        game, speech = self.overrides.new_game(names, self.mid_game), choose_engine(self.engine, self.vosk_model)
        return _watch(lambda hook: replay_video(video, game, table, speech, on_frame=hook), video)


def _watch(start: Callable[["FrameHook"], "Session"], video: "Video") -> "Case":
    """Referees a video to its end, as `replay` does."""
    from rich.console import Console
    from rich.progress import Progress

    from snapref.diagnostics.case import Case
    from snapref.engine import CameraReport
    from snapref.engine.camera import PictureMap

    maps: list[tuple[float, PictureMap]] = []

    def keep_map(_: object, report: CameraReport) -> None:
        if report.to_fractions and (not maps or maps[-1][1] != report.to_fractions):
            maps.append((report.t, report.to_fractions))

    console = Console(stderr=True)
    with start(keep_map) as session, Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Refereeing", total=video.duration)
        while not session.wait(WATCH_S):  # Windows lets no Ctrl-C into an endless wait.
            bar.update(task, completed=session.snapshot().now)
        runs, table = session.evidence(), session.table()
    if session.failure:
        raise session.failure
    speech = session.speech_engine
    for warning in filter(None, (speech.note if speech else None, *session.warnings)):
        warn(warning)
    log = tuple(line for line in session.lines if not isinstance(line, State))
    return Case(session.game, table, runs, log, log, video, maps, speech.name if speech else None)
