import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from snapref.capture.audio import portaudio
from tests.capture.rigs import PhoneCamera, SoundServer


@pytest.fixture
def phone():
    with closing(PhoneCamera()) as camera:
        yield camera


@pytest.fixture
def sound_server(tmp_path):
    SoundServer.require()
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as short, pytest.MonkeyPatch.context() as patch:
        server = SoundServer(tmp_path, Path(short) / "pulse")
        for name, value in server.environment.items():
            patch.setenv(name, value)
        try:
            server.start()
            portaudio.look_again()
            yield server
        finally:
            server.stop()
    portaudio.look_again()
