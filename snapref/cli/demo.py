"""`snapref demo`: the bundled video, through the same engine as any other."""

from snapref.cli.hear import EngineOption, VoskModelOption
from snapref.cli.options import JsonOption
from snapref.cli.replay import show_video
from snapref.cli.runtime import LanOption, NoBrowserOption, PageOptions, PortOption, Terminal, TimingOption
from snapref.formats.log import Overrides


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
    from snapref.session.demo import bundled_demo

    (video, game, seated), hearing = bundled_demo(), choose_engine(engine, vosk_model)
    page = PageOptions(lan, port, no_browser, as_json, is_the_point=True)
    show_video(
        video,
        lambda _, table: replay_video(video, game, table, hearing, real_speed=page.is_watched),
        Overrides(),
        seated,
        game.players,
        page,
        Terminal(as_json, timing),
    )
