"""The ways in which a session begins. Hearing always starts first, and loads while the rest does."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from random import randrange

from calibration.seats import MIDDLE
from calibration.table import Seat, Table
from snapref.capture import FileSource, LiveSource, inputs_for, needs_sharp, public_name
from snapref.capture.live import video_named
from snapref.engine import CameraSense, FrameHook, GameEngine, sound_delay_s, words_to_hear
from snapref.errors import BadInput
from snapref.formats.evidence_log import EvidenceRun
from snapref.formats.log import GameLog, Overrides
from snapref.formats.table_file import load_table
from snapref.hearing import Engine, choose_engine
from snapref.recording import Recording
from snapref.recording.folder import EVIDENCE, Manifest
from snapref.recording.recorder import Recorder
from snapref.recording.segments import Video
from snapref.rules import Game, Observation, judge
from snapref.session.file_runner import FileRunner
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.session.live_runner import LiveRunner
from snapref.session.past_runner import PastRunner
from snapref.session.pictures import PictureKeeper
from snapref.session.rejudge import RecordedInput, judge_evidence
from snapref.session.runner import Runner
from snapref.session.session import Session

RESTART_GAP_S = 2.0
"""A resumed game's clock starts this long after all that was kept, so that nothing pending joins up across the gap."""


@dataclass(frozen=True)
class LiveOptions:
    """How a live game is played. A device that is not named is the table's, or else the likeliest."""

    camera: str | None = None
    mic: str | None = None
    engine: Engine = field(default_factory=choose_engine)
    """The speech engine."""
    video: bool = False
    """Record the whole picture and sound."""
    attended: bool = False
    """The players have a page to tap."""
    table_file: Path | None = None
    """Where the table is kept, and so where learned voices go."""


def replay_video(
    video: Path | Video,
    game: Game,
    table: Table | None,
    engine: Engine,
    *,
    real_speed: bool = False,
    on_frame: FrameHook | None = None,
) -> Session:
    """Referees a video. `on_frame` is given each frame and what was seen in it, in order."""
    if table:  # No buzzer is pressed in a video, so the shouts must count.
        table = replace(table, seats=tuple(replace(seat, key=None) for seat in table.seats))
    source = FileSource(video) if isinstance(video, Path) else video
    name = f"{source.path.name}, {source.path.stat().st_size} bytes" if isinstance(source, FileSource) else None
    return _replay(source, game, table, engine, real_speed, on_frame, name)


def replay_recording(
    recording: Recording,
    overrides: Overrides,
    table: Table | None,
    engine: Engine,
    *,
    real_speed: bool = False,
    on_frame: FrameHook | None = None,
) -> Session:
    """Referees a recording afresh: from its video, or else its evidence, or else its log. The folder is not changed."""
    log = recording.read_log(overrides)
    if video := recording.video():
        seated = table or recording.table()
        return _replay(video, log.game, seated, engine, real_speed, on_frame, recording.origin, log.observations)
    _check_seats(table, log.game)
    if not (runs := recording.evidence):
        runs = (EvidenceRun(log.game, recording.table(), unexplained=judge(log.game, log.observations).lines[1:-1]),)
    try:
        judged, runs = judge_evidence(runs, log.game, table, log.observations)
    except (ArithmeticError, LookupError, ValueError) as error:
        cause = f"{recording.folder / EVIDENCE}: it cannot be judged ({type(error).__name__}: {error})"
        raise BadInput(f"{cause}; if it is as snapref wrote it, please report this") from error
    judged.warnings += video.warnings
    return Session(Runner(judged, recording, runs))


def open_past_game(recording: Recording) -> Session:
    """Opens a kept game as it was ruled, so that the players can correct it. Their taps go into its own log."""
    return Session(PastRunner(recording))


def play_live(game: Game, table: Table | None, options: LiveOptions) -> Session:
    """Starts a game and its recording. Call it on the main thread, from which alone macOS opens a camera."""
    if game.robot and not game.rules.robot_seed:
        game = replace(game, rules=replace(game.rules, robot_seed=randrange(1, 10**6)))
    return _go_live(GameLog(game, (game,)), table, options, None)


