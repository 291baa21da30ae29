"""Skips pass on a developer's machine and fail in CI."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SKIPPING = {
    "test_lacks_data.py": "def test_it(shared): pass",
    "test_marked.py": "import pytest\n@pytest.mark.skipif(True, reason='needs a program')\ndef test_it(): pass",
    "test_inside.py": "import pytest\ndef test_it(): pytest.skip('needs a model')",
    "test_module.py": "import pytest\npytest.skip('needs a library', allow_module_level=True)",
}


@pytest.mark.parametrize(("ci", "status", "summary"), [("", 0, "4 skipped"), ("true", 1, "1 failed, 3 errors")])
def test_every_kind_of_skip_says_why_and_fails_only_in_ci(tmp_path, ci, status, summary):
    (folder := tmp_path / "clone" / "tests").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), folder)
    for name, text in SKIPPING.items():
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-ra", "--continue-on-collection-errors"]
    run = subprocess.run(command, cwd=folder, env=os.environ | {"CI": ci}, capture_output=True, text=True)
    assert (run.returncode, summary in run.stdout) == (status, True), run.stdout
    assert all(f"needs {what}" in run.stdout for what in ("the real data", "a program", "a model", "a library"))
