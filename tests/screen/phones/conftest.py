import shutil
from contextlib import ExitStack
from time import perf_counter
from types import SimpleNamespace

import pytest

from snapref.capture.phones.phone import PHONES
from tests.screen.conftest import FLAGS, PATIENCE_MS

FAKE_DEVICES = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
SLOW_CLOCK = """
const slowly = performance.now.bind(performance), ask = HTMLVideoElement.prototype.requestVideoFrameCallback;
performance.now = () => slowly() / SLOWER;
HTMLVideoElement.prototype.requestVideoFrameCallback = function (call) {
  return ask.call(this, (shown, { captureTime }) => call(shown / SLOWER, { captureTime: captureTime / SLOWER }));
};
"""
NO_SOCKETS = "window.WebSocket = class { static OPEN = 1; readyState = 3; close() {} };"
"""As in Safari, where a socket to a self-signed server never opens."""


@pytest.fixture(autouse=True)
def no_phone_outlives_its_test(loopback_network, monkeypatch):
    monkeypatch.setattr(PHONES, "paired", ())


@pytest.fixture
def slow_time(monkeypatch):
    """Slows the computer's clocks, so that a busy machine keeps up. Returns the script that does so for a phone."""

    def slow(times):
        def clock():
            return perf_counter() / times

        monkeypatch.setattr("snapref.capture.phones.clock.perf_counter", clock)
        monkeypatch.setattr("snapref.capture.live.time", SimpleNamespace(perf_counter=clock, time=clock))
        return SLOW_CLOCK.replace("SLOWER", str(times))

    return slow


@pytest.fixture
def open_phone(browser):
    """Opens an address as a phone does, past the certificate's warning. With flags, it has a browser of its own."""
    faults = []
    with ExitStack() as stack:

        def open_at(url, *scripts, flags=None):
            own = browser
            if flags is not None:
                path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
                own = browser.browser_type.launch(executable_path=path, args=[*FLAGS, *FAKE_DEVICES, *flags])
                stack.callback(own.close)
            context = stack.enter_context(
                own.new_context(viewport={"width": 360, "height": 640}, ignore_https_errors=True)
            )
            context.set_default_timeout(PATIENCE_MS)
            context.on("weberror", lambda error: faults.append(error.error.stack))
            context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
            for script in scripts:
                context.add_init_script(f"{{ {script} }}")
            phone = context.new_page()
            phone.goto(url)
            return phone

        yield open_at
    assert faults == []
