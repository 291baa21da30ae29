from contextlib import closing

import pytest

from tests.session.rig import Rig


@pytest.fixture
def rig(monkeypatch):
    with closing(Rig(monkeypatch)) as rig:
        yield rig
