"""What all tests share. A test may skip for want of data or a program, but in CI every skip is a failure."""

import os
import shutil
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def _fail_a_skip_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI", "").lower() in ("true", "1"):
        _, _, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"In CI no test may be skipped. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))


@pytest.fixture(scope="session")
def shared():
    """The folder of real photographs, voices and videos, which is other people's and so not in the repository."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in ../shared, which is not part of the repository")
    return SHARED


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps every test out of the user's own tables and recordings."""
    monkeypatch.setenv("SNAPREF_HOME", str(tmp_path / "snapref-home"))
    return tmp_path / "snapref-home"


@pytest.fixture(scope="session")
def speak():
    """Says any words in one of the project's synthetic voices."""
    from training.drawn import voices  # here, as test_conftest.py runs a copy of this file outside the project

    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    return lambda words, voice=0: voices.speak(words, *voices.VOICES[voice], 160)
