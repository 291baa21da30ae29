"""`snapref demo`: the bundled video, through the same engine as any other."""

import json
from importlib.resources import files
from pathlib import Path

from snapref.cli.hear import EngineOption, VoskModelOption
from snapref.cli.options import JsonOption
from snapref.cli.replay import show_video
from snapref.cli.runtime import LanOption, NoBrowserOption, PageOptions, PortOption, Terminal, TimingOption
from snapref.formats.log import Overrides, make_game
from snapref.formats.table_file import load_table


def demo(
    engine: EngineOption = None,
    vosk_model: VoskModelOption = None,
    as_json: JsonOption = False,
    timing: TimingOption = False,
    lan: LanOption = False,
    port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Watch it referee a short simulated game. Needs no camera."""
    from snapref.hearing import choose_engine
    from snapref.session import replay_video

    folder = Path(str(files("snapref.demo")))
    with (folder / "truth.jsonl").open(encoding="utf-8") as truth:
        game = make_game(json.loads(truth.readline()))  # Only who plays what: the rest is for the referee to find.
    video, hearing = folder / "game.mp4", choose_engine(engine, vosk_model)
    page = PageOptions(lan, port, no_browser, as_json, is_the_point=True)
    show_video(
        video,
        lambda _, table: replay_video(video, game, table, hearing, real_speed=page.is_watched),
        Overrides(),
        load_table(folder / "table.toml"),
        game.players,
        page,
        Terminal(as_json, timing),
    )