def resume_live(recording: Recording, options: LiveOptions) -> Session:
    """Goes on with a game in its own recording, with the devices that it had unless others are named."""
    kept = recording.manifest
    camera = options.camera or kept.camera
    if camera is None and kept.table_file:  # The manifest holds no address that has a password.
        with suppress(BadInput):
            camera = load_table(kept.table_file).camera
    options = replace(
        options,
        camera=camera,
        mic=options.mic or kept.mic,
        video=options.video or kept.video,
        table_file=kept.table_file if kept.table_file and kept.table_file.is_file() else None,
    )
    return _go_live(recording.log, recording.table(), options, recording)


def _replay(
    video: Video,
    game: Game,
    table: Table | None,
    speech: Engine,
    real_speed: bool,
    on_frame: FrameHook | None,
    replay_of: str | None,
    first_time: Sequence[Observation] | None = None,
) -> Session:
    _check_seats(table, game)
    with ExitStack() as undo:
        hearing = _start_hearing(undo, game, table, speech) if video.has_sound else None
        camera, engine = CameraSense(game, table), GameEngine(game, table)
        if hearing:
            hearing.wait_until_ready()
        recorded = None if first_time is None else RecordedInput(engine, first_time)
        runner = FileRunner(engine, video, camera, hearing, recorded, on_frame)
        runner.replay_of = replay_of
        runner.pacer.pace(real_speed)
        undo.pop_all()
    return Session(runner)


def _go_live(log: GameLog, table: Table | None, options: LiveOptions, resumed: Recording | None) -> Session:
    game, usual = log.game, table or Table(())
    camera, mic = options.camera or usual.camera, options.mic or usual.mic
    video_named(camera)  # A file that cannot be played is refused before it has a recording.
    _check_seats(table, game)
    with ExitStack() as undo:
        hearing = _start_hearing(undo, game, table, options.engine)
        recorder = Recorder(sound_delay_s(table))
        undo.callback(recorder.close)
        keeper = PictureKeeper(options.table_file, resumed.folder if resumed else None, log.lines)
        sense, engine = CameraSense(game, table, keeper.gallery), GameEngine(game, table, log.lines[1:])
        hearing.wait_until_ready()
        start = max(engine.now, resumed.video().duration) + RESTART_GAP_S if resumed else 0.0
        if resumed:
            recorder.resume(resumed, video=options.video)
        else:
            recorder.begin(game, _manifest(options, camera, mic))
            if table:
                recorder.keep_table(table)
        recorder.start_run(engine.run(), log.lines, engine.lines)
        runner = LiveRunner(
            engine, sense, hearing, recorder, keeper, attended=options.attended, table_file=options.table_file
        )
        undo.callback(runner.close)
        mics, sharp = inputs_for(table, mic), needs_sharp(table, len(game.players))
        runner.open(partial(LiveSource, camera, mics, start=start, sharp=sharp), resumed=resumed is not None)
        undo.pop_all()
    return Session(runner)


def _check_seats(table: Table | None, game: Game) -> None:
    if table and table.players != game.players:
        seats, players = ", ".join(table.players), ", ".join(game.players)
        raise BadInput(f"--table: its seats are {seats}, but the players are {players}; use a table that seats them")


def _start_hearing(undo: ExitStack, game: Game, table: Table | None, speech: Engine) -> HearingSupervisor:
    seated = table.seats if table else [Seat(name, MIDDLE) for name in game.players]
    hearing = HearingSupervisor(words_to_hear(game, table), seated, speech)
    undo.callback(hearing.close)
    return hearing


def _manifest(options: LiveOptions, camera: str | None, mic: str | None) -> Manifest:
    return Manifest(
        started=datetime.now().astimezone(),
        video=options.video,
        camera=camera if camera and public_name(camera) == camera else None,
        mic=mic,
        table_file=options.table_file and options.table_file.absolute(),
    )
