"""How the commands open the page."""

import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from snapref.screen.launch_options import LaunchOptions, ResumeLive, StartLive, StartReplay
from snapref.screen.navigation import Navigation
from snapref.screen.screens.playing import Playing
from snapref.screen.screens.setting_up import SettingUp
from snapref.screen.screens.viewing import show_film
from snapref.screen.server.address import Access, open_door, print_address
from snapref.screen.server.routes import build_app
from snapref.screen.server.thread import serving
from snapref.screen.ui_loop import UiLoop
from snapref.session import Session
from snapref.setup.draft import Draft


def host_play(wishes: LaunchOptions, start: StartLive, resume: ResumeLive, door: Access) -> None:
    """A whole evening of games, until Ctrl-C or Quit."""
    with hosting(door) as host:
        Navigation(host, wishes, start, resume).begin()
        _invite(host, door)
        host.run()


def host_replay(video: Path, wishes: LaunchOptions, start: StartReplay, door: Access) -> None:
    with hosting(door) as host:
        show_film(host, video, wishes, start)
        _invite(host, door)
        host.run()


def host_calibrate(wishes: LaunchOptions, door: Access) -> Path | None:
    """Set-up alone. Returns the table file, unless the user left without saving one."""
    saved: list[Path] = []

    def done(path: Path, slapjack: bool) -> None:
        saved.append(path)
        host.farewell = f"Your table is saved in {path}"
        host.quit()

    with hosting(door) as host:
        draft = Draft(wishes.table, wishes.table_path, wishes.players, wishes.camera, wishes.mic)
        host.show(SettingUp(draft, done))
        _invite(host, door)
        host.run()
    return saved[0] if saved else None


@contextmanager
def serve_session(session: Session, door: Access) -> Iterator[str]:
    """Shows a game that the caller runs and stops. Gives the page's address."""
    with hosting(door) as host:
        host.show(Playing(session, host.soon, stops_session=False))
        _invite(host, door)
        thread = threading.Thread(target=host.run, name="host", daemon=True)
        thread.start()
        try:
            yield host.address.url
        finally:
            host.soon(host.quit)
            thread.join()


@contextmanager
def hosting(door: Access) -> Iterator[UiLoop]:
    listener, address = open_door(door)
    host = UiLoop(address)
    with serving(build_app(host), listener):
        try:
            yield host
        finally:
            host.stage.close()


def _invite(host: UiLoop, door: Access) -> None:
    print_address(host.address)
    if door.browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(host.address.url,), daemon=True).start()
