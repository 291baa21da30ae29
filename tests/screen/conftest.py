import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from snapref.hearing import choose_engine
from snapref.recording import Recording
from snapref.screen import Access, LaunchOptions
from snapref.screen.entry import serve_page
from snapref.screen.navigation import Navigation
from snapref.session import LiveOptions, play_live, resume_live
from tests.screen.puppet import Puppet

PATIENCE_MS = 90_000
"""Waits end as soon as their condition holds; this is only for a machine that is very busy."""
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a broken security policy or a request to anywhere but the server."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 700}, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        context.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(sent.url),
        )
        yield context.new_page()
    assert faults == []


@pytest.fixture
def puppet(monkeypatch):
    puppet = Puppet()
    monkeypatch.setattr("snapref.setup.device_loop.LiveSource", puppet.open)
    monkeypatch.setattr("snapref.session.factory.LiveSource", puppet.open)
    monkeypatch.setattr("snapref.setup.wizard.list_cameras", lambda: ["Laptop camera", "Table camera"])
    monkeypatch.setattr("snapref.setup.wizard.list_microphones", lambda: ["Laptop microphone", "Table microphone"])
    return puppet


@contextmanager
def running(ui):
    thread = threading.Thread(target=ui.run)
    thread.start()
    try:
        yield
    finally:
        ui.soon(ui.quit)
        thread.join()


@pytest.fixture
def serve():
    """Starts a server on loopback, with the first screen that `begin(ui)` shows."""
    with ExitStack() as stack:

        def start(begin):
            ui = stack.enter_context(serve_page(Access(browser=False), phones=True))
            begin(ui)
            stack.enter_context(running(ui))
            return ui

        yield start


class App:
    """The page as `snapref play` serves it, at the puppet's table."""

    def __init__(self, serve, launch):
        self.session = None
        self.ui = serve(lambda ui: Navigation(ui, launch, self._start, self._resume).begin())
        self.url = self.ui.address.url

    def _start(self, game, table, camera, mic, table_path=None):
        self.session = play_live(game, table, self._options(camera, mic, table_path))
        return self.session

    def _resume(self, folder):
        self.session = resume_live(Recording(folder), self._options())
        return self.session

    def _options(self, camera=None, mic=None, table_path=None):
        return LiveOptions(camera, mic, choose_engine(), attended=True, table_file=table_path)


@pytest.fixture
def open_app(puppet, serve):
    return lambda **launch: App(serve, LaunchOptions(**launch))


@pytest.fixture
def loopback_network(monkeypatch):
    """Makes loopback the home network, so that what is opened to a tablet or a phone is open to nobody else."""
    monkeypatch.setattr("snapref.screen.server.address.EVERYWHERE", "127.0.0.1")
    monkeypatch.setattr("snapref.screen.server.address.lan_addresses", lambda: ("127.0.0.1",))
