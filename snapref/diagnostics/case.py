"""A game that is to be looked into: its evidence, its log and, if there is one, its video."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibration.table import Table
from snapref.engine.camera import PictureMap
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun
from snapref.formats.log import Overrides
from snapref.recording import Recording
from snapref.recording.segments import Video
from snapref.rules import Game, Line, Observation, judge
from snapref.session.rejudge import judge_evidence


@dataclass(frozen=True)
class Case:
    """Everything that `explain` and `export` work from."""

    game: Game
    table: Table | None
    """As it was given, or else as it was learned from play."""
    runs: tuple[EvidenceRun, ...]
    """The evidence. There is none for a recording that was made before evidence was kept."""
    log: tuple[Line, ...]
    """What this version of the referee makes of the evidence."""
    original: tuple[Line, ...]
    """The log as the players saw it, if the game was recorded with these rules; otherwise the same as `log`."""
    video: Video | None = None
    picture_maps: Sequence[tuple[float, PictureMap]] = ()
    """How the working frame lay in the picture from each time on, if the video has just been watched."""
    speech_engine: str | None = None

    @property
    def duration(self) -> float:
        """The time of the last thing that is known of the game, in seconds."""
        items = (*self.log, *(item for run in self.runs for item in run.inputs))
        times = (getattr(item, "t", None) or getattr(item, "until", None) or 0.0 for item in items)
        return max([(self.video.duration if self.video else None) or 0.0, *times])


def case_of_evidence(
    runs: Sequence[EvidenceRun],
    name: str,
    overrides: Overrides | None = None,
    table: Table | None = None,
    first_time: Sequence[Observation] = (),
    original: Sequence[Line] = (),
    video: Video | None = None,
) -> Case:
    """Judges evidence again. `first_time` holds the observations that its corrections name; `name` is for messages."""
    if not runs:
        raise BadInput(f"{name}: holds no evidence; name a video, a recording, or a file that `snapref export` made")
    game = (overrides or Overrides()).apply(runs[0].game)
    if table and table.players != game.players:
        seats, players = ", ".join(table.players), ", ".join(game.players)
        raise BadInput(f"--table: its seats are {seats}, but the players are {players}; use a table that seats them")
    try:
        engine, given = judge_evidence(runs, game, table, first_time)
    except (ArithmeticError, LookupError, ValueError) as error:
        cause = f"{name}: its evidence cannot be judged ({type(error).__name__}: {error})"
        raise BadInput(f"{cause}; if it is as snapref wrote it, please report this") from error
    log = tuple(engine.lines)
    as_played = tuple(original) if original and game == runs[0].game and table is None else log
    return Case(game, engine.snapshot().table, given, log, as_played, video)


def case_of_recording(recording: Recording, overrides: Overrides, table: Table | None) -> Case:
    """From the evidence that was kept during the game, or with none from the log alone."""
    log, video = recording.read_log(overrides), recording.video() or None
    if recording.evidence:
        name = str(recording.folder)
        return case_of_evidence(recording.evidence, name, overrides, table, log.observations, log.lines, video)
    judged = judge(log.game, log.observations).lines[:-1]
    return Case(log.game, table or recording.table(), (), judged, log.lines if log.game == recording.game else judged)
