"""Times `snapref replay` beside two baselines in one run, then plays an eight-player 1080p film at real speed."""

import json
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

import av

from training.sim.film import Film
from training.sim.folder import write_folder
from training.sim.options import Options

SURVEY_MODEL = Path(__file__).parents[1] / "models" / "survey.onnx"
EVERY_FRAME = """
import sys, time, ultralytics
model = ultralytics.YOLO(sys.argv[1], task="detect")
began = time.perf_counter()
for _ in model.predict(sys.argv[2], imgsz=(384, 640), rect=False, stream=True, verbose=False):
    pass
print(time.perf_counter() - began)
"""
REPEATS = 3


def best_of(run: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def decode(video: Path, to_pictures: bool) -> None:
    with av.open(str(video)) as container:
        for frame in container.decode(video=0):
            if to_pictures:
                frame.to_ndarray(format="bgr24")


def every_frame(python: str, video: Path, scratch: str) -> float:
    quiet = {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "False", "YOLO_CONFIG_DIR": scratch, "ORT_DISABLE_TELEMETRY": "1"}
    command = [python, "-c", EVERY_FRAME, str(SURVEY_MODEL), str(video)]
    return float(subprocess.check_output(command, env=os.environ | quiet, text=True).split()[-1])


def snapref(folder: Path, scratch: str, *words: str) -> tuple[list[dict[str, Any]], float]:
    """The log of a command on a film, and the peak memory of all its processes in MB (Linux only)."""
    game = json.loads((folder / "truth.jsonl").read_text().splitlines()[0])
    rules = [
        f"--rule={key}={value if isinstance(value, str) else json.dumps(value)}" for key, value in game["rules"].items()
    ]
    flags = [str(folder / "game.mp4"), "--table", str(folder / "table.toml"), "--game", game["game"], *rules]
    with tempfile.TemporaryFile("w+") as output:
        command = [sys.executable, "-m", "snapref", *words, *flags, "--json", "--timing"]
        environment = os.environ | {"SNAPREF_HOME": scratch}
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        peaks: dict[int, float] = {}
        while process.poll() is None:
            peaks |= peak_memory(process.pid)
            time.sleep(0.05)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return [json.loads(line) for line in output], sum(peaks.values())


def peak_memory(pid: int) -> dict[int, float]:
    try:
        children = [
            int(child)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()
        ]
        statuses = {each: Path(f"/proc/{each}/status").read_text() for each in (pid, *children)}
        return {each: int(status.split("VmHWM:")[1].split()[0]) / 1024 for each, status in statuses.items()}
    except (OSError, IndexError):
        return {}


def compare(folder: Path, ultralytics: str | None, scratch: str) -> None:
    video = folder / "game.mp4"
    bare, pictures = best_of(lambda: decode(video, False)), best_of(lambda: decode(video, True))
    replay = best_of(lambda: snapref(folder, scratch, "replay"))
    log, memory = snapref(folder, scratch, "replay")
    print(f"{folder.name}: replay {replay:.1f} s, {memory:.0f} MB, {log[-1]['timing']}")
    print(
        f"    {replay / pictures:.1f} times decoding to pictures, {replay / bare:.1f} times bare decoding", flush=True
    )
    if ultralytics:
        print(f"    {replay / every_frame(ultralytics, video, scratch):.3f} of ultralytics on every frame", flush=True)


def play_live(folder: Path, scratch: str) -> None:
    log, memory = snapref(folder, scratch, "play", "--camera")
    with av.open(str(folder / "game.mp4")) as container:
        frames = sum(1 for packet in container.demux(video=0) if packet.size)
    print(f"{folder.name} live: {frames - log[-1]['timing']['frames']} of {frames} frames dropped, {memory:.0f} MB")
    print(f"    {log[-1]['timing']}", flush=True)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("films", nargs="*", type=Path, help="folders with game.mp4, table.toml and truth.jsonl")
    parser.add_argument("--ultralytics", metavar="PYTHON", help="a Python that has ultralytics, for that baseline")
    parser.add_argument("--only", choices=("replay", "live"))
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def filmed(name: str, options: Options) -> Path:
            write_folder(Film(options), Path(scratch, name))
            return Path(scratch, name)

        if flags.only != "live":
            for folder in flags.films or [
                filmed(game, Options(game=game, seconds=60)) for game in ("slapjack", "snap")
            ]:
                compare(folder, flags.ultralytics, scratch)
        if flags.only != "replay":
            for game in ("slapjack", "snap"):
                play_live(
                    filmed(f"{game}-8-1080p", Options(game=game, players=8, height=1080, seconds=25, brisk=True)),
                    scratch,
                )


if __name__ == "__main__":
    main()
