import os

import pytest

from snapref.hearing import Engine, Listener, vosk_model_folder
from tests.hearing.scenes import PLAYERS, SNAP, seat


@pytest.fixture(scope="session")
def vosk():
    if folder := os.environ.get("SNAPREF_VOSK_MODEL") and vosk_model_folder():
        return Engine("vosk", folder)
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("needs SNAPREF_VOSK_MODEL, which `make test` sets")


@pytest.fixture(scope="session", params=["builtin", "vosk"])
def engine(request):
    return request.getfixturevalue("vosk") if request.param == "vosk" else Engine("builtin")


@pytest.fixture(scope="session")
def seats(tmp_path_factory):
    folder = tmp_path_factory.mktemp("voices")
    return [seat(folder, name) for name in PLAYERS]


@pytest.fixture(scope="session")
def stranger(engine):
    """A listener that knows nobody's voice."""
    return Listener(SNAP, (), engine)


@pytest.fixture(scope="session")
def listener(seats):
    return Listener(SNAP, seats, Engine("builtin"))
