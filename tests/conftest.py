from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real photographs, voices and films, which is other people's and so not in the repository."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in ../shared, which is not part of the repository")
    return SHARED


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps every test out of the user's own tables and recordings."""
    monkeypatch.setenv("SNAPREF_HOME", str(tmp_path / "snapref-home"))
    return tmp_path / "snapref-home"
