"""Whether memory, time and the sound's clock stay level over an hour of Snap: `python -m benchmarks.hour`.

A short simulated film is looped into a long one, and refereed by the real command. Linux only, as it reads /proc.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import Any

import av
import numpy as np

from benchmarks.fixture_films import DEMO, SNAPREF, settings, write_small

GAME = DEMO.parent / "games" / "snap-pot"
LOOP_S = 32
"""A whole number of AAC's blocks of 1024 samples at 16 or 48 kHz, so that looping adds no drift."""
PARTS = 6
SAME_MOMENT_S = 0.25

Record = dict[str, Any]


@dataclass(frozen=True)
class Sample:
    t: float
    megabytes: float
    cpu_s: float


def repeat(loop: Path, path: Path, times: int) -> None:
    """Copies the packets, which costs next to nothing."""
    with av.open(str(path), "w") as long, av.open(str(loop)) as first:
        streams = [long.add_stream_from_template(stream) for stream in first.streams]
        for number in range(times):
            with av.open(str(loop)) as short:
                for packet in short.demux():
                    if packet.pts is not None and packet.dts is not None and (packet.pts >= 0 or not number):
                        shift = round(Fraction(number * LOOP_S) / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = streams[packet.stream.index]
                        long.mux(packet)


def usage(pid: int) -> tuple[float, float]:
    """The megabytes and CPU seconds of a process and all that it started."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    own = (
        int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6,
        (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"),
    )
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    every = [own, *map(usage, children)]
    return sum(megabytes for megabytes, _ in every), sum(cpu_s for _, cpu_s in every)


def referee(command: Sequence[str], home: Path, until: float) -> tuple[list[Record], list[Sample]]:
    log, samples = [], []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"SNAPREF_HOME": str(home)}
    ) as run:
        for line in run.stdout or ():
            log.append(record := json.loads(line))
            if record["type"] == "flip" and record["t"] < until:
                samples.append(Sample(record["t"], *usage(run.pid)))
    return log, samples


def errors_ms(records: Iterable[Record], truth: Sequence[Record], kind: str) -> list[float]:
    """How far each was from the true one, for those that are true."""
    found = []
    for record in (record for record in records if record["type"] == kind):
        alike = [true for true in truth if (true["type"], true.get("kind")) == (kind, record.get("kind"))]
        alike = [true for true in alike if kind != "ruling" or true.get("player") == record.get("player")]
        found.append(min((record["t"] % LOOP_S - true["t"] for true in alike), key=abs, default=np.inf))
    return [1000 * error for error in found if abs(error) <= SAME_MOMENT_S]


def show(log: Sequence[Record], samples: Sequence[Sample], seconds: float) -> None:
    truth = [json.loads(line) for line in (GAME / "truth.jsonl").read_text(encoding="utf-8").splitlines()]
    print("minutes  most MB  CPU s/min  call error ms  flip error ms  rulings right")
    for part in range(PARTS):
        start, end = part * seconds / PARTS, (part + 1) * seconds / PARTS
        lines = [record for record in log if start <= record.get("t", -1) < end]
        taken = [sample for sample in samples if start <= sample.t < end]
        cpu = 60 * (taken[-1].cpu_s - taken[0].cpu_s) / (taken[-1].t - taken[0].t)
        calls, flips = (median(errors_ms(lines, truth, kind) or [np.nan]) for kind in ("call", "flip"))
        due = sum(
            start <= loop + true["t"] < end
            for loop in range(0, int(seconds), LOOP_S)
            for true in truth
            if true["type"] == "ruling"
        )
        print(
            f"{start / 60:3.0f}-{end / 60:<3.0f}{max(sample.megabytes for sample in taken):9.0f}{cpu:11.1f}"
            f"{calls:15.0f}{flips:15.0f}{len(errors_ms(lines, truth, 'ruling')):9} of {due}"
        )
    print(log[-1]["timing"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--width", type=int, default=960)
    parser.add_argument("--fps", type=int, default=15)
    parser.add_argument("--live", action="store_true", help="through `play`, which takes as long as the game")
    parser.add_argument("--record", action="store_true", help="with --live, keep the whole video too")
    options = parser.parse_args()
    loops = round(options.minutes * 60 / LOOP_S)
    with tempfile.TemporaryDirectory() as folder:
        loop, film = Path(folder) / "loop.mp4", Path(folder) / "long.mp4"
        write_small(GAME, loop, LOOP_S, options.width, options.fps)
        repeat(loop, film, loops)
        source = ["play", *["--record"] * options.record, f"--camera={film}"] if options.live else ["replay", str(film)]
        command = [*SNAPREF, *source, *settings(GAME), "--rule=deck=1000", "--json", "--timing"]
        log, samples = referee(command, Path(folder), until=loops * LOOP_S - LOOP_S / 2)
    show(log, samples, loops * LOOP_S)


if __name__ == "__main__":
    main()
