"""Every file in fixtures/regressions is a test. `snapref export --as fixture` makes them."""

from pathlib import Path

import pytest

from snapref.diagnostics.fixture import read_fixture

FILES = sorted((Path(__file__).parents[2] / "fixtures" / "regressions").rglob("*.jsonl"))


def test_there_are_fixtures():
    assert FILES


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_evidence_gives_the_expected_rulings(path):
    fixture = read_fixture(path)
    assert not fixture.failures(), f"{fixture.about} See why with: snapref explain {path}"
