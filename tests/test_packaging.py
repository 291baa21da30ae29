import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("calibration", "snapref", "vision")


def test_the_wheel_holds_everything_and_referees_the_demo_outside_the_checkout_leaving_no_trace(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in (*PACKAGES, "models", "fixtures/demo"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    wanted = {path.relative_to(source) for name in PACKAGES for path in (source / name).rglob("*") if path.is_file()}
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-compile"]
    subprocess.run([*pip, "--target", installed, source], check=True)
    assert {path for path in wanted if not (installed / path).exists()} == set()

    demo = (
        "import snapref.cli, vision.weights as w, sys; assert 'installed' in w.__file__; sys.exit(snapref.cli.main())"
    )
    (home := tmp_path / "home").mkdir()
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "SNAPREF_"))
    }
    environment |= {"PYTHONPATH": str(installed), "HOME": str(home)}
    output = subprocess.check_output([sys.executable, "-c", demo, "demo", "--json"], cwd=tmp_path, env=environment)

    def rulings(lines):
        return [(line["kind"], line.get("player")) for line in map(json.loads, lines) if line["type"] == "ruling"]

    assert rulings(output.splitlines()) == rulings((ROOT / "fixtures/demo/truth.jsonl").read_text().splitlines())
    assert list(home.rglob("*")) == []
