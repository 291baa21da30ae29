"""Runs the arbiter of the first release on the same evidence, in a process of its own."""

import io
import json
import os
import subprocess
import sys
import tarfile
from dataclasses import asdict
from pathlib import Path

from benchmarks.arbiter.run import ArbiterRun
from snapref.formats.log import parse_observation, to_json
from snapref.rules import Line, Retract, Ruling
from training.evidence import SimulatedGame

COMMIT = "02ab8d2"
ROOT = Path(__file__).parents[2]
_ADAPTER = Path(__file__).with_name("released_adapter.py")


def checkout() -> Path:
    """The released code, taken out of the repository's history on first use."""
    folder = ROOT / ".cache" / f"released-{COMMIT}"
    if not folder.exists():
        archive = subprocess.run(
            ["git", "archive", COMMIT, "calibration", "snapref", "vision"], cwd=ROOT, capture_output=True, check=False
        )
        if archive.returncode:
            raise SystemExit(f"commit {COMMIT} is not in this repository's history: {archive.stderr.decode().strip()}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            tar.extractall(partial := folder.with_suffix(f".{os.getpid()}"), filter="data")
        partial.rename(folder)
    return folder


class Released:
    """One process that judges game after game. Use it in a `with` statement."""

    def __enter__(self) -> "Released":
        self._process = subprocess.Popen(
            [sys.executable, "-P", _ADAPTER, checkout()], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def run(self, simulated: SimulatedGame) -> ArbiterRun:
        """Only the time in the arbiter itself is counted."""
        assert self._process.stdin and self._process.stdout
        inputs = [(report.at, type(report.input).__name__, asdict(report.input)) for report in simulated.reports]
        table = simulated.table and asdict(simulated.table)
        print(json.dumps([to_json(simulated.game), table, inputs]), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise SystemExit(f"the released arbiter stopped on seed {simulated.options.seed}")
        records, cpu_s = json.loads(answer)
        said: list[tuple[float, Line]] = []
        for at, kind, record in records:
            if kind == "observation":
                said.append((at, parse_observation(record, simulated.game)))
            else:
                ruling = Ruling(
                    record["t"], record["kind"], record["player"], record["cards"], tuple(record["players"])
                )
                said.append((at, Retract(at, ruling) if kind == "retract" else ruling))
        return ArbiterRun(said, cpu_s)
