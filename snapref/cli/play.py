"""`snapref play`: referees a live table."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from calibration.table import Table
from snapref.cli.hear import EngineOption, VoskModelOption, offer_vosk_model
from snapref.cli.options import DealerOption, GameOption, JsonOption, PlayersOption, RuleOption, overrides
from snapref.cli.output import warn
from snapref.cli.runtime import (
    LanOption,
    NoBrowserOption,
    PageOptions,
    PortOption,
    TableOption,
    Terminal,
    TimingOption,
    who_plays,
)
from snapref.errors import BadInput
from snapref.rules import Game

CameraOption = Annotated[str | None, typer.Option(help="A camera's number or name, a stream's address, or a video.")]
MicOption = Annotated[str | None, typer.Option(help="A microphone's number or name.")]


def play(
    camera: CameraOption = None,
    mic: MicOption = None,
    table: TableOption = None,
    players: PlayersOption = None,
    game: GameOption = None,
    rule: RuleOption = None,
    dealer: DealerOption = None,
    record: Annotated[bool, typer.Option("--record", help="Keep the whole picture and sound too.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the last game, which was cut short.")] = False,
    desktop: Annotated[bool, typer.Option("--desktop", help="Run only once, and end when the page is left.")] = False,
    engine: EngineOption = None,
    vosk_model: VoskModelOption = None,
    as_json: JsonOption = False,
    timing: TimingOption = False,
    lan: LanOption = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Referee a live table. With no options, set-up opens in the browser."""
    from snapref.capture.live import video_named
    from snapref.hearing import choose_engine
    from snapref.recording import Recording, resumable
    from snapref.recording.folder import game_to_resume
    from snapref.session import LiveOptions, Session, play_live, resume_live

    page, wanted = PageOptions(lan, port, no_browser, as_json, is_the_point=True), overrides(game, rule, dealer)
    seated, names = who_plays(table, players)
    new_game = wanted.new_game(names) if names else None
    from_video = video_named(camera or (seated.camera if seated else None)) is not None
    hearing = choose_engine(engine, vosk_model)
    try:
        cut_short = game_to_resume() if resume else resumable()
    except BadInput as error:
        raise BadInput(f"--resume: {error}") from None
    terminal, attended = Terminal(as_json, timing), page.asked_for or page.is_watched

    def options(camera: str | None, mic: str | None, table_file: Path | None = None) -> LiveOptions:
        # The engine is chosen for each game, as the model may have been fetched since the last.
        return LiveOptions(camera, mic, choose_engine(engine, vosk_model), record, attended, table_file)

    def start(
        game: Game, table: Table | None, camera: str | None, mic: str | None, table_path: Path | None = None
    ) -> Session:
        return terminal.follow(play_live(game, table, options(camera, mic, table_path)))

    def go_on(folder: Path) -> Session:
        return terminal.follow(resume_live(Recording(folder), options(camera, mic)))

    with terminal:
        if page.has_a_viewer or (not as_json and not new_game and not resume):
            from snapref.screen import LaunchOptions, serve_desktop, serve_play

            launch = LaunchOptions(
                seated,
                names,
                wanted.game,
                wanted.rules,
                wanted.dealer,
                camera,
                mic,
                table,
                resume=resume,
                speech_engine=partial(choose_engine, engine, vosk_model),
            )
            (serve_desktop if desktop else serve_play)(launch, start, go_on, page.access)
            return
        if resume and cut_short:
            begin = partial(go_on, cut_short.folder)
        elif new_game:
            if cut_short:
                warn(f"{cut_short.name} was cut short; to go on with it, stop before the first flip and add --resume")
            if as_json and new_game.words and hearing.note and sys.stderr.isatty() and not from_video:
                offer_vosk_model()  # Where there is a page, that offers it.
            begin = partial(start, new_game, seated, camera, mic, table)
        else:
            raise BadInput("--json: it is not known who plays; give --table FILE or --players north,south")
        served = page.asked_for or not as_json
        terminal.run(begin, page if served else None, until_game_over=not (attended or from_video))
