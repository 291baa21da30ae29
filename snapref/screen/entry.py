"""The functions with which the commands open the page."""

import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from snapref.screen.launch_options import LaunchOptions, ResumeLive, StartLive, StartReplay
from snapref.screen.navigation import Navigation
from snapref.screen.one_page import AlreadyOpenError, the_only_page
from snapref.screen.phones.desk import PhoneDesk
from snapref.screen.screens.playing import Playing
from snapref.screen.screens.seat_picker import show_video
from snapref.screen.screens.setting_up import SettingUp
from snapref.screen.server.address import Access, open_listener, print_address
from snapref.screen.server.routes import build_app
from snapref.screen.server.tablet_door import TabletDoor
from snapref.screen.server.thread import serving
from snapref.screen.ui_loop import UiLoop
from snapref.session import Session
from snapref.setup.draft import Draft

DESERTED_S = 300.0
"""Long enough to open the page again after closing it by mistake."""


def serve_play(launch: LaunchOptions, start: StartLive, resume: ResumeLive, access: Access) -> None:
    """Serves `snapref play`: set-up and one game after another, until Ctrl-C or Quit."""
    with serve_page(access, phones=True) as ui, closing(Navigation(ui, launch, start, resume)) as navigation:
        navigation.begin()
        _invite(ui, access)
        ui.run()


def serve_desktop(launch: LaunchOptions, start: StartLive, resume: ResumeLive, access: Access) -> None:
    """Serves `snapref` alone. With no terminal to stop it in, it runs only once, and ends when its page is left."""
    try:
        with (
            the_only_page() as publish,
            serve_page(access, phones=True) as ui,
            closing(Navigation(ui, launch, start, resume)) as navigation,
        ):
            publish(ui.address.url)
            navigation.begin()
            _invite(ui, access)
            ui.run(deserted_s=DESERTED_S)
    except AlreadyOpenError as other:
        print(f"snapref is open already{f', at {other.url}' if other.url else ''}", file=sys.stderr)
        if access.browser and other.url:
            webbrowser.open(other.url)


def serve_replay(video: Path, launch: LaunchOptions, start: StartReplay, access: Access) -> None:
    """Serves `snapref replay` on a video, until Ctrl-C or Quit."""
    with serve_page(access) as ui:
        show_video(ui, video, launch, start)
        _invite(ui, access)
        ui.run()


def serve_calibrate(launch: LaunchOptions, access: Access) -> Path | None:
    """Serves set-up alone. Returns the table file, or None if the user left without saving one."""
    saved: list[Path] = []

    def done(path: Path, slapjack: bool) -> None:
        saved.append(path)
        ui.farewell = f"Your table is saved in {path}"
        ui.quit()

    with serve_page(access, phones=True) as ui:
        draft = Draft(launch.table, launch.table_path, launch.players, launch.camera, launch.mic)
        ui.show(SettingUp(draft, done))
        _invite(ui, access)
        ui.run()
    return saved[0] if saved else None


@contextmanager
def serve_session(session: Session, access: Access) -> Iterator[str]:
    """Shows a game that the caller runs and stops. Gives the page's address."""
    with serve_page(access, phones=session.live) as ui:
        ui.show(Playing(session, ui.soon, stops_session=False))
        _invite(ui, access)
        thread = threading.Thread(target=ui.run, name="snapref-ui", daemon=True)
        thread.start()
        try:
            yield ui.address.url
        finally:
            ui.soon(ui.quit)
            thread.join()


@contextmanager
def serve_page(access: Access, *, phones: bool = False) -> Iterator[UiLoop]:
    """Runs the web server while the context lasts, and gives the loop that holds its screen.

    With `phones`, the page can let phones in, and they are let in at once if they were last time.
    """
    listener, address = open_listener(access)
    ui = UiLoop(address)
    with serving(build_app(ui), listener), closing(TabletDoor(ui)), closing(PhoneDesk(ui)) if phones else nullcontext():
        try:
            yield ui
        finally:
            ui.screen.close()


def _invite(ui: UiLoop, access: Access) -> None:
    print_address(ui.address)
    if access.browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(ui.address.url,), daemon=True).start()
