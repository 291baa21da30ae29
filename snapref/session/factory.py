"""The ways in which a session begins. Hearing always starts first, and loads while the rest does."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from calibration.seats import MIDDLE
from calibration.table import Seat, Table
from snapref.capture import FileSource, LiveSource, inputs_for, needs_sharp, public_name
from snapref.capture.live import film_named
from snapref.errors import BadInput
from snapref.formats.log import GameLog, Overrides
from snapref.hearing import Engine, choose_engine
from snapref.pipeline import Pipeline, words_to_hear
from snapref.recording import Footage, Recording
from snapref.recording.folder import Manifest
from snapref.recording.recorder import Recorder
from snapref.recording.segments import Video
from snapref.rules import Game, Line, Observation, Pause, Referee, Resume, Retract, judge
from snapref.session.desk import Desk
from snapref.session.faults import RESTART, Faults
from snapref.session.file_runner import FileRunner
from snapref.session.hearing_supervisor import HearingSupervisor
from snapref.session.live_runner import LiveRunner
from snapref.session.rejudge import RecordedInput
from snapref.session.runner import Runner, sound_delay_s
from snapref.session.session import Session
from snapref.session.tap import TappedSource

RESTART_GAP_S = 2.0
"""A resumed game's clock starts this long after all that was kept, so that nothing pending joins up across the gap."""


@dataclass(frozen=True)
class LiveOptions:
    camera: str | None = None
    mic: str | None = None
    engine: Engine = field(default_factory=choose_engine)
    video: bool = False
    """Record the whole picture and sound."""
    attended: bool = False
    """The players have a page to tap."""
    table_file: Path | None = None
    """Where the table is kept, and so where learned voices go."""


def replay_video(video: Path, game: Game, table: Table | None, engine: Engine, *, real_speed: bool = False) -> Session:
    """Keeps nothing."""
    if table:  # No buzzer is pressed in a video, so the shouts must count.
        table = replace(table, seats=tuple(replace(seat, key=None) for seat in table.seats))
    return _replay(FileSource(video), game, table, engine, real_speed)


def replay_recording(
    recording: Recording, overrides: Overrides, table: Table | None, engine: Engine, *, real_speed: bool = False
) -> Session:
    """From its video if it has one, and else from its log. The folder is left as it is."""
    log, table = recording.read_log(overrides), table or recording.table()
    if film := recording.video():
        return _replay(film, log.game, table, engine, real_speed, log.observations)
    referee = Referee(log.game, log.observations)
    referee.finish()
    lines = judge(log.game, log.observations).lines[1:-1]
    return Session(_LogRunner(Desk(referee, None, lines), table, recording), recording.folder)


def play_live(game: Game, table: Table | None, options: LiveOptions) -> Session:
    """Call it on the main thread, from which alone macOS opens a camera."""
    return _go_live(GameLog(game, (game,)), table, options, None)


def resume_live(recording: Recording, options: LiveOptions) -> Session:
    """Goes on with a game in its own recording, with the devices that it had unless others are named."""
    kept = recording.manifest
    options = LiveOptions(
        options.camera or kept.camera,
        options.mic or kept.mic,
        options.engine,
        options.video or kept.video,
        options.attended,
        kept.table_file if kept.table_file and kept.table_file.is_file() else None,
    )
    return _go_live(recording.log, recording.table(), options, recording)


class _LogRunner(Runner):
    def __init__(self, desk: Desk, table: Table | None, recording: Recording) -> None:
        super().__init__(desk, table)
        self.duration = desk.now
        self._recording = recording

    def footage(self, t: float) -> Footage | None:
        return self._recording.footage(t)


def _replay(
    film: Video,
    game: Game,
    table: Table | None,
    engine: Engine,
    real_speed: bool,
    first_time: Sequence[Observation] | None = None,
) -> Session:
    with ExitStack() as undo:
        ears = _start_ears(undo, game, table, engine) if film.has_sound else None
        desk = _open_desk(Referee(game), table, listening=film.has_sound)
        if ears:
            ears.wait_until_ready()
        feed = FileRunner(desk, table, film, ears, None if first_time is None else RecordedInput(desk, first_time))
        feed.pacer.pace(real_speed)
        undo.pop_all()
    return Session(feed)


def _go_live(log: GameLog, table: Table | None, options: LiveOptions, resumed: Recording | None) -> Session:
    game = log.game
    usual = table or Table(())
    camera, mic = options.camera or usual.camera, options.mic or usual.mic
    film_named(camera)  # A file that cannot be played is refused before it has a recording.
    with ExitStack() as undo:
        ears = _start_ears(undo, game, table, options.engine)
        recorder = Recorder(sound_delay_s(table))
        undo.callback(recorder.close)
        referee = Referee(game, log.observations)
        desk = _open_desk(referee, table, log.lines[1:], listening=True)
        ears.wait_until_ready()
        start = max(desk.now, resumed.video().duration) + RESTART_GAP_S if resumed else 0.0
        if resumed:
            recorder.resume(resumed, video=options.video)
        else:
            recorder.begin(game, _manifest(options, camera, mic))
        desk.subscribe(recorder.append, from_the_start=False)
        if resumed:
            _pick_up(desk, log)
        elif table:
            recorder.keep_table(table)
        mics, sharp = inputs_for(table, mic), needs_sharp(table, len(game.players))
        open_source = partial(TappedSource, tap=recorder.film) if options.video else LiveSource
        source = undo.enter_context(open_source(camera, mics, start=start, sharp=sharp))
        faults = Faults(desk, needs_sound=bool(words_to_hear(game, table)), attended=options.attended)
        feed = LiveRunner(desk, table, source, ears, recorder, faults, options.table_file)
        undo.pop_all()
    return Session(feed, recorder.recording.folder if recorder.recording else None)


def _pick_up(desk: Desk, log: GameLog) -> None:
    """Logs what the kill kept from being ruled, and stops the game's clock until there is a picture again."""
    standing = desk.referee.rulings
    desk.publish([Retract(desk.now, ruling) for ruling in log.ruled if ruling not in standing])
    desk.publish([ruling for ruling in standing if ruling not in log.ruled])
    stale = [reason for reason in desk.paused if reason != RESTART]
    if RESTART not in desk.paused:
        desk.tell(Pause(desk.now, RESTART))
    for reason in stale:
        desk.tell(Resume(desk.now, reason))


def _start_ears(undo: ExitStack, game: Game, table: Table | None, engine: Engine) -> HearingSupervisor:
    if table and table.players != game.players:
        seats, players = ", ".join(table.players), ", ".join(game.players)
        raise BadInput(f"--table: its seats are {seats}, but the players are {players}; use a table that seats them")
    seated = table.seats if table else [Seat(name, MIDDLE) for name in game.players]
    ears = HearingSupervisor(words_to_hear(game, table), seated, engine)
    undo.callback(ears.close)
    return ears


def _open_desk(referee: Referee, table: Table | None, lines: Iterable[Line] = (), *, listening: bool) -> Desk:
    desk = Desk(referee, Pipeline(referee, table, listening=listening), lines)
    desk.listening = listening
    return desk


def _manifest(options: LiveOptions, camera: str | None, mic: str | None) -> Manifest:
    return Manifest(
        started=datetime.now().astimezone(),
        video=options.video,
        camera=camera if camera and public_name(camera) == camera else None,
        mic=mic,
        table_file=options.table_file and options.table_file.absolute(),
    )
