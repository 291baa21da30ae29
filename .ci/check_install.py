"""Checks that snapref installs from wheels on every system that it supports, and works at its lowest versions."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DEMO = ROOT / "fixtures" / "demo"
SYSTEMS = {
    "macOS 13 on an Apple chip": "aarch64-apple-darwin",
    "macOS 13 on Intel": "x86_64-apple-darwin",
    "Windows": "x86_64-pc-windows-msvc",
    "64-bit Raspberry Pi OS": "aarch64-manylinux_2_36",
}
PYTHONS = sys.argv[1:] or ["3.11"]
"""The installers use 3.11. Others can be named as arguments, and each takes minutes on a slow network."""
WHEELS_ONLY = ("--only-binary", ":all:", "--no-binary", "srt")
"""Vosk needs srt, which has no wheel but is pure Python."""


def uv(*arguments: object) -> str:
    command = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads", *map(str, arguments)]
    settings = {"MACOSX_DEPLOYMENT_TARGET": "13.0", "UV_SYSTEM_CERTS": "1"}  # A proxy may sign with its own.
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | settings, text=True)


def wheel_faults(system: str) -> list[str]:
    """An installer takes the newest release even if it must be compiled, so both ways must choose the same."""

    def resolve(python: str, *options: str) -> set[str]:
        target = ("--python", sys.executable, "--python-platform", SYSTEMS[system], "--python-version", python)
        return set(uv("pip", "compile", "pyproject.toml", "--no-annotate", "--no-header", *target, *options).split())

    def from_cache(python: str, *options: str) -> set[str]:
        try:
            return resolve(python, *options, "--offline", "--quiet")
        except subprocess.CalledProcessError:
            return resolve(python, *options)

    resolve(PYTHONS[0])  # Fetches the newest lists of releases, which takes most of the time.
    return [
        f"{system}, Python {python}: {package} is not what an install from wheels gets"
        for python in PYTHONS
        for package in from_cache(python) - from_cache(python, *WHEELS_ONLY)
    ]


def lowest_version_faults() -> list[str]:
    """The demo uses the models, the decoders and the server; the doctor uses live capture."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = Path(scratch, "venv")
        uv("venv", "--python", sys.executable, environment)
        uv("pip", "install", "--python", environment, "--resolution", "lowest-direct", "--editable", ROOT)

        def snapref(*arguments: object) -> list[dict[str, object]]:
            command = [environment / "bin" / "snapref", *map(str, arguments), "--json"]
            output = subprocess.check_output(command, cwd=scratch, env=os.environ | {"SNAPREF_HOME": scratch})
            return [json.loads(line) for line in output.splitlines()]

        ruled, findings = snapref("demo", "--port", 0), snapref("doctor", "--camera", DEMO / "game.mp4")
    truth = [json.loads(line) for line in (DEMO / "truth.jsonl").read_bytes().splitlines()]
    faults = [] if _rulings(ruled) == _rulings(truth) else [f"the demo is ruled as {_rulings(ruled)}"]
    faults += [
        each["message"] for each in findings if each["check"] in ("models", "words") and each["status"] == "problem"
    ]
    return [f"At the lowest versions: {fault}" for fault in faults]


def _rulings(log: list[dict[str, object]]) -> list[tuple[object, object]]:
    return [(line["kind"], line.get("player")) for line in log if line["type"] == "ruling"]


if __name__ == "__main__":
    with ThreadPoolExecutor(len(SYSTEMS) + 1) as pool:
        checks = [pool.submit(lowest_version_faults)]
        checks += [pool.submit(wheel_faults, system) for system in SYSTEMS]
    if faults := [fault for check in checks for fault in check.result()]:
        sys.exit("\n".join(faults))
    print(f"It installs from wheels on {len(SYSTEMS)} systems, and the lowest versions referee the demo.")
