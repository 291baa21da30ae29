"""`snapref replay`: referees a video file, or a recording afresh."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from calibration.table import Table
from snapref.cli.hear import EngineOption, VoskModelOption
from snapref.cli.options import DealerOption, GameOption, JsonOption, PlayersOption, RuleOption, overrides
from snapref.cli.output import printable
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
from snapref.formats.log import Overrides, to_record
from snapref.rules import Game, Ruling

if TYPE_CHECKING:
    from snapref.hearing import Engine
    from snapref.recording import Recording
    from snapref.session import Session

Start = Callable[[Game, Table | None], "Session"]


def replay(
    recording: Annotated[Path, typer.Argument(help="A video file, or a recording's folder or name.")],
    table: TableOption = None,
    players: PlayersOption = None,
    game: GameOption = None,
    rule: RuleOption = None,
    dealer: DealerOption = None,
    mid_game: Annotated[bool, typer.Option("--mid-game", help="The video starts after the game did.")] = False,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the result as a past game, with any corrections.")] = False,
    engine: EngineOption = None,
    vosk_model: VoskModelOption = None,
    as_json: JsonOption = False,
    timing: TimingOption = False,
    lan: LanOption = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Referee a video of a game, or a recording afresh."""
    from snapref.hearing import choose_engine
    from snapref.recording import Recording, recordings_folder
    from snapref.session import replay_recording, replay_video

    page, wanted = PageOptions(lan, port, no_browser, as_json), overrides(game, rule, dealer)
    seated, names = who_plays(table, players)
    hearing = choose_engine(engine, vosk_model)
    if not recording.exists() and (recordings_folder() / recording).is_dir():
        recording = recordings_folder() / recording
    if recording.is_dir():
        kept = Recording(recording)
        show_video(
            recording,
            lambda _, table: replay_recording(kept, wanted, table, hearing, real_speed=page.is_watched),
            Overrides(),
            seated,
            kept.game.players,
            page,
            Terminal(as_json, timing, partial(_compare, kept, as_json), keep=keep),
        )
    else:

        def start(game: Game, table: Table | None) -> "Session":
            game = replace(game, mid_game=True) if mid_game else game
            return replay_video(recording, game, table, hearing, real_speed=page.is_watched)

        show_video(recording, start, wanted, seated, names, page, Terminal(as_json, timing, keep=keep), hearing)


def show_video(
    video: Path,
    start: Start,
    wanted: Overrides,
    table: Table | None,
    players: tuple[str, ...],
    page: PageOptions,
    terminal: Terminal,
    hearing: "Engine | None" = None,
) -> None:
    """On the page at real speed if somebody is there to see it, and else to its end as fast as it can."""
    if not players and not page.has_a_viewer:
        from snapref.capture import FileSource

        FileSource(video)  # A fault in the file comes first.
        raise BadInput(
            f"{video}: it is not known who plays; give --players north,south (in the order of their first flips), "
            "or --table FILE, or --no-browser to tap the seats on a page"
        )
    with terminal:
        terminal.show_progress()
        if page.has_a_viewer:
            from snapref.hearing import choose_engine
            from snapref.screen import LaunchOptions, serve_replay

            launch = LaunchOptions(
                table,
                players,
                wanted.game,
                wanted.rules,
                wanted.dealer,
                speech_engine=lambda: hearing or choose_engine(),
            )
            serve_replay(video, launch, lambda game, table, _: terminal.follow(start(game, table)), page.access)
        else:
            game, served = wanted.new_game(players), page.asked_for or page.is_watched
            terminal.run(lambda: terminal.follow(start(game, table)), page if served else None)
    if terminal.interrupted and not page.has_a_viewer:
        raise typer.Abort


def _compare(recording: "Recording", as_json: bool, session: "Session") -> dict[str, object]:
    """Says where this time differs from what was ruled, as far as this time got."""
    from snapref.session import differences

    reached = session.snapshot().now
    from_video = bool(recording.video())
    then = [ruling for ruling in recording.log.ruled if ruling.t <= reached or not from_video]
    found = differences(then, session.rulings)
    lack = "its video cannot be read" if recording.has_video else "it has no video"
    source = "video" if from_video else f"{'evidence' if recording.evidence else 'log'}, as {lack}"
    source += f", as far as {reached:.1f} s" if len(then) < len(recording.log.ruled) else ""
    verdict = (
        f"{len(found)} {'ruling differs' if len(found) == 1 else 'rulings differ'}:" if found else "the same rulings."
    )
    said = [f"Refereed afresh from its {source}: {verdict}"]
    said += [f"  at {each.t:.1f} s: was {_in_short(each.then)}; now {_in_short(each.now)}" for each in found]
    print(*map(printable, said), sep="\n", file=sys.stderr if as_json else sys.stdout)
    return {
        "differences": [
            {"t": each.t, "then": each.then and to_record(each.then), "now": each.now and to_record(each.now)}
            for each in found
        ]
    }


def _in_short(ruling: Ruling | None) -> str:
    if ruling is None:
        return "no ruling"
    cards = f"{ruling.cards} {'card' if ruling.cards == 1 else 'cards'}" if ruling.cards is not None else None
    return ", ".join(filter(None, (ruling.kind.replace("_", " "), ruling.player, " or ".join(ruling.players), cards)))
